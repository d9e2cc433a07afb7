#!/bin/sh
# run.sh FOLDER [CTEST_FLAG]...: cross-builds for Windows in FOLDER, and runs the CPU's suites and the examples under Wine.
set -eu
source=$(cd "$(dirname "$0")/../.." && pwd)
mkdir -p "$1"
build=$(cd "$1" && pwd)
shift

# Debian has no cmocka for MinGW-w64, so its source package is fetched, with lists that are kept apart from the system's.
build_cmocka() (
    mkdir -p "$build/cmocka/lists/partial" "$build/cmocka/sources" "$build/cmocka/lib" "$build/cmocka/include"
    cd "$build/cmocka"
    for list in /etc/apt/sources.list /etc/apt/sources.list.d/*.list /etc/apt/sources.list.d/*.sources; do
        [ ! -f "$list" ] || sed 's/^deb /deb-src /; s/^Types: deb$/Types: deb-src/' "$list" >"sources/${list##*/}"
    done
    set -- -qq -o Dir::Etc::SourceList=/dev/null -o Dir::Etc::SourceParts="$PWD/sources" \
        -o Dir::State::Lists="$PWD/lists" -o Dir::Cache="$PWD" -o APT::Sandbox::User="$(id -un)"
    apt-get "$@" update
    apt-get "$@" source --download-only cmocka
    tar xf cmocka_*.orig.tar.xz --strip-components=1
    x86_64-w64-mingw32-gcc-posix -c -O1 -w -D_GNU_SOURCE -DHAVE_INTTYPES_H -DHAVE_MALLOC_H -DHAVE_SIGNAL_H -DHAVE_IO_H \
        -Iinclude src/cmocka.c
    x86_64-w64-mingw32-ar rcs lib/libcmocka.a cmocka.o
    rm -rf lists ./*.bin
)
[ -f "$build/cmocka/lib/libcmocka.a" ] || build_cmocka

# Without __OPTIMIZE__ a kernel has one CPU loop, and builds in a third of the time.
cmake -S "$source" -B "$build" --log-level=WARNING -DCMAKE_TOOLCHAIN_FILE="$source/cmake/mingw.cmake" \
    -DCMAKE_PREFIX_PATH="$build/cmocka" -DSLEY_TESTS=ON -DSLEY_WERROR=ON -DCMAKE_BUILD_TYPE=None \
    -DCMAKE_C_FLAGS='-Og -U__OPTIMIZE__' -DCMAKE_RULE_MESSAGES=OFF
cmake --build "$build" --parallel "${JOBS:-2}"

# One server stays for all the tests, as starting it takes seconds. Nothing is downloaded, and no window opens.
export WINEPREFIX="$build/wine" WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml,winemenubuilder.exe,winedbg.exe=d' DISPLAY=
mkdir -p "$WINEPREFIX"
wineserver --persistent >"$build/wine.log" 2>&1
trap 'wineserver --kill' EXIT
wine wineboot --init >>"$build/wine.log" 2>&1

cd "$build"
status=0
ctest --parallel "${JOBS:-2}" --output-on-failure -R '[.](cpu|check[.]interpreted)' -LE large "$@" || status=$?
echo 'Reasons for skips:'
grep -h '^skipped: ' Testing/Temporary/LastTest.log | sort | uniq -c
exit $status
