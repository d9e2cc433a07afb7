# Nsight Compute shows kernels by their names, and their code by the program's lines.
. "$(dirname "$0")/common.sh"

command -v ncu >/dev/null || skip "Nsight Compute is not installed"

# shows KERNEL PROGRAM LINE
shows() {
    ncu --kernel-name "$1" --launch-count 1 --section SourceCounters --clock-control none --page source \
        --print-source cuda,sass "$2" 1 >report 2>&1 || { grep -q ERR_NVGPUCTRPERM report &&
        skip "this user may not read the GPU's counters"; } || fail "ncu failed: $(cat report)"
    grep -qF -- "$3" report || fail "ncu does not show '$3' in $1: $(cat report)"
}

shows advance "$BUILD/tests/profiled" "sley_at(places, i) +="
shows sley_scan_kernel "$BUILD/tests/profiled" "sley_scan_kernel"
