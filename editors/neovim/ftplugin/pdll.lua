require('mlir_analyzer.buffer').set_up()
