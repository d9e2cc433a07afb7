# Makes the packages, unpacks them outside the checkout, and builds programs against them as users do.
. "$(dirname "$0")/common.sh"

# Told of Ninja, CPack does not start a build of its own.
quietly cpack --config "$BUILD/CPackConfig.cmake" -B "$scratch/packages" -D CPACK_CMAKE_GENERATOR=Ninja
mkdir unpacked
tar -xf "$scratch"/packages/sley-*.tar.gz -C unpacked --strip-components 1
library=$(dirname "$(find "$PWD/unpacked" -name libsley.a)")
export PKG_CONFIG_PATH="$library/pkgconfig"
[ -f unpacked/share/doc/sley/docs/tutorial.md ] || fail "the manual is not installed"
cp -r unpacked/share/doc/sley/examples "$SOURCE/tests/packages/program" .

expect "sley $(pkg-config --modversion sley)" unpacked/bin/sley --version
unpacked/bin/sley check --print opencl examples/records_kernels.h | grep -q '^// Kernel drift' ||
    fail "the installed command can't read a header"
readelf -d "$library/libsley.so" | grep -q 'soname: \[libsley.so.1\]' || fail "the soname is wrong"
if nm -D --defined-only "$library/libsley.so" | grep -Ev ' (_ZGV[a-zN0-9]*_)?sley_'; then fail "these symbols are exported"; fi
if nm -g --defined-only "$library/libsley.a" | grep ' [A-Z] ' | grep -Ev ' (_ZGV[a-zN0-9]*_)?(sley|sly)_'; then
    fail "these symbols could clash with a program's"
fi

# with_flags OPTIONS COMMAND...: adds what pkg-config prints, in which spaces are escaped.
with_flags() {
    # shellcheck disable=SC2086
    flags=$(pkg-config $1 sley)
    shift
    eval "quietly \"\$@\" $flags"
}

devices='cpu check'
for backend in opencl cuda; do
    if has $backend; then devices="$devices $backend"; else echo "left out: $backend, which has no device"; fi
done
for expected in examples/*.out; do
    with_flags '--cflags --libs' "$CC" -O2 "${expected%.out}.c" -o example
    for device in $devices; do
        case $device in check | opencl) size=$SMALL ;; *) size= ;; esac
        expect "$(cat "$expected")" env SLEY_DEVICE="$device" ./example $size
    done
done

# Compiled in one folder and linked in another, so that the linker must be told where the headers are.
case $(uname -m) in x86_64) syntax=-masm=intel ;; *) syntax= ;; esac
for compiler in gcc clang; do
    command -v $compiler >/dev/null || { echo "left out: $compiler, which is not installed" && continue; }
    (cd program && with_flags --cflags $compiler -O2 -flto $syntax -DSLEY_SOURCE_ROOT="\"$PWD\"" -c main.c triple.c)
    with_flags --libs $compiler -O2 -flto $syntax program/main.o program/triple.o -o whole
    works ./whole
done

# The Debian package serves CMake.
prefix=$PWD/unpacked
if command -v dpkg-shlibdeps >/dev/null; then
    package=$(echo "$scratch"/packages/sley_*.deb)
    needs=$(dpkg-deb --field "$package" Depends)
    case $needs in
    *mpi* | *opencl* | *omp*) fail "the package needs too much: $needs" ;;
    *'libc6 (>='*) ;;
    *) fail "the package does not name the C library: $needs" ;;
    esac
    dpkg-deb --extract "$package" root
    prefix=$PWD/root/usr
else
    echo "left out: the Debian package, which needs dpkg-shlibdeps"
fi
quietly cmake -S program -B found -DCMAKE_PREFIX_PATH="$prefix"
quietly cmake --build found
works found/shared
works found/static
if grep -qF "$PWD/program" found/static; then fail "the mapped folder's name is in the program"; fi
if readelf -d found/static | grep libsley; then fail "sley::static is not static"; fi

expect_error "no component 'other'" cmake found -DCOMPONENTS=other
if [ "$prefix" != "$PWD/unpacked" ]; then expect_error "sley-mpi is not installed" cmake found -DCOMPONENTS=mpi; fi
if [ -e "$library/libsley-mpi.so" ]; then
    quietly cmake found -DCOMPONENTS=mpi -Dsley_DIR="$library/cmake/sley"
fi

# As a distribution would, map a folder above the project in CFLAGS. The examples' folder builds alone.
quietly cmake -S examples -B mapped -DCMAKE_PREFIX_PATH="$prefix" -DCMAKE_C_FLAGS="-ffile-prefix-map=\"$PWD\"=."
quietly cmake --build mapped --target records
expect "$(cat examples/records.out)" env SLEY_DEVICE=cpu mapped/records

flags=$(pkg-config --static --cflags --libs sley | sed 's/-lsley /-l:libsley.a /')
eval "quietly \"\$CC\" program/main.c program/triple.c -o static $flags"
rm "$library"/libsley.so*
works ./static
