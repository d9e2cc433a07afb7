// The entry function of a program's kernel. variant.c defines the macros, and variant.h describes the argument slots.
// It shares the indices out in one of three ways:
//
// - In a tile kernel, a whole block takes one index.
// - With SLEY_GROUPS, each SLEY_LANES threads take one, and divide its sley_for loops: see groups.h.
// - Otherwise a thread takes a box: SLEY_PER_THREAD indices of the last axis, by SLEY_HEIGHT rows, by SLEY_DEPTH
//   planes. When they are adjacent and the views are aligned, the compiler merges the unrolled body's scalar accesses
//   into 16-byte ones. Across rows and planes it keeps what a stencil would read again.
//
// "The last axis" is the one that the schedule puts across threads. SLEY_ARGUMENTS puts the indices back in order.
// clang-format off
enum {
    SLEY_FIRST,
    SLEY_SKIP,
    SLEY_COLUMNS,
    SLEY_ROWS,
    SLEY_BACKWARDS,
    SLEY_BLOCK_X,
    SLEY_BLOCK_Y,
    SLEY_ITERATIONS,
    SLEY_PARTIAL_COUNT,
    SLEY_KERNEL_NUMBER,
    SLEY_EARLY,
    SLEY_ORIGINS,
    SLEY_BORDERS = SLEY_ORIGINS + 2 * (SLEY_RANK - 1),
    SLEY_TEAM_BLOCKS = SLEY_BORDERS
};

// Whether a row of blocks may be cut into several grids. OpenCL's hold far fewer blocks than CUDA's, and a grid of teams
// has only as many as can run at once.
#ifdef __OPENCL_VERSION__
#define SLEY_HAS_GRIDS 1
#else
#define SLEY_HAS_GRIDS (SLEY_WIDE || SLEY_TEAMS)
#endif

sley_inline sley_count sley_swept(const sley_offset *slots, unsigned index, unsigned count)
{
    return slots[SLEY_BACKWARDS] ? count - 1 - index : index;
}

// The rows of a box, in which the axes but the last are flattened.
typedef struct sley_rows {
    sley_index first[SLEY_RANK];
    int height, depth; // fewer at the launch's end
    bool is_interior;
} sley_rows;

sley_inline int sley_box_size(int axis)
{
    if (axis == SLEY_RANK - 2)
        return SLEY_HEIGHT;
    return axis == SLEY_RANK - 3 ? SLEY_DEPTH : 1;
}

sley_inline sley_rows sley_rows_numbered(const sley_offset *slots, sley_count number)
{
    sley_rows rows;
    rows.height = rows.depth = 1;
    rows.is_interior = true;
#pragma unroll
    for (int axis = SLEY_RANK - 2; axis >= 0; axis--) {
        const int most = sley_box_size(axis);
        const sley_count size = slots[SLEY_ORIGINS + 2 * axis + 1];
        const sley_count boxes = SLEY_WHOLE_ROWS && axis == SLEY_RANK - 2 ? 1 : (size + most - 1) / most;
        const sley_count start = (axis > 0 ? number % boxes : number) * most;
        const int count = most > 1 && size - start < most ? size - start : most;
        number /= boxes;
        rows.first[axis] = most > 1 ? slots[SLEY_ORIGINS + 2 * axis] + (sley_index)start
                                    : slots[SLEY_ORIGINS + 2 * axis] + (sley_offset)start;
        if (axis == SLEY_RANK - 2) {
            rows.height = SLEY_WHOLE_ROWS ? most : count;
            rows.first[axis] = SLEY_WHOLE_ROWS ? 0 : rows.first[axis];
        }
        if (axis == SLEY_RANK - 3)
            rows.depth = count;
        if (SLEY_INTERIOR)
            rows.is_interior &= start >= (sley_count)slots[SLEY_BORDERS + 2 * axis] &&
                                start + most <= (sley_count)slots[SLEY_BORDERS + 2 * axis + 1];
    }
    return rows;
}

