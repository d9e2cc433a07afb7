# Cross-builds the library and the examples, without OpenCL, and runs them under an emulator.
. "$(dirname "$0")/common.sh"

command -v aarch64-linux-gnu-gcc >/dev/null || skip "aarch64-linux-gnu-gcc is not installed"
command -v qemu-aarch64 >/dev/null || skip "qemu-aarch64 is not installed"
cmake -S "$SOURCE" -B build -DCMAKE_SYSTEM_NAME=Linux -DCMAKE_SYSTEM_PROCESSOR=aarch64 \
    -DCMAKE_C_COMPILER=aarch64-linux-gnu-gcc -DSLEY_WERROR=ON -DSLEY_WITH_OPENCL=OFF -DSLEY_WITH_MPI=OFF \
    -DCMAKE_BUILD_TYPE=None -DCMAKE_C_FLAGS=-Og >/dev/null
cmake --build build --parallel 2 --target sley_command heat $(basename -s .out "$SOURCE"/examples/*.out) >log 2>&1 || fail "$(cat log)"

export QEMU_LD_PREFIX=/usr/aarch64-linux-gnu SLEY_DEVICE=cpu
for expected in "$SOURCE"/examples/*.out; do
    expect "$(cat "$expected")" qemu-aarch64 "build/examples/$(basename "$expected" .out)" $SMALL
done
qemu-aarch64 build/examples/heat --size 40 --steps 3 | grep -q 'portable loops' || fail "heat did not run"
qemu-aarch64 build/tool/sley info | grep -q 'built without the OpenCL headers' || fail "sley info gives no reason"
expect "$(cat "$SOURCE/examples/rows.out")" env SLEY_DEVICE=check qemu-aarch64 build/examples/rows
grep -q 'SLEY_SOURCE(heat_kernels)' build/examples/heat || fail "the kernels' text is not in the program"
