#!/usr/bin/env bash
# Packages every crate, builds each from its package, and tries the program that the packages alone install.
set -euo pipefail
cd "$(dirname "$0")/.."

cargo package --workspace --locked "$@"

version=$(cargo pkgid --package oddsmith | sed 's/.*[#@]//')
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
patches=()
for package in target/package/oddsmith*-"$version".crate; do
  tar -xzf "$package" -C "$folder"
  name=$(basename "$package" "-$version.crate")
  # The inner crates are in no registry before they are published.
  [[ ! -d "crates/${name#oddsmith-}" ]] || patches+=(--config "patch.crates-io.$name.path='$folder/$name-$version'")
done
cargo install --debug --path "$folder/oddsmith-$version" --root "$folder/installed" --target-dir target/installing \
  "${patches[@]}"
release/answers.sh "$folder/installed/bin/oddsmith"