// Each thread keeps its own totals, and its block reduces them to partial totals. With SLEY_FINISHES it publishes those
// for the last block to reduce; otherwise it stores them for a second launch of this entry, with one block.
// The next kernel may take the last block's place: see handover.cuh. SLEY_REDUCTIONS(X) is X(parameter, offset) for
// each reduction.
#if SLEY_WARP > 1
enum { sley_held_totals = (SLEY_MAX_THREADS + SLEY_WARP - 1) / SLEY_WARP };
#else
enum { sley_held_totals = 128 };
#endif
#define SLEY_DECLARE_HELD(k, offset) sley_type_##k of_##k[sley_held_totals];
#define SLEY_START_TOTAL(k, offset) sley_type_##k total_##k = sley_identity_##k(SLEY_HERE_ALONE);
#define SLEY_REDUCE_BLOCK(k, offset) \
    total_##k = sley_reduce_block_##k(SLEY_HERE total_##k, held.of_##k, sley_held_totals, me, threads);
#define SLEY_STORE_TOTAL(k, offset) *(sley_global sley_type_##k *)sley_argument_##k = total_##k;

#define SLEY_PARTIALS(k, offset) ((sley_global sley_type_##k *)(partials + SLEY_MOST_PARTIALS * offset))
#define SLEY_STORE_PARTIAL(k, offset) SLEY_PARTIALS(k, offset)[part] = total_##k;
#define SLEY_REDUCE_PARTIALS(k, offset) \
    total_##k = sley_reduce_partials_##k(SLEY_HERE total_##k, SLEY_PARTIALS(k, offset), partial_count, me, threads);

