#!/usr/bin/env bash
# Packs the program for this machine's platform into target/dist, and tries what it has packed.
set -euo pipefail
cd "$(dirname "$0")/.."
python=${PYTHON:-python3}

host=$(rustc --print host-tuple)
version=$(cargo pkgid --package oddsmith | sed 's/.*[#@]//')
if [[ "${GITHUB_REF_TYPE:-}" == tag && "$GITHUB_REF_NAME" != "v$version" ]]; then
  echo "error: the tag is $GITHUB_REF_NAME, but Cargo.toml has the version $version" >&2
  exit 2
fi
name=oddsmith-$version-$host
program=oddsmith
format=gztar
if [[ $host == *windows* ]]; then
  program=oddsmith.exe
  format=zip
fi

cargo build --release --locked
rm -rf target/packing
mkdir -p "target/packing/$name" target/packing/tried target/dist
cp "target/release/$program" "target/packing/$name"
"$python" release/licences.py oddsmith "$host" >"target/packing/$name/LICENSES.txt"
"$python" - "$name" "$format" <<'PACK'
import shutil, sys
name, format = sys.argv[1:]
shutil.unpack_archive(shutil.make_archive(f"target/dist/{name}", format, "target/packing", name), "target/packing/tried")
PACK
release/answers.sh "$PWD/target/packing/tried/$name/$program"
