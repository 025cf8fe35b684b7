#!/usr/bin/env bash
# Fails unless a program answers from an empty folder, with the examples and the ladders that are built into it.
set -euo pipefail
folder=$(mktemp -d)
trap 'cd / && rmdir "$folder"' EXIT
cd "$folder"

[[ $("$1" examples death_saves | "$1" run - --format json) == *4761/8000* ]]
[[ $("$1" ladder climb hearthstone-2020 --from D5 --mean) == *"270 games"* ]]
echo "$1 answers."
