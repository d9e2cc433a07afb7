# Small and unlimited stacks, threads that can't be started, and caps on memory.
. "$(dirname "$0")/common.sh"

scarce=$BUILD/tests/scarce
export OMP_NUM_THREADS=4 SLEY_DEVICE=cpu

for kib in 48 128 2048; do
    "$scarce" stack $kib || fail "a thread with $kib KiB of stack"
done
"$scarce" fibre || fail "a fibre"
for size in 256 "$(ulimit -H -s)"; do
    (ulimit -s "$size" && "$scarce") || fail "ulimit -s $size"
done
OMP_STACKSIZE=16K "$scarce" || fail "OMP_STACKSIZE=16K"

# No system has room for these stacks.
OMP_STACKSIZE=2000000G "$scarce" || fail "threads that can't be started"

(ulimit -v 200000 && OMP_NUM_THREADS=256 "$scarce") || fail "256 threads under ulimit -v"
for cap in -v -d; do
    (ulimit $cap 524288 && "$scarce" pool) || fail "the pool under ulimit $cap"
done
OMP_PROC_BIND=spread "$scarce" || fail "bound threads"
