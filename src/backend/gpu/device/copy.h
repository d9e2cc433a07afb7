// Any copy that the driver has no call for. backend/gpu/copy.c defines the macros and fills the params.
//
// A block moves one tile, of any rank (see layout/tiling.h). On each side its threads cover the tile's fastest axes,
// and then all take the same steps along the slowest. So a thread works out one offset for each side, and an item costs
// an addition. Nothing is tested against an edge: a last tile or step is moved back, and copies a few items twice.
#if !SLEY_CONVERTS
typedef SLEY_BYTES(SLEY_ITEM_SIZE) sley_to_item;
typedef sley_to_item sley_from_item;
#define sley_convert(item) (item)
#endif

// Narrow items travel in words of four bytes on a side whose width is more than 1.
#if SLEY_TO_WIDTH > 1
typedef unsigned sley_to_access;
#else
typedef sley_to_item sley_to_access;
#endif
#if SLEY_FROM_WIDTH > 1
typedef unsigned sley_from_access;
#else
typedef sley_from_item sley_from_access;
#endif

enum { to_side, from_side, most_axes = 9, most_steps = 32, bits = 8 * SLEY_ITEM_SIZE };

// Offsets count items. Those that are `held` are in shared memory.
typedef struct sley_walk {
    int rank, threads, steps, unused;
    struct {
        int stride;
        unsigned inverse; // of the size, times 2^20
        unsigned short size, held_stride;
    } axes[most_axes];
    unsigned step[most_steps]; // from the lowest, which params.offset takes in
    unsigned short held_step[most_steps];
} sley_walk;

typedef struct sley_params {
    long offset[2];        // in bytes
    int rank, held_stride; // of the grid, and of the destination's fastest axis
    struct {
        long stride[2];
        int back[2]; // how far the last tile is moved
        unsigned count, inverse;
    } grid[most_axes];
    sley_walk walks[2];
} sley_params;

sley_inline void sley_find_tile(const sley_params *params, long start[2])
{
    unsigned rest = sley_block_x;
    start[to_side] = start[from_side] = 0;
#pragma unroll
    for (int axis = 0; axis < most_axes; axis++) {
        if (axis >= params->rank)
            break;
        const unsigned count = params->grid[axis].count;
        const unsigned later = sley_divide(rest, count, params->grid[axis].inverse);
        const unsigned index = rest - later * count;
#pragma unroll
        for (int side = 0; side < 2; side++)
            start[side] +=
                index * params->grid[axis].stride[side] - (index == count - 1 ? params->grid[axis].back[side] : 0);
        rest = later;
    }
}

sley_inline int sley_find_first_item(const sley_walk *walk, int *held)
{
    unsigned rest = sley_thread_x;
    int offset = *held = 0;
#pragma unroll
    for (int axis = 0; axis < most_axes; axis++) {
        if (axis >= walk->rank)
            break;
        const unsigned later = rest * walk->axes[axis].inverse >> 20;
        const int index = rest - later * walk->axes[axis].size;
        offset += index * walk->axes[axis].stride;
        *held += index * walk->axes[axis].held_stride;
        rest = later;
    }
    return offset;
}

// A test on each access would cost more than the access, which leaving the loop does not.
#define SLEY_EACH_STEP(k, walk, width) \
    _Pragma("unroll") for (int k = 0; k < SLEY_PER_THREAD / (width) && (k == 0 || k < (walk)->steps); k++)

sley_entry(SLEY_THREADS) sley_copy_kernel(const sley_params params, sley_global char *to, sley_global const char *from)
{
#if SLEY_HELD
    sley_shared_storage sley_to_item tile[SLEY_HELD];
#endif
    const sley_walk *const reading = &params.walks[from_side], *const writing = &params.walks[to_side];
    sley_from_access items[SLEY_PER_THREAD / SLEY_FROM_WIDTH];
    long start[2];
    int held;
    sley_find_tile(&params, start);

    if (sley_thread_x < reading->threads) {
        sley_global const sley_from_item *const source =
            (sley_global const sley_from_item *)(from + params.offset[from_side]) + start[from_side] +
            sley_find_first_item(reading, &held);
        SLEY_EACH_STEP(k, reading, SLEY_FROM_WIDTH)
        items[k] = *(sley_global const sley_from_access *)(source + reading->step[k]);
#if SLEY_FROM_WIDTH > 1
        SLEY_EACH_STEP(k, reading, SLEY_FROM_WIDTH)
        {
#pragma unroll
            for (int part = 0; part < SLEY_FROM_WIDTH; part++)
                tile[held + reading->held_step[k] + part] = items[k] >> part * bits;
        }
#elif SLEY_HELD
        SLEY_EACH_STEP(k, reading, 1)
        tile[held + reading->held_step[k]] = sley_convert(items[k]);
#endif
    }
#if SLEY_HELD
    sley_barrier();
#endif
    if (sley_thread_x < writing->threads) {
        sley_global sley_to_item *const target = (sley_global sley_to_item *)(to + params.offset[to_side]) +
                                                 start[to_side] + sley_find_first_item(writing, &held);
        SLEY_EACH_STEP(k, writing, SLEY_TO_WIDTH)
        {
#if SLEY_TO_WIDTH > 1
            unsigned access = 0;
#pragma unroll
            for (int part = 0; part < SLEY_TO_WIDTH; part++)
                access |= (unsigned)tile[held + writing->held_step[k] + part * params.held_stride] << part * bits;
#elif SLEY_HELD
            const sley_to_item access = tile[held + writing->held_step[k]];
#else
            const sley_to_item access = sley_convert(items[k]);
#endif
            *(sley_global sley_to_access *)(target + writing->step[k]) = access;
        }
    }
}
