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
