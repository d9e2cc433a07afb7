# Sourced by each script. CTest sets SOURCE, BUILD and CC, and SLEY_DEVICE where a test is for one device.
set -eu
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

# An argument for the examples that have a .out file. One takes it for its size, which at a million is slow to check or
# to emulate; it prints the same.
SMALL=10007

fail() {
    echo "FAILED: $*" >&2
    exit 1
}

skip() {
    echo "skipped: $*"
    exit 77
}

# expect TEXT COMMAND...: the command succeeds, and prints just that.
expect() {
    wanted=$1
    shift
    got=$("$@") || fail "$* failed"
    [ "$got" = "$wanted" ] || fail "$* printed '$got', not '$wanted'"
}

# expect_error TEXT COMMAND...: the command fails, and its messages contain the text.
expect_error() {
    wanted=$1
    shift
    if "$@" >log 2>&1; then fail "$* succeeded"; fi
    grep -qF -- "$wanted" log || fail "$* did not say '$wanted': $(cat log)"
}

# has BACKEND: whether it has a device.
has() {
    "$BUILD/tests/list_devices" | grep -q "^$1"
}

hide_opencl() {
    mkdir -p "$scratch/no-vendors"
    unset OCL_ICD_FILENAMES
    export OCL_ICD_VENDORS="$scratch/no-vendors"
}

# The test programs skip themselves in the same cases.
case ${SLEY_DEVICE:-} in
cuda) has cuda || skip "there is no CUDA GPU" ;;
opencl) has opencl || skip "there is no OpenCL device" ;;
esac
