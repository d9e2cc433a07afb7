// The entry function of a program's kernel. variant.c defines the macros, and variant.h describes the words.
//
// A thread takes SLEY_PER_THREAD indices of the last axis in each of SLEY_HEIGHT rows. When they are adjacent and the
// views are aligned, the compiler merges the unrolled body's scalar accesses into 16-byte ones. Across rows it keeps
// what a stencil would read again.
enum { SLEY_FIRST, SLEY_SKIP, SLEY_COLUMNS, SLEY_ROWS, SLEY_BACKWARDS, SLEY_BLOCK_X, SLEY_BLOCK_Y, SLEY_ORIGINS };

sley_inline sley_count sley_block(const sley_offset *words, unsigned index, unsigned count, int base_word)
{
    return (sley_count)(words[SLEY_BACKWARDS] ? count - 1 - index : index) + (SLEY_WIDE ? words[base_word] : 0);
}

#if SLEY_CHECKED
#define SLEY_FAULT_PARAMETER , sley_global sley_fault *fault
#else
#define SLEY_FAULT_PARAMETER
#endif

sley_entry(SLEY_MAX_THREADS) SLEY_ENTRY(SLEY_KERNEL_PARAMETERS SLEY_FAULT_PARAMETER)
{
    sley_context context, *const sley_here = &context;
#if SLEY_CHECKED
    context.fault = fault;
#endif
    SLEY_COPY_TABLES
    SLEY_UNPACK_PARAMETERS
    const sley_index first = words[SLEY_FIRST];
    const sley_count skip = words[SLEY_SKIP], columns = words[SLEY_COLUMNS];
    SLEY_DESCRIBE_VIEWS

#if SLEY_RANK > 1
    const sley_count block_y =
        sley_block(words, sley_block_z * sley_blocks_y + sley_block_y, sley_blocks_z * sley_blocks_y, SLEY_BLOCK_Y);
    sley_count rest = block_y * sley_threads_y + sley_thread_y;
    if (rest >= (sley_count)words[SLEY_ROWS])
        return;
    const sley_offset *const axes = words + SLEY_ORIGINS; // origin and size, in turns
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

    const sley_count block_x = sley_block(words, sley_block_x, sley_blocks_x, SLEY_BLOCK_X);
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
}
