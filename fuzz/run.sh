#!/usr/bin/env bash
# Fuzzes with libFuzzer, which takes the arguments. Its corpus and what it finds are kept in target/fuzz.
set -euo pipefail
cd "$(dirname "$0")/.."

host=$(rustc --print host-tuple)
flags="-Cpasses=sancov-module -Cdebug-assertions"
for what in level=3 inline-8bit-counters pc-table trace-compares; do
  flags+=" -Cllvm-args=-sanitizer-coverage-$what"
done
# Naming the target keeps the flags away from build scripts.
RUSTFLAGS=$flags cargo build --package oddsmith-fuzz --example request --target "$host" --target-dir target/fuzz

mkdir -p target/fuzz/corpus
exec "target/fuzz/$host/debug/examples/request" -timeout=10 -artifact_prefix=target/fuzz/ "$@" \
  target/fuzz/corpus tests/fuzzed/inputs
