# host_compiler.sh COMPILER: what that compiler makes of the headers, at plain -O2.
. "$(dirname "$0")/common.sh"

compiler=$1
command -v "$compiler" >/dev/null || skip "$compiler is not installed"
hide_opencl
compile() {
    "$compiler" -std=c11 -O2 -I"$SOURCE/include" "$@"
}

compile -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Werror -fsyntax-only "$SOURCE/tests/programs/misuse.c"
mistake=0
for message in 'read-only' 'one index per axis' 'discards' 'incompatible' 'at most 8 axes' 'use sley_wrap_as' \
    'row' 'a pointer or an array' 'compatible with any' 'one number at a time' 'read-only' 'power of two' \
    'no such axis' 'read-only' 'read-only' 'member' 'give this to the kernel' \
    'at most 64 parameters'; do
    mistake=$((mistake + 1))
    expect_error "$message" compile -Werror -fsyntax-only -DMISTAKE=$mistake "$SOURCE/tests/programs/misuse.c"
done

for kernel in 0 1 2 3 4 5 7 8 9; do
    compile -S -DKERNEL=$kernel "$SOURCE/tests/programs/vector_loops.c" -o loops.s
    case $(uname -m) in
    x86_64) patterns='mulps.*xmm (mul|fmadd...)ps.*ymm (mul|fmadd...)ps.*zmm' ;;
    *) patterns='fm(ul|la).*\.4s' ;;
    esac
    for pattern in $patterns; do
        grep -Eq "$pattern" loops.s || fail "kernel $kernel has no $pattern"
    done
done

# gcc can call the vector forms of the other math functions, on x86-64.
if [ "$(uname -m)" = x86_64 ] && [ "$compiler" = gcc ]; then
    compile -S -DKERNEL=6 "$SOURCE/tests/programs/vector_loops.c" -o loops.s
    for function in atanf tanh; do
        grep -Eq "_ZGVdN[48]v_sley_lane_${function}_" loops.s || fail "$function is not vectorised"
    done
fi

# A helper is inlined however long it is, with external linkage too, and when only another helper calls it.
{
    echo '#include <sley/sley.h>'
    echo 'SLEY_CODE(float lengthy(float x) {'
    seq 100 | sed 's/.*/x = x > & ? x * x : x + &;/'
    echo 'return x; }'
    echo 'static float twice(float x) { return lengthy(lengthy(x)); }'
    echo 'SLEY_KERNEL(k, (i), inout(float, 1, a)) { sley_at(a, i) = twice(lengthy(sley_at(a, i))); })'
    echo 'int run(sley_array a) { return k(a.extent, a); }'
} >lengthy.c
compile -S lengthy.c
if grep -Eq '^[[:space:]]+(call|bl)q?[[:space:]]+(lengthy|twice)' lengthy.s; then fail "a helper is not inlined"; fi

# build PROGRAM FLAG...
build() {
    program=$1
    shift
    compile "$@" "$SOURCE/tests/programs/$program.c" -L"$BUILD/src" -Wl,-rpath,"$BUILD/src" -lsley -lm -o "$program"
}

for flags in -Og '-O3 -march=native -ffp-contract=off'; do
    # shellcheck disable=SC2086
    build host_math $flags
    ./host_math || fail "Sley changed the program's own math under $flags"
done

# Flags that would break a promise about numbers are refused by name.
for flag in -ffast-math -Ofast -ffinite-math-only -funsafe-math-optimizations -freciprocal-math -fno-signed-zeros; do
    expect_error "kernels can" build float_flags $flag
    grep -q -- "be built with.*$flag" log || fail "$flag is refused by another name: $(cat log)"
done
compile -ffast-math -fsyntax-only "$SOURCE/tests/programs/list_devices.c" || fail "a file with no kernel is refused"
expect_error 'SLEY_EXACT comes too late' build float_flags -DLATE
build float_flags -DSLEY_EXACT -march=native -ffp-contract=fast
if [ "$compiler" = clang ] && grep -qw fma /proc/cpuinfo; then
    expect_error 'ffp-contract=fast' ./float_flags
    build float_flags -DSLEY_EXACT -march=native
fi
expect 0 ./float_flags

# A SLEY_SOURCE header reaches the GPU compiler, with optimisation and without.
for level in -O0 -O2; do
    compile $level "$SOURCE/examples/heat/"*.c -L"$BUILD/src" -Wl,-rpath,"$BUILD/src" -lsley -lm -o heat
    SLEY_DEVICE=check ./heat --size 40 --steps 3 --output "heat$level.npy" >log || fail "heat failed at $level"
    compile $level "$SOURCE/examples/records.c" -L"$BUILD/src" -Wl,-rpath,"$BUILD/src" -lsley -o records
    expect "$(cat "$SOURCE/examples/records.out")" env SLEY_DEVICE=check ./records
done
