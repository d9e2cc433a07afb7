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
    'no such axis' 'read-only'; do
    mistake=$((mistake + 1))
    expect_error "$message" compile -Werror -fsyntax-only -DMISTAKE=$mistake "$SOURCE/tests/programs/misuse.c"
done

for kernel in 0 1 2 3 4 5; do
    compile -S -DKERNEL=$kernel "$SOURCE/tests/programs/vector_loops.c" -o loops.s
    case $(uname -m) in
    x86_64) patterns='mulps.*xmm (mul|fmadd...)ps.*ymm (mul|fmadd...)ps.*zmm' ;;
    *) patterns='fm(ul|la).*\.4s' ;;
    esac
    for pattern in $patterns; do
        grep -Eq "$pattern" loops.s || fail "kernel $kernel has no $pattern"
    done
done

# Math functions have vector forms in glibc on x86-64.
if [ "$(uname -m)" = x86_64 ]; then
    compile $([ "$compiler" = gcc ] || echo -fveclib=libmvec) -S -DKERNEL=6 "$SOURCE/tests/programs/vector_loops.c" -o loops.s
    for function in sinf expf log; do
        grep -Eq "_ZGVdN[48]v_$function\b" loops.s || fail "$function is not vectorised"
    done
fi

# A SLEY_SOURCE header reaches the GPU compiler, with optimisation and without.
for level in -O0 -O2; do
    compile $level "$SOURCE/examples/heat/"*.c -L"$BUILD/src" -Wl,-rpath,"$BUILD/src" -lsley -lm -o heat
    SLEY_DEVICE=check ./heat --size 40 --steps 3 --output "heat$level.npy" >log || fail "heat failed at $level"
    compile $level "$SOURCE/examples/records.c" -L"$BUILD/src" -Wl,-rpath,"$BUILD/src" -lsley -o records
    expect "$(cat "$SOURCE/examples/records.out")" env SLEY_DEVICE=check ./records
done
