# Builds a program against an installed libsley-mpi: by pkg-config, as C and as C++17, and by find_package.
. "$(dirname "$0")/../scripts/common.sh"
here=$SOURCE/tests/mpi

cmake --install "$BUILD" --prefix "$scratch/prefix" >/dev/null
PKG_CONFIG_PATH=$(dirname "$(find "$scratch/prefix" -name sley-mpi.pc)")
export PKG_CONFIG_PATH
flags=$(pkg-config --cflags --libs sley-mpi)

# shellcheck disable=SC2086
"$CC" "$here/program/main.c" $flags -o as-c
# shellcheck disable=SC2086
"${CXX:-c++}" -std=c++17 -DOMPI_SKIP_MPICXX -x c++ "$here/program/main.c" -x none $flags -o as-c++
cmake -S "$here/program" -B by-cmake -DCMAKE_PREFIX_PATH="$scratch/prefix" -DCMAKE_C_COMPILER="$CC" >/dev/null
cmake --build by-cmake >/dev/null

sh "$here/launch.sh" 1 true || exit
for program in ./as-c ./as-c++ by-cmake/mpi by-cmake/mpi_static; do
    expect 2 sh "$here/launch.sh" 2 "$program"
done
