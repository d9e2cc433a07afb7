# The disk cache, across processes.
. "$(dirname "$0")/common.sh"

if [ "$SLEY_DEVICE" = check ]; then
    hide_opencl
    has 'check.*NVRTC' || skip "NVRTC is not installed"
fi
program=$BUILD/tests/compile_count
export SLEY_CACHE_DIR="$scratch/a/new folder"

expect "result 2, compiles 1" "$program"
expect "result 2, compiles 0" "$program"
[ "$(stat -c %a "$SLEY_CACHE_DIR")" = 700 ] || fail "the folder is not private"

entry=$(ls "$SLEY_CACHE_DIR"/*)
[ "$(stat -c %a "$entry")" = 600 ] || fail "the entry is not private"
truncate -s -10 "$entry"
expect "result 2, compiles 1" "$program"
printf 'damage' | dd of="$entry" bs=1 seek=$(($(stat -c %s "$entry") - 100)) conv=notrunc 2>/dev/null
expect "result 2, compiles 1" "$program"
expect "result 2, compiles 0" "$program"
expect "result 3, compiles 1" "$BUILD/tests/compile_count_with_gain"

chmod o+w "$SLEY_CACHE_DIR"
expect "result 2, compiles 1" "$program" 2>log
grep -q 'warning: the kernel cache is not used: other users can write' log || fail "there is no warning: $(cat log)"

# The rest is the same code for every compiler, and PoCL's is slow.
[ "$SLEY_DEVICE" != opencl ] || exit 0

export SLEY_CACHE_DIR="$scratch/crowded"
for k in $(seq 32); do "$program" >"crowd$k" 2>&1 & done
wait
[ "$(cat crowd[0-9]* | grep -c '^result 2, compiles [01]$')" = 32 ] || fail "of 32 processes: $(cat crowd[0-9]*)"
[ "$(ls crowded | wc -l)" = 1 ] || fail "32 processes left $(ls crowded)"
expect "result 2, compiles 0" "$program"
expect_error "SLEY_CACHE_MIB is '1G'" env SLEY_CACHE_MIB=1G "$program"

expect "result 2, compiles 1" env -u SLEY_CACHE_DIR XDG_CACHE_HOME="$scratch/xdg" "$program"
ls xdg/sley/*.bin >/dev/null
expect "result 2, compiles 1" env -u SLEY_CACHE_DIR -u XDG_CACHE_HOME -u HOME "$program"
expect "result 2, compiles 1" env -u SLEY_CACHE_DIR -u XDG_CACHE_HOME HOME=/proc "$program" # read-only even for root
expect "result 2, compiles 1" env SLEY_CACHE_DIR=/dev/null/nowhere "$program"
