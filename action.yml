name: mlir-analyzer
description: Lints MLIR, TableGen and PDLL files, and annotates what it finds.

inputs:
  args:
    description: Paths and options for `mlir-analyzer check`, quoted as in a shell but not expanded.
    default: ""
  mlir-version:
    description: >-
      The major version of MLIR whose .td files to install, such as 22. A project's own dialects need
      them, unless its checkout has LLVM. Only for Debian and Ubuntu.
    default: ""
  sarif-file:
    description: Also writes the findings to this file, for code scanning.
    default: ""

runs:
  using: composite
  steps:
    - name: Install MLIR's includes
      if: inputs.mlir-version != ''
      shell: bash
      env:
        MLIR_VERSION: ${{ inputs.mlir-version }}
      run: bash "$GITHUB_ACTION_PATH/scripts/action" includes

    - name: Install mlir-analyzer
      shell: bash
      env:
        ACTION_REF: ${{ github.action_ref }}
        ACTION_REPOSITORY: ${{ github.action_repository }}
        GH_TOKEN: ${{ github.token }}
      run: bash "$GITHUB_ACTION_PATH/scripts/action" install

    - name: Check
      shell: bash
      env:
        ARGS: ${{ inputs.args }}
        SARIF_FILE: ${{ inputs.sarif-file }}
      run: bash "$GITHUB_ACTION_PATH/scripts/action" check
