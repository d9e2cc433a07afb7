#!/bin/sh
# build.sh BUILD FOLDER FIRST_SEED BATCHES PROGRAMS COMPILER...
# Fills FOLDER with all that its run.sh needs, on any machine: the library from BUILD, and an executable of PROGRAMS
# generated kernels for each batch. The compilers take turns.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
build=$1 folder=$2 seed=$3 batches=$4 programs=$5
shift 5

mkdir -p "$folder"
rm -f "$folder"/compare-*
cp -P "$build"/src/libsley.so* "$here/run.sh" "$folder"
for _ in $(seq "$batches"); do
    compiler=$1
    shift
    set -- "$@" "$compiler"
    mkdir -p "$folder/$seed"
    "$build/tests/differential/generate" "$seed" "$programs" >"$folder/$seed/programs.h"
    # shellcheck disable=SC2016,SC2086 # the loader expands $ORIGIN, and CFLAGS is a list
    "$compiler" -w -s ${CFLAGS:--O0} -I"$here/../../include" -I"$here" -I"$folder/$seed" "$here/compare.c" \
        -L"$folder" -Wl,-rpath,'$ORIGIN' -lsley -lm -o "$folder/compare-$seed-$(basename "$compiler")"
    seed=$((seed + programs))
done
