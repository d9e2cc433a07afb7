# The variables that choose a device, its loops and NVRTC.
. "$(dirname "$0")/common.sh"

program=$BUILD/tests/compile_count
export SLEY_CACHE_DIR=/dev/null
expect_error "SLEY_DEVICE: 'gpu' is no device's name" env SLEY_DEVICE=gpu "$program"
expect_error "compile_count.c:" env SLEY_DEVICE=cuda:999 "$program"
[ "$(grep -c "device 'cuda:999' is not available" log)" = 1 ] || fail "the message is not printed once: $(cat log)"
expect_error "SLEY_CPU_LOOPS is 'sse'" env SLEY_DEVICE=cpu SLEY_CPU_LOOPS=sse "$program"
expect_error "SLEY_NVRTC is '/nowhere'" env SLEY_DEVICE=check SLEY_NVRTC=/nowhere "$program"
expect_error "has no nvrtcVersion" env SLEY_DEVICE=check SLEY_NVRTC=libm.so.6 "$program"

# With a GPU that can't be used the default is the CPU, after one warning. With no GPU there is none.
gpus=$("$BUILD/tests/list_devices" | grep -c '^cuda:0' || true)
expect "result 2, compiles 0" env -u SLEY_DEVICE SLEY_NVRTC=/nowhere "$program" 2>log
[ "$(grep -c "warning: cuda:0 is present but can't be used" log)" = "$gpus" ] || fail "wrong warnings: $(cat log)"
