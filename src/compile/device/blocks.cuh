// Copies and fills with blocks of records on one side or both. It follows loops.cuh.
//
// A tile of records passes through shared memory in plain form, so that both sides' accesses are coalesced: a run of
// plain structs word by word, and blocks lane by lane. A word has the record's alignment.
enum { no_side, plain_run, any_side };

struct sley_blocking {
    long offset, stride, width_log;
};

struct sley_sides {
    sley_blocking to, from;
    unsigned long constant;
    char unused[SLEY_PATTERN_SIZE - 56];
};

// An odd number of words from one record to the next keeps lanes in different banks.
const int words = SLEY_RECORD_SIZE / SLEY_WORD_SIZE, pitch = words | 1;
#define SLEY_ADD_BYTES(offset, count, size) +(count) * (size)
const bool is_padded = 0 SLEY_LEAVES(SLEY_ADD_BYTES) < SLEY_RECORD_SIZE;
const int groups = SLEY_THREADS / SLEY_TILE; // of threads, which share a record's scalars

template <bool Store>
static __forceinline__ void sley_move_run(sley_word *tile, sley_word *__restrict__ run, int records)
{
#pragma unroll 16
    for (int turn = 0; turn < (SLEY_TILE * words + SLEY_THREADS - 1) / SLEY_THREADS; turn++) {
        const unsigned word = turn * SLEY_THREADS + threadIdx.x;
        sley_word &held = tile[word / words * pitch + word % words];
        if (word < records * words && Store)
            run[word] = held;
        else if (word < records * words)
            held = run[word];
    }
}

template <bool Store, int Offset, int Count, int Size>
static __forceinline__ void sley_move_leaves(char *record, char *__restrict__ block, int lane, int width_log,
                                             unsigned long constant)
{
    typedef typename sley_word_of<Size>::type scalar;
#pragma unroll 16
    for (int turn = 0; turn < (Count + groups - 1) / groups; turn++) {
        const int k = turn * groups + threadIdx.x / SLEY_TILE, offset = Offset + k * Size;
        scalar &held = *(scalar *)(record + offset), &placed = ((scalar *)(block + (offset << width_log)))[lane];
        if (k < Count && Store)
            placed = SLEY_FROM == no_side ? (scalar)constant : held;
        else if (k < Count)
            held = placed;
    }
}

template <bool Store, int Kind>
static __forceinline__ void sley_move_side(sley_word *tile, char *memory, const sley_loops &loops,
                                           const sley_sides &sides)
{
    const sley_blocking &side = Store ? sides.to : sides.from;
    const sley_count first = (sley_count)blockIdx.x * SLEY_TILE, left = (sley_count)loops.count - first;
    const int records = left < SLEY_TILE ? left : SLEY_TILE, mine = threadIdx.x % SLEY_TILE;
    const long start = Store ? loops.to : loops.from;
    if (Kind == plain_run) {
        sley_move_run<Store>(tile, (sley_word *)(memory + side.offset) + (start + first) * words, records);
    } else if (Kind == any_side && mine < records) {
        const sley_place place = sley_locate(loops, first + mine);
        const long position = start + (Store ? place.to : place.from) + place.within;
        char *const block = memory + side.offset + (position >> side.width_log) * side.stride;
        const int lane = position & ((1 << side.width_log) - 1);
#define SLEY_LEAF(offset, count, size)                                                                       \
    sley_move_leaves<Store, offset, count, size>((char *)(tile + mine * pitch), block, lane, side.width_log, \
                                                 sides.constant);
        SLEY_LEAVES(SLEY_LEAF)
    }
}

extern "C" __global__ void __launch_bounds__(SLEY_THREADS)
    sley_move(const sley_loops loops, char *to, char *from, const sley_sides sides)
{
    __shared__ sley_word tile[SLEY_TILE * pitch];
    if (SLEY_TO == plain_run && SLEY_FROM == any_side && is_padded) { // so that no stale bytes leave as padding
        for (int word = threadIdx.x; word < SLEY_TILE * pitch; word += SLEY_THREADS)
            tile[word] = sley_word();
        __syncthreads();
    }
    sley_move_side<false, SLEY_FROM>(tile, from, loops, sides);
    __syncthreads();
    sley_move_side<true, SLEY_TO>(tile, to, loops, sides);
}
