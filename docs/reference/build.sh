#!/bin/sh
# build.sh FOLDER: writes the API reference there, and fails if it lacks a name that the ABI's baselines promise.
set -eu
export OUTPUT="$1" LC_ALL=C
mkdir -p "$OUTPUT"
doxygen docs/reference/Doxyfile

sed -n 's|.*<name>\(.*\)</name>|\1|p' "$OUTPUT/names.xml" | sort -u >"$OUTPUT/names"
missing=$(sed -En 's/^(constant|macro|symbol|typedef) ([A-Za-z0-9_]*[A-Za-z0-9])([(: ].*)?$/\2/p' tests/abi/*.txt |
    sort -u | comm -23 - "$OUTPUT/names")
[ -z "$missing" ] || { echo "The reference lacks:" $missing >&2 && exit 1; }
echo "The reference is $OUTPUT/html/index.html"
