name: Checks

on:
  push:
    branches: [main]
  pull_request:
  workflow_call:

permissions:
  contents: read

jobs:
  checks:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 24
      - run: rustup update stable && rustup component add rustfmt clippy && rustup target add wasm32-unknown-unknown
      - run: .ci/run
        env:
          CHROMIUM: /usr/bin/google-chrome
