# Output from a kernel, and the examples that check their own results.
. "$(dirname "$0")/common.sh"

expect "index 2:  0.50, -1099511627776, 4, 0xff, k, 100%ld
done" "$BUILD/tests/print"
"$BUILD/examples/multiply" 70 | grep -q 'largest difference [0-9.]*e[-+]0[0-9]$' || fail "multiply is wrong"
"$BUILD/examples/conjugate_gradients" 20 >log || fail "conjugate_gradients is wrong: $(cat log)"
grep -Eq ': (75|100) steps, .* (0|40|48) bytes came' log || fail "its scalars did not stay on the device: $(cat log)"
"$BUILD/examples/poisson" 64 >log 2>&1 || grep 'install the package' log || fail "poisson is wrong: $(cat log)"
if [ "$SLEY_DEVICE" = cuda ] || [ "$SLEY_DEVICE $(uname -m)" = 'cpu x86_64' ]; then
    expect_error "install the package" env SLEY_MKL=/none SLEY_CUFFT=/none "$BUILD/examples/poisson" 64
fi
