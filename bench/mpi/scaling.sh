#!/bin/sh
# scaling.sh BUILD: prints the table in docs/mpi.md, and writes its rows that have a peer to BUILD/bench-mpi.json. The
# CPU has a row for 1, 4 and 16 ranks, as far as it has cores.
set -eu
build=${1:-build}
rows=$build/bench/mpi/rows
: >"$rows"
export YIELD=0 BIND_TO="${BIND_TO:-core:overload-allowed,if-supported}"

# row DEVICE RANKS SIDE
row() {
    SLEY_DEVICE=$1 sh "$(dirname "$0")/../../tests/mpi/launch.sh" "$2" "$build/bench/mpi/sley-bench-mpi" "$3" >"$rows.last"
    tee -a "$rows" <"$rows.last"
}

echo '| Device | Ranks | Cells on each | Sley | Peer | Ratio | Noise | Which peer |'
echo '|---|---|---|---|---|---|---|---|'
if "$build/tool/sley" info | grep -q '^cuda:0'; then
    row cuda 1 1024
    row cuda 1 8192
fi
row cpu 1 2048
for ranks in 1 4 16; do
    [ "$ranks" -gt "$(nproc)" ] || row cpu "$ranks" 1024
done

awk -F ' *[|] *' '$6 != "" {
    printf "%s\n  {\"group\": \"%s, Euler\", \"row\": \"%s on each of %s\", \"peer_name\": \"%s\", \"unit\": \"Mcells/s\", ",
           count++ ? "," : "[", $2 == "cpu" ? "cpu" : "cuda", $4, $3, $9
    printf "\"sley\": %s, \"peer\": %s, \"ratio\": %s, \"noise\": %.4f, \"target\": %s}", $5, $6, $7, $8 / 100,
           $4 !~ /^1024/ ? 1.2 : $2 == "cpu" ? 0.95 : 0
} END { print "\n]" }' "$rows" >"$build/bench-mpi.json"
