# The limits of docs/limits.md that the host compiler enforces: code at each compiles, and one more is refused by name.
. "$(dirname "$0")/common.sh"

# list COUNT TEXT: the text that many times between commas, with a number in place of each @.
list() {
    seq -s , "$1" | sed "s/[0-9][0-9]*/$(printf %s "$2" | sed 's/@/\&/g')/g"
}

compile() {
    "$CC" -std=c11 -I"$SOURCE/include" -fsyntax-only "$1"
}

kernel() { echo "SLEY_KERNEL($1, (i), $2) {}"; }
tile() { echo "SLEY_TILE_KERNEL($1, (t), ($2), $3) {}"; }

view_rank() { kernel view_rank "in(int, $1, a)"; }
indices() { echo "SLEY_KERNEL(indices, ($(list "$1" i@)), value(int, a)) {}"; }
tile_indices() { echo "SLEY_TILE_KERNEL(tile_indices, ($(list "$1" i@)), ($(list "$1" 1)), value(int, a)) {}"; }
parameters() { kernel parameters "$(list "$1" 'value(int, p@)')"; }
tile_parameters() { tile tile_parameters 1 "$(list "$1" 'value(int, p@)')"; }
threads() { tile threads "$1" 'value(int, a)'; }
shared() { tile shared 1 "shared(char, a, $1)"; }
own() { tile own 1 "own(char, a, $1)"; }
own_in_all() { tile own_in_all 1 "$(list 4 'own(char, a@, 500)'), own(char, b, $1 - 2000)"; }
fields() { echo "SLEY_RECORD(fields, 1, $(list "$1" 'field(int, f@)'))"; }
record_size() { echo "SLEY_RECORD(record_size, 1, field(char, bytes, $1))"; }
imports() { echo "SLEY_IMPORT($(list "$1" NAME@))"; }
reduction() {
    echo "typedef struct { char bytes[$1]; } big; static inline big both(big a, big b) { return a; }"
    kernel reduction 'reduction(big, both, (big){{0}}, total)'
}

echo '#include <sley/sley.h>' | tee start.c >inside.c
while read -r limit most message; do
    "$limit" "$most" >>inside.c
    "$limit" $((most + 1)) | cat start.c - >past.c
    expect_error "$message" compile past.c
done <<END
view_rank 8 a view has rank 0 to 8
indices 8 a kernel has 1 to 8 indices
tile_indices 3 a tile kernel has 1 to 3 indices
parameters 32 a kernel has at most 32 parameters
tile_parameters 31 a tile kernel has at most 31 parameters
threads 1024 a tile has 1 to 1024 threads
shared 49152 a shared array has at most 48 KiB
own 512 own at most 512 bytes
own_in_all 2048 at most 2 KiB in all
fields 32 a record has at most 32 fields
record_size 32768 a record has at most 32 KiB
imports 32 at most 32 names
reduction 128 at most 128 bytes
END
compile inside.c || fail "code at the limits does not compile"
