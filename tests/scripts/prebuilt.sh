# A cache that is filled once, and then shipped read-only to processes that compile nothing.
. "$(dirname "$0")/common.sh"

count=$BUILD/tests/compile_count
records=$BUILD/examples/records
algorithms=$BUILD/tests/each_algorithm
if [ "$SLEY_DEVICE" = check ]; then
    hide_opencl
    has 'check.*NVRTC' || skip "NVRTC is not installed"
    export SLEY_CUDA_ARCH=90
fi

# fill FOLDER VARIABLE...
fill() {
    folder=$1
    shift
    expect "result 2, compiles 1" env SLEY_CACHE_DIR="$folder" "$@" "$count"
    expect "$(cat "$SOURCE/examples/records.out")" env SLEY_CACHE_DIR="$folder" "$@" "$records"
    [ "$(env SLEY_CACHE_DIR="$folder" "$@" "$algorithms")" -ge 12 ] || fail "the algorithms were not all compiled"
}

use() {
    expect "result 2, compiles 0" "$count"
    expect "$(cat "$SOURCE/examples/records.out")" "$records"
    expect 0 "$algorithms"
    [ ! -e own ] || fail "something was compiled: $(ls own)"
}

fill filled
[ "$(ls filled | wc -l)" -gt 2 ] || fail "the kernels that move records are not in the cache"
cp -r filled shipped
chmod -R a+rX,a-w shipped
trap 'chmod -R u+w "$scratch"; rm -rf "$scratch"' EXIT
export SLEY_PREBUILT_DIR="$scratch/shipped" SLEY_CACHE_DIR="$scratch/own"
use
expect "result 3, compiles 1" "$BUILD/tests/compile_count_with_gain"
diff -r filled shipped || fail "the prebuilt cache was changed"
rm -r own

if [ "$SLEY_DEVICE" = cuda ]; then
    architecture=$("$BUILD/tool/sley" info | sed -n 's/^ *sm_\([0-9]*\),.*/\1/p' | head -n 1)
    fill without-a-gpu SLEY_DEVICE=check SLEY_CUDA_ARCH="$architecture" SLEY_PREBUILT_DIR= OCL_ICD_FILENAMES= \
        OCL_ICD_VENDORS="$scratch/filled"
    expect 2744 env SLEY_CACHE_DIR=small SLEY_PREBUILT_DIR= "$BUILD/tests/count_inside" 16
    export SLEY_NVRTC=/nowhere
    use
    expect 16387064 env SLEY_PREBUILT_DIR="$scratch/small" "$BUILD/tests/count_inside" 256
    expect_error "there is no NVRTC to compile it" "$BUILD/tests/compile_count_with_gain"
    export SLEY_PREBUILT_DIR="$scratch/without-a-gpu"
    use
fi
