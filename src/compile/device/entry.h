// The entry function of a program's kernel. variant.c defines the macros, and variant.h describes the argument slots.
//
// A thread takes SLEY_PER_THREAD indices of the last axis in each of SLEY_HEIGHT rows. When they are adjacent and the
// views are aligned, the compiler merges the unrolled body's scalar accesses into 16-byte ones. Across rows it keeps
// what a stencil would read again. In a tile kernel, the whole block takes one index.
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
    SLEY_ORIGINS
};

sley_inline sley_count sley_swept(const sley_offset *slots, unsigned index, unsigned count)
{
    return slots[SLEY_BACKWARDS] ? count - 1 - index : index;
}

// Each thread keeps its own totals, and its block reduces them and stores them as partial totals. A second launch of
// this entry, with one block, reduces those. SLEY_REDUCTIONS(X) is X(parameter, offset) for each reduction.
enum { sley_held_totals = 128 };
#define SLEY_PARTIALS(k, offset) ((sley_global sley_type_##k *)(partials + SLEY_MOST_PARTIALS * offset))
#define SLEY_DECLARE_HELD(k, offset) sley_type_##k of_##k[sley_held_totals];
#define SLEY_START_TOTAL(k, offset) sley_type_##k total_##k = sley_identity_##k(SLEY_HERE_ALONE);
#define SLEY_REDUCE_PARTIALS(k, offset)                                                                          \
    total_##k = sley_reduce_partials_##k(SLEY_HERE total_##k, SLEY_PARTIALS(k, offset), \
                                         slots[SLEY_PARTIAL_COUNT], me, threads);
#define SLEY_REDUCE_BLOCK(k, offset) \
    total_##k = sley_reduce_block_##k(SLEY_HERE total_##k, held.of_##k, sley_held_totals, me, threads);
#define SLEY_STORE_TOTAL(k, offset)                                  \
    if (sley_blocks_x == 1)                                          \
        *(sley_global sley_type_##k *)sley_argument_##k = total_##k; \
    else                                                             \
        SLEY_PARTIALS(k, offset)[part] = total_##k;

#if SLEY_IS_TILE && defined(__OPENCL_VERSION__) // without this, AMD's compiler allows at most 256 threads
__attribute__((reqd_work_group_size(SLEY_TILE_WIDTH, SLEY_TILE_DEPTH * SLEY_TILE_HEIGHT, 1)))
#endif
sley_entry(SLEY_MAX_THREADS) SLEY_ENTRY(SLEY_KERNEL_PARAMETERS)
{
    sley_context context, *const sley_here = &context;
    SLEY_UNPACK_PARAMETERS
#if SLEY_REPORTS
    context.fault = (sley_global sley_fault *)fault;
    context.kernel_number = slots[SLEY_KERNEL_NUMBER];
#endif
#if SLEY_HAS_TABLES
    context.tables = tables;
#endif
    SLEY_DECLARE_SHARED
    const sley_index first = slots[SLEY_FIRST];
    const sley_count skip = slots[SLEY_SKIP], columns = slots[SLEY_COLUMNS];
    SLEY_DESCRIBE_VIEWS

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
        const sley_count block_x = sley_swept(slots, sley_block_x, sley_blocks_x) + (SLEY_WIDE ? slots[SLEY_BLOCK_X] : 0);
        const sley_count block_y =
            sley_swept(slots, sley_block_z * sley_blocks_y + sley_block_y, sley_blocks_z * sley_blocks_y) +
            (SLEY_WIDE ? slots[SLEY_BLOCK_Y] : 0);
#endif

#if SLEY_RANK > 1
        sley_count rest = SLEY_IS_TILE ? block_y : block_y * sley_threads_y + sley_thread_y;
        if (rest >= (sley_count)slots[SLEY_ROWS])
            continue;
        const sley_offset *const axes = slots + SLEY_ORIGINS; // the origin and the size of each
        const sley_count rows = axes[2 * SLEY_RANK - 3], groups = (rows + SLEY_HEIGHT - 1) / SLEY_HEIGHT;
        const sley_count top = (SLEY_RANK > 2 ? rest % groups : rest) * SLEY_HEIGHT;
        const sley_index first_row = axes[2 * SLEY_RANK - 4] + (sley_offset)top;
        const int height = SLEY_HEIGHT > 1 && rows - top < SLEY_HEIGHT ? rows - top : SLEY_HEIGHT;
        sley_offset outer[SLEY_RANK];
        rest /= groups;
#pragma unroll
        for (int axis = SLEY_RANK - 3; axis >= 0; axis--) {
            const sley_count size = axes[2 * axis + 1];
            outer[axis] = axes[2 * axis] + (sley_offset)(axis > 0 ? rest % size : rest);
            rest /= size;
        }
#else
        const int height = 1;
#endif

#if SLEY_IS_TILE
        sley_body(SLEY_ARGUMENTS(first_row, (sley_index)block_x));
#else
        const sley_count thread = block_x * sley_threads_x + sley_thread_x;
        const int apart = SLEY_ADJACENT ? 1 : 32;
        const sley_count start = thread / apart * (apart * SLEY_PER_THREAD) + thread % apart;

        if (start >= skip && start + (SLEY_PER_THREAD - 1) * apart < columns && height == SLEY_HEIGHT) {
#pragma unroll
            for (int down = 0; down < SLEY_HEIGHT; down++)
#pragma unroll
                for (int k = 0; k < SLEY_PER_THREAD; k++)
                    sley_body(SLEY_ARGUMENTS(first_row + down, first + ((sley_index)start + k * apart)));
        } else if (SLEY_PER_THREAD * SLEY_HEIGHT > 1) {
#pragma unroll 1
            for (sley_count column = start; column < start + SLEY_PER_THREAD * apart && column < columns; column += apart)
#pragma unroll
                for (int down = 0; down < SLEY_HEIGHT; down++)
                    if (column >= skip && down < height)
                        sley_body(SLEY_ARGUMENTS(first_row + down, first + (sley_index)column));
        }
#endif

#if SLEY_REDUCES
    }
    const int me = sley_thread_in_block, threads = sley_threads_in_block;
    SLEY_REDUCTIONS(SLEY_REDUCE_PARTIALS)
    SLEY_REDUCTIONS(SLEY_REDUCE_BLOCK)
    if (me == 0) {
        SLEY_REDUCTIONS(SLEY_STORE_TOTAL)
    }
#else
    } while (0);
#endif
}
