; MLIR embeds no language. This file hides the injections of any other `mlir` grammar, which would
; fail to load against this one.
