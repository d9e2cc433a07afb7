# The CPU's generated code: when the system's compiler runs, and what happens without it or without a cache.
. "$(dirname "$0")/common.sh"

sley=$BUILD/tool/sley
program=$PWD/launch
source=$SOURCE/tests/programs/generated_launch.c
"$sley" info | grep -q 'bit generated code' || skip "$("$sley" info | grep 'generated code')"
build() {
    "$CC" "$@" -I"$SOURCE/include" "$source" -L"$BUILD/src" -Wl,-rpath,"$BUILD/src" -lsley -lm -o "$program"
}
build -O2
mkdir 'odd $(folder); name'
export SLEY_CACHE_DIR="$PWD/cache" TMPDIR="$PWD/odd \$(folder); name"

expect "most 178, compiles 0" "$program" 1000
[ ! -e cache ] || fail "a small launch made a cache"
expect "most 178, compiles 1" "$program" 1000000
expect "most 178, compiles 0" "$program" 1000000
[ -z "$(ls -A "$TMPDIR")" ] || fail "the compiler's folder is left: $(ls -A "$TMPDIR")"
nm -D cache/*.bin | grep -q sley_vector_loop_of_collatz || fail "a profiler could not name the kernel"

# An entry that is damaged, or that others could have written, is not loaded.
printf 'damage' | dd of="$(ls cache/*.bin)" bs=1 seek=5000 conv=notrunc 2>/dev/null
expect "most 178, compiles 1" "$program" 1000000
chmod o+w cache/*.bin
expect "most 178, compiles 1" "$program" 1000000

expect "most 178, compiles 1" env SLEY_CACHE_DIR=/proc/none "$program" 1000000
expect "most 178, compiles 0" env SLEY_CACHE_DIR=/proc/none SLEY_CPU_CODE=host "$program" 1000000
expect_error "use auto, host or generated" env SLEY_CPU_CODE=fast "$program" 1000
expect_error "use 128, 256 or 512" env SLEY_VECTOR_BITS=64 "$program" 1000

# With no compiler, or one that fails, the host's loop runs.
printf '#!/bin/sh\necho "error: out of order"\nexit 1\n' >broken
chmod +x broken
expect "most 178, compiles 0" env PATH=/none "$program" 1000000
expect "most 178, compiles 0" env SLEY_CC=./broken "$program" 1000000
expect_error "error: out of order" env SLEY_CC=./broken SLEY_CPU_CODE=generated "$program" 1000
PATH=/none "$sley" info | grep -q 'no generated code: there is no cc' || fail "sley info doesn't miss the compiler"

# A prebuilt cache needs none. Asking for generated code makes it an error to have no entry.
SLEY_CPU_CODE=generated SLEY_CACHE_DIR=prebuilt "$sley" prebuild "$source" | grep -q '^collatz: generated code' ||
    fail "sley prebuild built nothing"
expect_error "there is no cc" env PATH=/none SLEY_CPU_CODE=generated "$program" 1000000
expect "most 178, compiles 0" env PATH=/none SLEY_CPU_CODE=generated SLEY_PREBUILT_DIR=prebuilt "$program" 1000000
"$sley" prebuild --print "$source" | grep -q 'void sley_vector_loop_of_collatz' || fail "--print shows no code"
expect_error "nothing was kept" env SLEY_CACHE_DIR=/proc/none "$sley" prebuild "$source"

# Debuggers and sanitizers get the host's loops.
rm -r cache
build -O0
expect "most 178, compiles 0" "$program" 1000000
if build -O2 -fsanitize=undefined 2>/dev/null; then
    expect "most 178, compiles 0" "$program" 1000000
fi
