# cplusplus.sh COMPILER: programs as C++17 or, for nvcc, as CUDA. SLEY_DEVICE replaces cpu and check.
. "$(dirname "$0")/common.sh"

compiler=$1
command -v "$compiler" >/dev/null || skip "$compiler is not installed"
hide_opencl
case $compiler in
nvcc) flags='-x cu -forward-unknown-to-host-compiler -Werror all-warnings' ;;
*) flags='-x c++ -Wpedantic -Werror' ;;
esac
compile() {
    # shellcheck disable=SC2086
    "$compiler" $flags -std=c++17 -Wall -Wextra -I"$SOURCE/include" "$@"
}

# prints TEXT OPTION... FILE
prints() {
    text=$1
    shift
    compile "$@" -L"$BUILD/src" -lsley -o program
    for device in ${SLEY_DEVICE:-cpu check}; do
        expect "$text" env SLEY_DEVICE="$device" LD_LIBRARY_PATH="$BUILD/src:${LD_LIBRARY_PATH:-}" ./program $SMALL
    done
}

if [ "$compiler" = nvcc ]; then
    prints done -O1 ${SLEY_DEVICE:+-arch=native} "$SOURCE/tests/packages/features.cpp"
    exit
fi

prints done -O2 -Wshadow -Wconversion -Wcast-qual "$SOURCE/tests/packages/features.cpp"
for expected in "$SOURCE"/examples/*.out; do
    (SLEY_DEVICE=cpu && prints "$(cat "$expected")" -Wno-pedantic "${expected%.out}.c") # one has a struct literal
done

compile -fsyntax-only "$SOURCE/tests/programs/misuse.c"
for mistake in '1 read-only' '2 one index per axis' '4 handle_<' '5 at most 8 axes' '6 use sley_wrap_as' \
    '8 a pointer or an array' '10 one number at a time' '14 read-only' '15 read-only' '18 at most 64 parameters'; do
    expect_error "${mistake#* }" compile -fsyntax-only -DMISTAKE="${mistake%% *}" "$SOURCE/tests/programs/misuse.c"
done
echo '#include <sley/sley.h>
struct owner { ~owner(); };
sley_array owners = sley_create(owner, 2);' >owners.cpp
expect_error 'must be trivially copyable' compile -fsyntax-only owners.cpp

echo '#include <sley/sley.h>
SLEY_CODE(SLEY_KERNEL(fold, (i), out(float, 1, x)) { sley_at(x, i) = abs(-1.5F); })
int main() { sley_array x = sley_create(float, 1); sley_must(fold(x.extent, x)); sley_destroy(&x); }' >abs.cpp
if has 'check.*NVRTC'; then
    compile abs.cpp -L"$BUILD/src" -lsley -o program
    expect_error "abs can't be used" env SLEY_DEVICE=check LD_LIBRARY_PATH="$BUILD/src:${LD_LIBRARY_PATH:-}" ./program
fi

# Handles are objects here, which the compiler must see through.
if [ "$(uname -m)" = x86_64 ]; then
    for kernel in 1 3 9; do
        compile -O2 -S -DKERNEL=$kernel -w "$SOURCE/tests/programs/vector_loops.c" -o loops.s
        grep -Eq '(mul|fmadd...)ps.*zmm' loops.s || fail "kernel $kernel is not vectorised"
    done
fi
