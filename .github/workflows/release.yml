# Publishes a binary for each system when a tag such as v0.1.0 is pushed.
name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  build:
    strategy:
      matrix:
        include:
          # The oldest Ubuntu on offer, so that the binary runs on old C libraries too.
          - { runner: ubuntu-22.04, system: linux-x86_64 }
          - { runner: ubuntu-22.04-arm, system: linux-arm64 }
          - { runner: macos-latest, system: macos-arm64 }
          - { runner: macos-15-intel, system: macos-x86_64 }
          - { runner: windows-latest, system: windows-x86_64, suffix: .exe, flags: -C target-feature=+crt-static }
    runs-on: ${{ matrix.runner }}
    defaults:
      run:
        shell: bash
    env:
      BINARY: prose${{ matrix.suffix }}
      ARCHIVE: prose-${{ matrix.system }}.zip
      RUSTFLAGS: ${{ matrix.flags }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - run: rustup update stable
      - run: cargo build --release --locked --bin prose
      - name: Try it
        run: ./target/release/"$BINARY" check res/examples/starter
      - name: Pack it
        run: |
          cp target/release/"$BINARY" .
          if [ "$RUNNER_OS" = Windows ]; then 7z a "$ARCHIVE" "$BINARY" LICENSE; else zip "$ARCHIVE" "$BINARY" LICENSE; fi
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.system }}
          path: ${{ env.ARCHIVE }}

  publish:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - run: |
          sha256sum ./*.zip > SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --generate-notes ./*.zip SHA256SUMS
        env:
          GH_TOKEN: ${{ github.token }}
