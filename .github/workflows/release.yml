# Builds and tests on all three systems. A tag such as v0.2.0 also makes a draft of a release.
name: Release

on:
  push:
    branches: [main]
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  # Each archive has Godot's library for every system, since a game is exported for other systems than its author's.
  godot:
    strategy:
      matrix:
        system: &systems [ubuntu-22.04, windows-latest, macos-latest]
    runs-on: ${{ matrix.system }}
    steps:
      - uses: actions/checkout@v4
      - uses: dtolnay/rust-toolchain@1.95.0
      - uses: Swatinem/rust-cache@v2
      - run: runtimes/build godot
      - uses: actions/upload-artifact@v4
        with:
          name: godot-${{ matrix.system }}
          path: target/lib/sandtable/godot

  build:
    needs: godot
    strategy:
      fail-fast: false
      matrix:
        system: *systems
    runs-on: ${{ matrix.system }}
    steps:
      - uses: actions/checkout@v4
      - uses: dtolnay/rust-toolchain@1.95.0
        with:
          targets: wasm32-unknown-unknown
      - uses: Swatinem/rust-cache@v2
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - uses: actions/download-artifact@v4
        with:
          pattern: godot-*
          merge-multiple: true
          path: target/lib/sandtable/godot
      - run: cargo test --locked
      - run: release/build dist
      - run: release/check dist
      - uses: actions/upload-artifact@v4
        with:
          name: release-${{ matrix.system }}
          path: dist

  publish:
    if: github.ref_type == 'tag'
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          pattern: release-*
          path: made
      # All three systems make the same npm package and the same addon, so one copy of each is kept.
      - run: |
          mkdir dist
          for folder in made/*; do cp "$folder"/* dist; done
          cd dist
          sha256sum -- * >../SHA256SUMS
      - uses: softprops/action-gh-release@v2
        with:
          draft: true
          fail_on_unmatched_files: true
          files: |
            dist/*
            SHA256SUMS
