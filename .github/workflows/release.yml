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
          # A program needs the C library that it was built with, so these build in an older system than the runner's.
          - { runner: ubuntu-24.04, system: linux-x86_64, container: "buildpack-deps:jammy" }
          - { runner: ubuntu-24.04-arm, system: linux-arm64, container: "buildpack-deps:jammy" }
          - { runner: macos-latest, system: macos-arm64 }
          - { runner: macos-15-intel, system: macos-x86_64 }
          - { runner: windows-latest, system: windows-x86_64, suffix: .exe, flags: -C target-feature=+crt-static }
    runs-on: ${{ matrix.runner }}
    container: ${{ matrix.container }}
    defaults:
      run:
        shell: bash
    env:
      BINARY: prose${{ matrix.suffix }}
      ARCHIVE: prose-${{ matrix.system }}.zip
      OLDEST_GLIBC: "2.35" # As docs/platforms.md says.
      RUSTFLAGS: ${{ matrix.flags }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - name: Install what the container lacks
        if: matrix.container
        run: |
          apt-get update && apt-get install -y --no-install-recommends zip
          curl --proto =https -sSf https://sh.rustup.rs | sh -s -- -y --profile minimal
          echo "$HOME/.cargo/bin" >> "$GITHUB_PATH"
      - run: rustup update stable
      - run: cargo build --release --locked --bin prose
      - name: Check that it needs no newer C library than promised
        if: runner.os == 'Linux'
        run: |
          needed=$(objdump -p target/release/prose | grep -oP 'GLIBC_\K[0-9.]+' | sort -V | tail -n 1)
          echo "It needs glibc $needed."
          printf '%s\n' "$needed" "$OLDEST_GLIBC" | sort -V --check
      - run: npm ci
      - name: Take it through the main job, a backup and a restore
        run: npx playwright test --config tests/platforms/program.config.ts
        env:
          PROSE_BIN: target/release/${{ env.BINARY }}
      - name: Pack it
        run: |
          cp target/release/"$BINARY" .
          if [ "$RUNNER_OS" = Windows ]; then 7z a "$ARCHIVE" "$BINARY" LICENSE; else zip "$ARCHIVE" "$BINARY" LICENSE; fi
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.system }}
          path: ${{ env.ARCHIVE }}

  # The programs embed the modules that are in the repository, so those must be what the sources give.
  modules:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - run: npm run wasm
      - run: git diff --exit-code --stat -- client/wasm

  publish:
    needs: [build, modules]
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
