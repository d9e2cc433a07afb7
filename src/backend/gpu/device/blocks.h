// Copies and fills with blocks of records on one side or both. It follows loops.h.
//
// A tile of records passes through shared memory in plain form, so that both sides' accesses are coalesced: a run of
// plain structs word by word, and blocks lane by lane. A word has the record's alignment.
enum { no_side, plain_run, any_side };

typedef struct sley_blocking {
    long offset, stride, width_log;
} sley_blocking;

typedef struct sley_params {
    sley_loops loops;
    sley_blocking to, from;
    unsigned long scalar;
} sley_params;

#define SLEY_ADD_BYTES(offset, count, size) +(count) * (size)
enum {
    words = SLEY_RECORD_SIZE / SLEY_WORD_SIZE,
    pitch = words | 1, // an odd number of words from one record to the next keeps lanes in different banks
    is_padded = 0 SLEY_LEAVES(SLEY_ADD_BYTES) < SLEY_RECORD_SIZE,
    groups = SLEY_THREADS / SLEY_TILE // of threads, which share a record's scalars
};

sley_inline void sley_move_run(bool store, sley_shared sley_word *tile, sley_global sley_word *__restrict__ run,
                               int records)
{
#pragma unroll 16
    for (int iteration = 0; iteration < (SLEY_TILE * words + SLEY_THREADS - 1) / SLEY_THREADS; iteration++) {
        const unsigned word = iteration * SLEY_THREADS + sley_thread_x;
        sley_shared sley_word *const held = &tile[word / words * pitch + word % words];
        if (word < records * words && store)
            run[word] = *held;
        else if (word < records * words)
            *held = run[word];
    }
}

// A macro, since the scalars' type and number must be known before the loop is unrolled.
#define SLEY_MOVE_LEAVES(start, count, size)                                                                     \
    _Pragma("unroll 16") for (int iteration = 0; iteration < ((count) + groups - 1) / groups; iteration++)       \
    {                                                                                                            \
        const int k = iteration * groups + sley_thread_x / SLEY_TILE, offset = (start) + k * (size);             \
        sley_shared SLEY_BYTES(size) *const held = (sley_shared SLEY_BYTES(size) *)(record + offset);            \
        sley_global SLEY_BYTES(size) *const lanes = (sley_global SLEY_BYTES(size) *)(block + (offset << shift)); \
        if (k < (count) && store)                                                                                \
            lanes[lane] = SLEY_FROM == no_side ? (SLEY_BYTES(size))scalar : *held;                               \
        else if (k < (count))                                                                                    \
            *held = lanes[lane];                                                                                 \
    }

sley_inline void sley_move_lane(bool store, sley_shared char *record, sley_global char *__restrict__ block, int lane,
                                int shift, unsigned long scalar){SLEY_LEAVES(SLEY_MOVE_LEAVES)}

sley_inline void sley_move_side(bool store, int kind, sley_shared sley_word *tile, sley_global char *memory,
                                const sley_params *params)
{
    const sley_loops *const loops = &params->loops;
    const sley_blocking side = store ? params->to : params->from;
    const sley_count first = (sley_count)sley_block_x * SLEY_TILE, left = (sley_count)loops->count - first;
    const int records = left < SLEY_TILE ? left : SLEY_TILE, mine = sley_thread_x % SLEY_TILE;
    const long start = store ? loops->to : loops->from;
    if (kind == plain_run) {
        sley_move_run(store, tile, (sley_global sley_word *)(memory + side.offset) + (start + first) * words, records);
    } else if (kind == any_side && mine < records) {
        const sley_location location = sley_locate(loops, first + mine);
        const long position = start + (store ? location.to : location.from) + location.within;
        sley_move_lane(store, (sley_shared char *)(tile + mine * pitch),
                       memory + side.offset + (position >> side.width_log) * side.stride,
                       position & ((1 << side.width_log) - 1), side.width_log, params->scalar);
    }
}

sley_entry(SLEY_THREADS) sley_blocks_kernel(const sley_params params, sley_global char *to, sley_global char *from)
{
    sley_shared_storage sley_word tile[SLEY_TILE * pitch];
    if (SLEY_TO == plain_run && SLEY_FROM == any_side && is_padded) { // so that no stale bytes leave as padding
        for (int word = sley_thread_x; word < SLEY_TILE * pitch; word += SLEY_THREADS)
            tile[word] = 0;
        sley_barrier();
    }
    sley_move_side(false, SLEY_FROM, tile, from, &params);
    sley_barrier();
    sley_move_side(true, SLEY_TO, tile, to, &params);
}
