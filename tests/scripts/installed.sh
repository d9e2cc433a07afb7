# Builds the examples against an install outside the checkout, in each of the ways a user would, and runs them.
. "$(dirname "$0")/common.sh"

cmake --install "$BUILD" --prefix "$scratch/first" >/dev/null
mv first prefix # an install can be moved
cp -r "$SOURCE/examples" examples
library=$(dirname "$(find "$scratch/prefix" -name libsley.a)")
export PKG_CONFIG_PATH="$library/pkgconfig"

cmake -S examples -B by-cmake -DCMAKE_PREFIX_PATH="$scratch/prefix" -DCMAKE_C_COMPILER="$CC" >/dev/null
cmake --build by-cmake --parallel >/dev/null
for expected in examples/*.out; do
    name=$(basename "$expected" .out)
    # shellcheck disable=SC2046
    "$CC" -O2 "examples/$name.c" $(pkg-config --cflags --libs sley) -o "$name"
    expect "$(cat "$expected")" "./$name"
    expect "$(cat "$expected")" "by-cmake/$name"
done

expect "sley $(pkg-config --modversion sley)" prefix/bin/sley --version
prefix/bin/sley check --print opencl examples/records_kernels.h | grep -q '^// Kernel drift' ||
    fail "the installed command can't read a header"

readelf -d "$library/libsley.so" | grep -q 'soname: \[libsley.so.0\]' || fail "the soname is wrong"
if nm -D --defined-only "$library/libsley.so" | grep -v ' sley_'; then fail "these symbols are exported"; fi
if nm -g --defined-only "$library/libsley.a" | grep ' [A-Z] ' | grep -Ev ' (sley|sly)_'; then
    fail "these symbols could clash with a program's"
fi

rm "$library"/libsley.so*
# shellcheck disable=SC2046
"$CC" -O2 examples/rows.c $(pkg-config --static --cflags --libs sley) -o static
expect "$(cat examples/rows.out)" ./static
