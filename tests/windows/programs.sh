# The examples and the sley command, under Wine.
. "$(dirname "$0")/../scripts/common.sh"

# run PROGRAM ARGUMENT...: its lines end as Linux's do.
run() {
    program=$1
    shift
    wine "$BUILD/bin/$program.exe" "$@" >output </dev/null && status=0 || status=$?
    tr -d '\r' <output
    return $status
}

# says TEXT PROGRAM ARGUMENT...: it succeeds, and prints the text.
says() {
    wanted=$1
    shift
    run "$@" >log 2>&1 || fail "$* failed: $(cat log)"
    grep -q -- "$wanted" log || fail "$* did not say '$wanted': $(cat log)"
}

for expected in "$SOURCE"/examples/*.out; do
    expect "$(cat "$expected")" run "$(basename "$expected" .out)" $SMALL
done
expect "$(cat "$SOURCE/examples/rows.out")" env SLEY_DEVICE=check sh -c "wine '$BUILD/bin/rows.exe' | tr -d '\r'"
says 'largest difference [0-9.]*e[-+]0*[0-9]$' multiply 70
says 'steps, largest error' conjugate_gradients 20
says 'left by the outlet' particles

# A launch this large gets generated code, which the second run finds in the cache.
export LC_ALL=C.UTF-8
export SLEY_CACHE_DIR="$scratch/кэш 缓存" CC="$SLEY_CC"
says 'generated code, by' sley info
says 'steps in' heat --size 1500 --steps 2
says "кэш 缓存" sley cache
entries=$(ls "$SLEY_CACHE_DIR"/*.bin | wc -l)
[ "$entries" -gt 0 ] || fail "nothing was cached"
says 'steps in' heat --size 1500 --steps 2
[ "$(ls "$SLEY_CACHE_DIR" | wc -l)" = "$entries" ] || fail "the cache was not used"
chmod o+w "$SLEY_CACHE_DIR"
run sley cache >log 2>&1 || true
grep -q 'other users can write' log || fail "a cache that others can write to is trusted: $(cat log)"
chmod o-w "$SLEY_CACHE_DIR"
run sley cache clear >log
[ -z "$(ls "$SLEY_CACHE_DIR")" ] || fail "sley cache clear left $(ls "$SLEY_CACHE_DIR")"

cp "$SOURCE/examples/saxpy.c" 'größe & co.c'
says saxpy sley explain 'größe & co.c'
says saxpy sley explain "Z:$scratch/größe & co.c"

x86_64-w64-mingw32-objdump -p "$BUILD"/bin/libsley-*.dll >imports
! grep 'DLL Name: lib' imports || fail "the DLL needs another of the compiler's"
! grep '\] sly_' imports || fail "the DLL exports its insides"