#define SLEY_PUBLISH_PARTIAL(k, offset)              \
    sley_publish_status(published, part, total_##k); \
    published += SLEY_MOST_PARTIALS * sley_words_of<sley_type_##k>::count;
#define SLEY_HAND_OVER_PARTIAL(k, offset)                                                   \
    ((sley_type_##k *)handed)[part / threads * SLEY_HANDED_ROUND + part % threads] = total_##k; \
    handed += SLEY_HANDED_ROUNDS * SLEY_HANDED_ROUND;
#define SLEY_COLLECT_PARTIALS(k, offset)                                                                      \
    total_##k = sley_collect_partials_##k(SLEY_HERE sley_identity_##k(SLEY_HERE_ALONE), published, me, threads); \
    published += SLEY_MOST_PARTIALS * sley_words_of<sley_type_##k>::count;

#ifdef SLEY_PRELOAD
#define SLEY_PRELOAD_BOX                                                        \
    SLEY_DECLARE_PRELOADED(SLEY_HEIGHT * SLEY_PER_THREAD)                       \
    _Pragma("unroll") for (int k = 0; k < SLEY_HEIGHT * SLEY_PER_THREAD; k++) { \
        SLEY_PRELOAD(k, 0, k / SLEY_PER_THREAD, first + ((sley_index)start + k % SLEY_PER_THREAD * apart)) \
    }
#else
#define SLEY_PRELOAD_BOX
#endif

// Runs the index that has this number among all of the launch's.
#define SLEY_RUN_NUMBERED(number, lanes, most_turns)                                                     \
    {                                                                                                    \
        const sley_rows rows = sley_rows_numbered(slots, SLEY_RANK > 1 ? (number) / columns : 0);        \
        sley_form_group(sley_here, lanes, most_turns);                                                   \
        sley_body(SLEY_ARGUMENTS(0, 0, first + (sley_index)(SLEY_RANK > 1 ? (number) % columns : (number)))); \
    }

#ifdef __OPENCL_VERSION__ // without this, AMD's compiler allows at most 256 threads
#if SLEY_IS_TILE
__attribute__((reqd_work_group_size(SLEY_TILE_WIDTH, SLEY_TILE_DEPTH * SLEY_TILE_HEIGHT, 1)))
#elif SLEY_GROUPS
__attribute__((reqd_work_group_size(SLEY_THREADS, 1, 1)))
#endif
#endif
sley_entry(SLEY_MAX_THREADS) SLEY_ENTRY(SLEY_KERNEL_PARAMETERS)
{
    sley_context context, *const sley_here = &context;
    SLEY_UNPACK_PARAMETERS
#if SLEY_GATED
    if (!*gate)
        return;
#endif
#if SLEY_REPORTS
    context.fault = (sley_global sley_fault *)fault;
    context.kernel_number = slots[SLEY_KERNEL_NUMBER];
#endif
#if SLEY_HAS_TABLES
    context.tables = tables;
#endif
    context.is_interior = false;
#if SLEY_CAN_SHARE
    context.blocks = SLEY_TEAMS ? slots[SLEY_TEAM_BLOCKS] : 1;
    context.block = 0;
    context.is_idle = false;
    context.totals_from = 0;
    sley_form_group(sley_here, 1, 0);
#endif
#if SLEY_GROUPS
    sley_shared_storage long exchange[SLEY_EXCHANGE];
    sley_shared_storage unsigned deferred[(SLEY_THREADS + 31) / 32]; // a bit for each thread
    context.exchange = exchange;
#endif
    SLEY_DECLARE_SHARED
    const sley_index first = slots[SLEY_FIRST];
    const sley_count skip = slots[SLEY_SKIP], columns = slots[SLEY_COLUMNS];
    SLEY_DESCRIBE_VIEWS

    // A giant loop would end long after the rest if it started late. So the first blocks are scouts, which follow every
    // index as far as its loop, without effects, and run the giants. The other blocks leave those out. Giants may be
    // neighbours, so each scout looks at short runs of indices.
#if SLEY_SCOUTS
    if (sley_block_x < SLEY_SCOUTS) {
        const int run = 8;
        const sley_count count = columns * (sley_count)slots[SLEY_ROWS];
#define SLEY_NUMBER_OF(thread) (first_number + (thread) / run * (run * SLEY_SCOUTS) + (thread) % run)
        for (sley_count first_number = sley_block_x * run; first_number < count; first_number += SLEY_SCOUTS * SLEY_THREADS) {
            context.is_giant = false;
            context.is_idle = true;
            if (SLEY_NUMBER_OF(sley_thread_x) < count)
                SLEY_RUN_NUMBERED(SLEY_NUMBER_OF(sley_thread_x), 1, SLEY_SCOUTING)
            context.is_idle = false;
            if (!__syncthreads_or(context.is_giant))
                continue;
            const unsigned giants = sley_ballot(context.is_giant);
            if (sley_lane == 0)
                deferred[sley_warp] = giants;
            sley_barrier();
#pragma unroll 1
            for (int warp = 0; warp < SLEY_THREADS / SLEY_WARP; warp++)
                for (unsigned left = deferred[warp]; left; left &= left - 1)
                    SLEY_RUN_NUMBERED(SLEY_NUMBER_OF(warp * SLEY_WARP + sley_trailing_zeros(left)), SLEY_THREADS, 0)
        }
#undef SLEY_NUMBER_OF
        return;
    }
#endif

#if SLEY_REDUCES // a block loops over virtual blocks
    sley_shared_storage union {
        SLEY_REDUCTIONS(SLEY_DECLARE_HELD)
    } held;
    SLEY_REDUCTIONS(SLEY_START_TOTAL)
    const sley_count part = sley_swept(slots, sley_block_x, sley_blocks_x), iterations = slots[SLEY_ITERATIONS];
    const sley_count across = slots[SLEY_BLOCK_X], blocks = across * (sley_count)slots[SLEY_BLOCK_Y];
    const sley_count end = blocks - part * iterations < iterations ? blocks : (part + 1) * iterations;
    for (sley_count block = part * iterations; block < end; block++) {
        const sley_count block_x = SLEY_RANK > 1 ? block % across : block, block_y = block / across;
#else
    do {
        const sley_count block_x = sley_swept(slots, sley_block_x - SLEY_SCOUTS, sley_blocks_x - SLEY_SCOUTS) +
                                   (SLEY_HAS_GRIDS ? slots[SLEY_BLOCK_X] : 0);
        const sley_count block_y =
            sley_swept(slots, sley_block_z * sley_blocks_y + sley_block_y, sley_blocks_z * sley_blocks_y) +
            (SLEY_WIDE ? slots[SLEY_BLOCK_Y] : 0);
#endif

#if SLEY_GROUPS
        const bool alternates = SLEY_INTERLEAVED > 1 && !SLEY_DEFERS;
        const sley_count first_number = block_x / context.blocks * (SLEY_THREADS / SLEY_LANES);
        const sley_count number =
            first_number + (alternates ? sley_thread_x % SLEY_INTERLEAVED : sley_thread_x / SLEY_LANES);
        const sley_count count = columns * (sley_count)slots[SLEY_ROWS];
#if SLEY_TEAMS
        const unsigned team = sley_block_x / context.blocks;
        context.block = block_x % context.blocks;
        context.arrivals = 0;
        context.team_count = (unsigned *)tile_status + 1 + team;
        context.team_totals = (long *)tile_status + SLEY_MOST_TEAM_BLOCKS + 2 * team * context.blocks * SLEY_INTERLEAVED;
#endif
        context.has_deferred = context.is_giant = false;
        context.is_idle = alternates && number >= count;
        const sley_count followed = context.is_idle ? count - 1 : number;
        context.totals_from = alternates ? followed - first_number : 0;
        if (followed < count)
            SLEY_RUN_NUMBERED(followed, SLEY_LANES, SLEY_PATIENCE * SLEY_LANES)
        context.is_idle = false;
#if SLEY_TEAMS
        sley_leave_team(sley_here);
#endif

#if SLEY_DEFERS // the indices that were too long for their groups go to the warp, and those too long for that to the block
        unsigned waiting = sley_ballot(context.has_deferred && !context.is_giant && sley_thread_x % SLEY_LANES == 0);
#if SLEY_WARP > SLEY_LANES && SLEY_INTERLEAVED == 1
        for (unsigned left = waiting; left; left &= left - 1) {
            const int thread = sley_warp * SLEY_WARP + sley_trailing_zeros(left);
            SLEY_RUN_NUMBERED(first_number + thread / SLEY_LANES, SLEY_WARP, SLEY_PATIENCE * SLEY_WARP)
            waiting ^= context.has_deferred ? 0 : left & -left;
        }
#endif
#if SLEY_WARP > 1
        if (sley_lane == 0)
            deferred[sley_warp] = waiting;
#else
        if (sley_thread_x % 32 == 0)
            deferred[sley_thread_x / 32] = 0;
        sley_barrier();
        if (waiting)
            atomic_or(&deferred[sley_thread_x / 32], 1U << sley_thread_x % 32);
#endif
        sley_barrier();
#pragma unroll 1
        for (int word = 0; word < (SLEY_THREADS + 31) / 32; word++) {
#if SLEY_INTERLEAVED > 1 // it takes 32 neighbours at once, with its threads alternating between them
            for (unsigned left = deferred[word]; left; left = 0) {
                const int skipped = sley_trailing_zeros(left); // PoCL 3.1 loses the others' stores if thread 0 is idle
                context.is_idle = !(left >> skipped >> sley_thread_x % 32 & 1);
                context.totals_from = context.is_idle ? 0 : sley_thread_x % 32;
                SLEY_RUN_NUMBERED(first_number + 32 * word + skipped + context.totals_from, SLEY_THREADS / 32, 0)
                context.is_idle = false;
            }
#else
            for (unsigned left = deferred[word]; left; left &= left - 1)
                SLEY_RUN_NUMBERED(first_number + (32 * word + sley_trailing_zeros(left)) / SLEY_LANES, SLEY_THREADS, 0)
#endif
        }
        if (SLEY_REDUCES)
            sley_barrier();
#endif

#else
        const sley_count row = SLEY_IS_TILE ? block_y : block_y * sley_threads_y + sley_thread_y;
        const bool has_row = SLEY_RANK == 1 || row < (sley_count)slots[SLEY_ROWS];
        if (!has_row && !SLEY_RECEIVES)
            continue;
        sley_rows rows = sley_rows_numbered(slots, row);
#if SLEY_IS_TILE
        sley_body(SLEY_ARGUMENTS(0, 0, (sley_index)block_x));
#else
        const sley_count thread = block_x * sley_threads_x + sley_thread_x;
        const int apart = SLEY_ADJACENT ? 1 : 32;
        const sley_count own_start = thread / apart * (apart * SLEY_PER_THREAD) + thread % apart;
        const sley_count left = SLEY_INTERIOR ? slots[SLEY_BORDERS + 2 * SLEY_RANK - 2] : skip;
        const sley_count right = SLEY_INTERIOR ? slots[SLEY_BORDERS + 2 * SLEY_RANK - 1] : columns;
        const bool is_whole = has_row && own_start >= left && own_start + (SLEY_PER_THREAD - 1) * apart < right &&
                              rows.height == SLEY_HEIGHT && rows.depth == SLEY_DEPTH && rows.is_interior;
        sley_count start = own_start;

        // Sums are received at a barrier, so the preloads before it can't be in a branch. A thread whose box is cut
        // preloads the launch's first box.
#if SLEY_RECEIVES && defined(SLEY_PRELOAD)
        if (!is_whole) {
            rows = sley_rows_numbered(slots, 0);
            start = skip;
        }
#endif

        // While the kernel ahead ends, the indices are worked out, and the last slot brings the pointers into the cache.
        sley_await_kernel_ahead(slots[SLEY_EARLY], start ^ (SLEY_RANK > 1 ? rows.first[0] : 0) ^ slots[sizeof pack.slots / sizeof *slots - 1]);
#if SLEY_RECEIVES
        SLEY_REQUEST_SUMS
        SLEY_PRELOAD_BOX
        SLEY_RECEIVE_SUMS
#endif
        if (is_whole) {
            context.is_interior = SLEY_INTERIOR;
#if !SLEY_RECEIVES
            SLEY_PRELOAD_BOX
#endif
#pragma unroll
            for (int plane = 0; plane < SLEY_DEPTH; plane++)
#pragma unroll
                for (int down = 0; down < SLEY_HEIGHT; down++)
#pragma unroll
                    for (int k = 0; k < SLEY_PER_THREAD; k++) {
#ifdef SLEY_PRELOAD
                        SLEY_RESTORE(down * SLEY_PER_THREAD + k, 0, down, first + ((sley_index)start + k * apart))
#endif
                        sley_body(SLEY_ARGUMENTS(plane, down, first + ((sley_index)start + k * apart)));
                    }
            context.is_interior = false;
        } else if (has_row && (SLEY_PER_THREAD * SLEY_HEIGHT * SLEY_DEPTH > 1 || SLEY_INTERIOR)) {
            if (SLEY_RECEIVES) {
                rows = sley_rows_numbered(slots, row);
                start = own_start;
            }
#pragma unroll 1
            for (sley_count column = start; column < start + SLEY_PER_THREAD * apart && column < columns; column += apart)
                SLEY_UNROLL_EDGE
                for (int plane = 0; plane < SLEY_DEPTH; plane++)
                    SLEY_UNROLL_EDGE
                    for (int down = 0; down < SLEY_HEIGHT; down++)
                        if (column >= skip && down < rows.height && plane < rows.depth)
                            sley_body(SLEY_ARGUMENTS(plane, down, first + (sley_index)column));
        }
#endif
#endif

#if SLEY_REDUCES
    }
#if SLEY_CAN_SHARE
    sley_form_group(sley_here, 1, 0);
#endif
    const int me = sley_thread_in_block, threads = sley_threads_in_block;
#if SLEY_FINISHES
    // The block's first thread has had an index, so none goes on before the kernel ahead has ended. The last block goes
    // round twice, and so finds the code in its instruction cache when the others' totals arrive.
    volatile unsigned long *const first_published = (unsigned long *)tile_status + SLEY_TEAM_STATUS_WORDS;
#pragma unroll 1
    for (bool has_all = sley_blocks_x == 1;; has_all = true) {
        SLEY_REDUCTIONS(SLEY_REDUCE_BLOCK)
        if (has_all)
            break;
#if SLEY_HANDS_OVER
        if (slots[SLEY_PARTIAL_COUNT]) {
            long *handed = (long *)tile_status + slots[SLEY_PARTIAL_COUNT];
            if (me == 0) {
                SLEY_REDUCTIONS(SLEY_HAND_OVER_PARTIAL)
            }
            return;
        }
#endif
        volatile unsigned long *published = first_published;
        if (me == 0) {
            SLEY_REDUCTIONS(SLEY_PUBLISH_PARTIAL)
        }
        if (sley_block_x != sley_blocks_x - 1)
            return;
        __syncwarp();
        published = first_published;
        SLEY_REDUCTIONS(SLEY_COLLECT_PARTIALS)
    }
    if (me == 0) {
        SLEY_REDUCTIONS(SLEY_STORE_TOTAL)
    }
#else
    const sley_offset partial_count = slots[SLEY_PARTIAL_COUNT];
    SLEY_REDUCTIONS(SLEY_REDUCE_PARTIALS)
    SLEY_REDUCTIONS(SLEY_REDUCE_BLOCK)
    if (me == 0 && sley_blocks_x == 1) {
        SLEY_REDUCTIONS(SLEY_STORE_TOTAL)
    } else if (me == 0) {
        SLEY_REDUCTIONS(SLEY_STORE_PARTIAL)
    }
#endif
#else
    } while (0);
#endif
}
