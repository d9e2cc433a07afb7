#!/bin/sh
# scaling.sh BUILD: the table in docs/mpi.md. The CPU has a row for 1, 2, 4, 8 and 16 ranks, as far as it has cores.
set -eu
build=${1:-build}
launch="$(dirname "$0")/../../tests/mpi/launch.sh"
export YIELD=0

echo '| Device | Ranks | Cells on each | Sley | Plain C | Ratio | Noise | Which peer |'
echo '|---|---|---|---|---|---|---|---|'
for ranks in 1 2 4 8 16; do
    [ "$ranks" -le "$(nproc)" ] || break
    SLEY_DEVICE=cpu BIND_TO=${BIND_TO:-core:overload-allowed,if-supported} sh "$launch" "$ranks" "$build/bench/mpi/sley-bench-mpi" 512
done
if "$build/tool/sley" info | grep -q '^cuda:0'; then
    for side in 2048 8192; do
        SLEY_DEVICE=cuda sh "$launch" 1 "$build/bench/mpi/sley-bench-mpi" "$side"
    done
fi
