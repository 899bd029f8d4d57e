name: CI

on:
  push:
    branches: [main]
    tags: ['v*']
  pull_request:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  linux:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 24
      - run: npm install --global pnpm@10
      - run: rustup update stable && rustup default stable
      - run: .ci/run

  # The end-to-end tests have only run on Linux. These are the ones that need no DSH.
  other-systems:
    strategy:
      fail-fast: false
      matrix:
        system: [macos-latest, windows-latest]
    runs-on: ${{ matrix.system }}
    timeout-minutes: 60
    steps:
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 24
      - run: rustup update stable && rustup default stable && rustup target add wasm32-unknown-unknown
      - run: node --test 'tests/shim/*.test.js'
      - run: cargo test --locked --no-fail-fast --package engine --package dsh-stall-guard

  packages:
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 24
      - run: npm install --global pnpm@10
      - run: rustup update stable && rustup default stable
      - run: make test-dist
      - uses: actions/upload-artifact@v4
        with:
          name: packages
          path: |
            dist/dsh-stall-guard-*.tgz
            dist/SHA256SUMS
      - uses: actions/upload-artifact@v4
        with:
          name: npm
          path: dist/npm

  upgrade:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
      - uses: actions/setup-node@v4
        with:
          node-version: 24
      - run: npm install --global pnpm@10
      - run: rustup update stable && rustup default stable
      - run: make test-upgrade

  # Each system runs the binary that the shim picks for it out of the universal package.
  try-packages:
    needs: packages
    strategy:
      fail-fast: false
      matrix:
        system: [ubuntu-24.04, ubuntu-24.04-arm, macos-latest, macos-15-intel, windows-latest]
    runs-on: ${{ matrix.system }}
    timeout-minutes: 10
    steps:
      - uses: actions/download-artifact@v4
        with:
          name: packages
      - uses: actions/setup-node@v4
        with:
          node-version: 24
      - run: tar -xzf dsh-stall-guard-universal.tgz
      - shell: node {0}
        run: |
          const { execFileSync } = require('node:child_process');
          const { pathToFileURL } = require('node:url');
          import(pathToFileURL('package/host/binary.js')).then(({ locate }) =>
            execFileSync(locate(), ['eval', '--held-out'], { stdio: 'inherit' }));

  release:
    if: startsWith(github.ref, 'refs/tags/')
    needs: [linux, other-systems, upgrade, try-packages]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          name: packages
      - run: gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --generate-notes ./*.tgz SHA256SUMS
        env:
          GH_TOKEN: ${{ github.token }}
