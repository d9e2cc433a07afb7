# Sourced by the scripts here. It moves into a folder whose name has a space.
. "$(dirname "$0")/../scripts/common.sh"

mkdir 'a folder'
cd 'a folder'

# quietly COMMAND...: shows its messages only if it fails.
quietly() {
    "$@" >"$scratch/messages" 2>&1 || fail "$*: $(cat "$scratch/messages")"
}

# works PROGRAM: a build of program/ is right on the CPU, and on the checking device, which reads its kernels' text.
works() (
    hide_opencl # PoCL would take a second for each kernel
    for device in cpu check; do
        expect '33 36' env SLEY_DEVICE=$device "$1"
    done
)

# The rest is for programs of one kernel, k, which sets one double.
sley="$BUILD/tool/sley"

compile() {
    "${CC:-cc}" -I"$SOURCE/include" -I. "$@"
}

# build_program PROGRAM ARGUMENT...
build_program() {
    output=$1
    shift
    quietly compile "$@" -L"$BUILD/src" -Wl,-rpath,"$BUILD/src" -lsley -lm -o "$output"
}

# launcher FUNCTION: the text of a function that runs k, and prints its result or its error.
launcher() {
    cat <<END
#include <stdio.h>
__attribute__((visibility("default"))) int $1(void)
{
    double got = 0;
    sley_array r = sley_wrap(&got, 1);
    const sley_status status = k(r.extent, r);
    status == SLEY_OK ? printf("%g\n", got) : puts(sley_error());
    sley_destroy(&r);
    return status != SLEY_OK;
}
END
}

# kernel EXPRESSION
kernel() {
    echo "SLEY_KERNEL(k, (i), out(double, 1, r)) { sley_at(r, i) = $1; }"
}

# refused TEXT ARGUMENT...: Sley's own compiler refuses the files.
refused() {
    text=$1
    shift
    expect_error "$text" "$sley" check --print cuda -I. "$@"
}
