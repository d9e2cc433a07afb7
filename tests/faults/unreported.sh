# A program that exits without a wait keeps its kernels' output, and fails if an assertion has.
. "$(dirname "$0")/../scripts/common.sh"

program=$BUILD/tests/never_waits
expect "index 0 has 1" "$program"
expect_error 'fails the assertion `number == 1`' "$program" wrong
grep -q "index 0 has 2" log || fail "the kernel's output is lost: $(cat log)"
[ "$(grep -c assertion log)" = 1 ] || fail "the assertion is not reported once: $(cat log)"
