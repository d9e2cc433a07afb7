// The entry function of a program's kernel. variant.c defines the macros, and variant.h describes the words.
//
// A thread takes SLEY_PER_THREAD indices of the last axis in each of SLEY_HEIGHT rows. When they are adjacent and the
// views are aligned, the compiler merges the unrolled body's scalar accesses into 16-byte ones. Across rows it keeps
// what a stencil would read again.
struct sley_words {
    enum { first, skip, columns, rows, backwards, block_x, block_y, axes };
    sley_offset at[SLEY_WORD_COUNT];
};

sley_inline sley_count sley_block(const sley_words &words, unsigned index, unsigned count, int base_word)
{
    return (sley_count)(words.at[words.backwards] ? count - 1 - index : index) + (SLEY_WIDE ? words.at[base_word] : 0);
}

extern "C" __global__ void __launch_bounds__(SLEY_MAX_THREADS) SLEY_ENTRY(const sley_words words SLEY_PARAMETERS)
{
    const sley_index first = words.at[words.first];
    const sley_count skip = words.at[words.skip], columns = words.at[words.columns];

#if SLEY_RANK > 1
    const sley_count block_y =
        sley_block(words, blockIdx.z * gridDim.y + blockIdx.y, gridDim.z * gridDim.y, words.block_y);
    sley_count rest = block_y * blockDim.y + threadIdx.y;
    if (rest >= (sley_count)words.at[words.rows])
        return;
    const sley_offset *const axes = words.at + words.axes; // origin and size, in turns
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

    const sley_count block_x = sley_block(words, blockIdx.x, gridDim.x, words.block_x);
    const sley_count thread = block_x * blockDim.x + threadIdx.x;
    const int step = SLEY_ADJACENT ? 1 : 32;
    const sley_count start = thread / step * (step * SLEY_PER_THREAD) + thread % step;

    if (start >= skip && start + (SLEY_PER_THREAD - 1) * step < columns && height == SLEY_HEIGHT) {
#pragma unroll
        for (int down = 0; down < SLEY_HEIGHT; down++)
#pragma unroll
            for (int k = 0; k < SLEY_PER_THREAD; k++)
                sley_body(SLEY_ARGUMENTS(first_row + down, first + ((sley_index)start + k * step)));
    } else if (SLEY_PER_THREAD * SLEY_HEIGHT > 1) {
#pragma unroll 1
        for (sley_count column = start; column < start + SLEY_PER_THREAD * step && column < columns; column += step)
#pragma unroll
            for (int down = 0; down < SLEY_HEIGHT; down++)
                if (column >= skip && down < height)
                    sley_body(SLEY_ARGUMENTS(first_row + down, first + (sley_index)column));
    }
}
