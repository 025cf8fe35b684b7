#!/usr/bin/env bash
# Writes the checksums of the files in target/dist. Given a tag, it also makes them a draft of a release on GitHub.
set -euo pipefail
cd "$(dirname "$0")/../target/dist"

sha256sum oddsmith-* >SHA256SUMS
[[ $# == 0 ]] || gh release create "$1" --draft --verify-tag --generate-notes oddsmith-* SHA256SUMS
