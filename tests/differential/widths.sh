#!/bin/sh
# widths.sh BUILD FOLDER FIRST_SEED PROGRAMS COMPILER...
# Runs small generated programs on the CPU, by the host compiler's loops and by generated code at each width of vector.
# The first compiler builds the programs, and all of them take turns with the generated code.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
build=$1 folder=$2 seed=$3 programs=$4
shift 4

mkdir -p "$folder"
"$build/tests/differential/generate" "$seed" "$programs" small >"$folder/programs.h"
"$1" -w -Wno-packed-bitfield-compat -O0 -I"$here/../../include" -I"$here" -I"$folder" "$here/sections.c" -L"$build/src" \
    -Wl,-rpath,"$build/src" -lsley -lm -o "$folder/sections"
SLEY_CPU_CODE=host "$folder/sections" >"$folder/host" 2>/dev/null
for bits in 128 256 512; do
    rm -rf "$folder/cache"
    SLEY_CPU_CODE=generated SLEY_VECTOR_BITS=$bits SLEY_CC=$1 SLEY_CACHE_DIR=$folder/cache "$folder/sections" \
        >"$folder/$bits" 2>"$folder/compiled" || { cat "$folder/compiled" && exit 1; }
    diff "$folder/host" "$folder/$bits"
    compiled=$(cat "$folder/compiled")
    echo "$programs programs from seed $seed agree at $bits bits; $1 compiled generated code for $compiled of them"
    [ "$compiled" -gt 0 ]
    compiler=$1
    shift
    set -- "$@" "$compiler"
done
