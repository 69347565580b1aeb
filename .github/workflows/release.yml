name: Release

on:
  push:
    tags: ["v[0-9]+.[0-9]+.[0-9]+"]
  # Builds everything, and publishes nothing.
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          # The oldest image, since a binary needs the glibc that it was built with.
          - { os: ubuntu-22.04, target: linux-x64 }
          - { os: ubuntu-22.04-arm, target: linux-arm64 }
          - { os: macos-15-intel, target: darwin-x64 }
          - { os: macos-15, target: darwin-arm64 }
          - { os: windows-2025, target: win32-x64, suffix: .exe }
    runs-on: ${{ matrix.os }}
    env:
      BINARY: mlir-analyzer${{ matrix.suffix }}
      TARGET: ${{ matrix.target }}
      # So that it needs no Visual C++ runtime.
      CARGO_TARGET_X86_64_PC_WINDOWS_MSVC_RUSTFLAGS: -C target-feature=+crt-static
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 22
      - run: rustup toolchain install stable --profile minimal --no-self-update
      - run: cargo +stable build --release --locked
      - name: Try the binary
        run: |
          "target/release/$BINARY" check --mlir bundled examples/dot.mlir
          if [[ $GITHUB_REF_TYPE == tag ]]; then
            [[ $("target/release/$BINARY" --version) == "mlir-analyzer ${GITHUB_REF_NAME#v}" ]]
          fi
      - name: Package
        run: |
          mkdir dist
          cp LICENSE target/release
          tar -czf "dist/mlir-analyzer-$RUNNER_OS-$RUNNER_ARCH.tar.gz" -C target/release "$BINARY" LICENSE
          cd editors/vscode
          npm ci
          npm run package -- --server "../../target/release/$BINARY" --target "$TARGET" \
            --out "../../dist/mlir-analyzer-$TARGET.vsix"
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.target }}
          path: dist

  publish:
    if: github.event_name == 'push'
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v5
        with:
          merge-multiple: true
      - env:
          GH_TOKEN: ${{ github.token }}
        run: |
          sha256sum -- * >SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --generate-notes ./*
