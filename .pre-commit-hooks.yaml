- id: mlir-analyzer-check
  name: mlir-analyzer check
  description: Lints MLIR, TableGen and PDLL files.
  entry: mlir-analyzer check --force-exclude
  language: rust
  files: \.(mlir|td|pdll)$
  # One process loads each dialect once, and uses every core.
  require_serial: true

- id: mlir-analyzer-fmt
  name: mlir-analyzer fmt
  description: Formats MLIR, TableGen and PDLL files.
  entry: mlir-analyzer fmt --force-exclude
  language: rust
  files: \.(mlir|td|pdll)$
  require_serial: true
