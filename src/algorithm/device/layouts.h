// What every algorithm's kernel starts with. algorithm/layout.h has the same structs, and program.c defines the macros.
// It follows compile/device/warp.h.

// An entry whose registers leave room for SLEY_BLOCKS blocks on a multiprocessor.
#if SLEY_WARP > 1
#define SLEY_ENTRY_OF_BLOCKS extern "C" __global__ void __launch_bounds__(SLEY_THREADS, SLEY_BLOCKS)
#else
#define SLEY_ENTRY_OF_BLOCKS sley_entry(SLEY_THREADS)
#endif

enum { sley_warps = SLEY_THREADS / SLEY_WARP };

typedef struct sley_map {
    long rank, size[8], stride[8];
    unsigned inverse[8];
} sley_map;

typedef struct sley_layout {
    long offset, block_stride, width_log, position;
    sley_map map;
} sley_layout;

// PoCL puts barriers in a loop that all threads leave together, and then takes seconds to compile it. So there a thread
// leaves once its number is used up.
sley_inline long sley_follow_map(const sley_map *map, sley_count number)
{
    const int last = (int)map->rank - 1;
    long position = 0;
#pragma unroll 1
    for (int axis = 0; axis < last && (SLEY_UNROLLS || number > 0); axis++) {
        const sley_count size = map->size[axis];
        const sley_count later = SLEY_WIDE ? number / size : sley_divide(number, size, map->inverse[axis]);
        position += (long)(number - later * size) * map->stride[axis];
        number = later;
    }
    return position + (long)number * map->stride[last];
}

// Of the scalar at `offset` in an element.
sley_inline long sley_byte_at(const sley_layout *layout, long position, int offset, int size)
{
    const int shift = layout->width_log;
    position += layout->position;
    return layout->offset + (position >> shift) * layout->block_stride + ((long)offset << shift) +
           ((int)position & ((1 << shift) - 1)) * size;
}

sley_inline long sley_byte_of(const sley_layout *layout, sley_count number, int size, bool is_flat)
{
    return is_flat ? layout->offset + (long)number * size
                   : sley_byte_at(layout, sley_follow_map(&layout->map, number), 0, size);
}

// An lvalue.
#define SLEY_ELEMENT(T, memory, layout, number, is_flat) \
    (*(sley_global T *)((memory) + sley_byte_of(&(layout), number, sizeof(T), is_flat)))

// Adjacent elements that go in one access, or in a few of 16 bytes.
#define SLEY_DEFINE_PACK(name, T, width, is_aligned)                                       \
    typedef struct __attribute__((aligned(!(is_aligned)              ? alignof(T)          \
                                          : (width) * sizeof(T) < 16 ? (width) * sizeof(T) \
                                                                     : 16))) {             \
        T at[width];                                                                       \
    } name;

// Positions and offsets are int or long, which the parameters say.
sley_inline long sley_read_position(sley_global const char *memory, const sley_layout *layout, sley_count number,
                                    int size)
{
    sley_global const char *const element = memory + sley_byte_of(layout, number, size, false);
    return size == 4 ? *(sley_global const int *)element : *(sley_global const long *)element;
}

typedef struct sley_index_error {
    int is_claimed, kind;
    long at, value, limit;
} sley_index_error;

sley_inline void sley_note_index_error(sley_global sley_index_error *first, int kind, long at, long value, long limit)
{
    if (sley_claim(&first->is_claimed)) {
        first->kind = kind;
        first->at = at;
        first->value = value;
        first->limit = limit;
    }
}

// Before a call of the program's own code.
#define SLEY_ENTER_PROGRAM sley_context context, *const sley_here = &context;

#define sley_lanes_before ((1U << sley_lane) - 1)

// The tiles in a lead of 9 MiB, if a tile uses that many bytes for each element. With more, lines are evicted from L2
// before their use.
#define SLEY_TILES_AHEAD(bytes) ((9L << 20) / sley_tile / (bytes) + 1)

// Starts the tile that is `ahead` after the one at `first` on its way to L2. A block calls it once its own loads have
// come, as memory would else be idle while blocks wait for each other.
sley_inline void sley_prefetch_tile(sley_global const char *elements, int size, long count, long first, int tile_length,
                                    long ahead)
{
#if __CUDA_ARCH__ >= 900
    first += ahead * tile_length;
    if (threadIdx.x == SLEY_THREADS - 1 && first + tile_length <= count)
        asm volatile(
            "cp.async.bulk.prefetch.L2.global [%0], %1;" ::"l"((unsigned long)(elements + first * size) & ~15UL),
            "r"(tile_length * size & ~15));
#endif
}
