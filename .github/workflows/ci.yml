name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

env:
  CARGO_INCREMENTAL: 0

jobs:
  linux:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
      - run: rustup default 1.95.0 && rustup component add clippy rustfmt
      - uses: Swatinem/rust-cache@v2
      - run: ./dev test
      - run: ./dev lint
      - run: ./dev windows lint
      - run: cargo package --workspace --exclude rccars-benches --locked

  windows:
    runs-on: windows-2022
    steps:
      - uses: actions/checkout@v4
      - run: rustup default 1.95.0
      - uses: Swatinem/rust-cache@v2
      - run: cargo build --workspace --locked
      # The runner has no Vulkan driver, which the tests of these two need.
      - run: cargo test --workspace --exclude rccars-render --exclude rcshot --locked

  licences:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
      - uses: EmbarkStudios/cargo-deny-action@v2
        with:
          command: check licenses
