# The variables that choose a device, its loops and its compiler, and the log of transfers.
. "$(dirname "$0")/common.sh"

program=$BUILD/tests/compile_count
export SLEY_CACHE_DIR=/dev/null
expect_error "SLEY_DEVICE: 'gpu' is no device's name" env SLEY_DEVICE=gpu "$program"
expect_error "compile_count.c:" env SLEY_DEVICE=cuda:999 "$program"
[ "$(grep -c "device 'cuda:999' is not available" log)" = 1 ] || fail "the message is not printed once: $(cat log)"
expect_error "SLEY_CPU_LOOPS is 'sse'" env SLEY_DEVICE=cpu SLEY_CPU_LOOPS=sse "$program"
expect_error "SLEY_CPU_STREAMING is 'on'" env SLEY_DEVICE=cpu SLEY_CPU_STREAMING=on "$program"
expect_error "SLEY_NVRTC is '/nowhere'" env SLEY_DEVICE=check SLEY_NVRTC=/nowhere "$program"
expect_error "has no nvrtcVersion" env SLEY_DEVICE=check SLEY_NVRTC=libm.so.6 "$program"
expect_error "SLEY_OPENCL can't be loaded (/nowhere" env SLEY_DEVICE=opencl SLEY_OPENCL=/nowhere "$program"
expect_error "SLEY_CHECK_BOUNDS is 'yes'" env SLEY_DEVICE=check SLEY_CHECK_BOUNDS=yes "$program"
expect_error "SLEY_CUDA_ARCH is 'sm_90'" env SLEY_DEVICE=check SLEY_CUDA_ARCH=sm_90 "$program"
expect_error "SLEY_LOG_TRANSFERS is 'on'" env SLEY_DEVICE=check SLEY_LOG_TRANSFERS=on "$BUILD/tests/round_trip"

expect "sley: transfer: sley_copy moves 32 bytes of argument source ('speeds') from cpu to check
sley: transfer: sley_copy moves 32 bytes of argument source from check to cpu" \
    env SLEY_DEVICE=check SLEY_LOG_TRANSFERS=1 sh -c '"$0" 2>&1' "$BUILD/tests/round_trip"

# An OpenCL device is the default only if it is a GPU that has doubles, and then only after CUDA.
if has opencl && ! has cuda; then
    "$BUILD/tool/sley" info >log
    grep -q 'The default is cpu' log || fail "the default is not the CPU: $(cat log)"
    SLEY_OPENCL=$BUILD/tests/liblesser_opencl.so "$BUILD/tool/sley" info >log
    grep -q 'The default is cpu' log || fail "the default is a GPU without doubles: $(cat log)"
fi

hide_opencl
expect_error "device 'opencl' is not available" env SLEY_DEVICE=opencl "$program"

# With a GPU that can't be used the default is the CPU, after one warning. With no GPU there is none.
gpus=$("$BUILD/tests/list_devices" | grep -c '^cuda:0' || true)
expect "result 2, compiles 0" env -u SLEY_DEVICE SLEY_NVRTC=/nowhere "$program" 2>log
[ "$(grep -c "warning: cuda:0 is present but can't be used" log)" = "$gpus" ] || fail "wrong warnings: $(cat log)"
