/* Turns a copy into a launch of backend/gpu/device/copy.h, which explains the method. */
#include "backend/gpu/builtin.h"
#include "backend/gpu/device_code.h"
#include "base/util.h"
#include "layout/tiling.h"

enum {
    WIDEST_WORD = 16,
    BANK = 4,
    COALESCED = 128,   /* bytes; stretches this long gain nothing from shared memory */
    THREAD_BYTES = 64, /* in flight for each thread, so that a tile has up to 32 KiB */
    DIRECT_BYTES = 32, /* the same without shared memory, where small tiles keep memory's accesses closer together */
    CUDA_THREADS = 512,
    MOST_STEPS = 32,
    FEWEST_STEPS = 4,  /* for a CPU's OpenCL, which gains nothing from more, and takes long to compile them */
    FEWEST_TILES = 512 /* that keep a GPU busy: a small copy gets smaller ones */
};

typedef struct walk {
    int32_t rank, threads, steps, unused;
    struct {
        int32_t stride;
        uint32_t inverse;
        uint16_t size, held_stride;
    } axes[SLY_MOST_AXES];
    int32_t step[MOST_STEPS];
    uint16_t held_step[MOST_STEPS];
} walk;

typedef struct copy_params {
    int64_t offset[SLY_SIDES];
    int32_t rank, held_stride;
    struct {
        int64_t stride[SLY_SIDES];
        int32_t back[SLY_SIDES];
        uint32_t count, inverse;
    } grid[SLY_MOST_AXES];
    walk walks[SLY_SIDES];
} copy_params;

_Static_assert(sizeof(copy_params) + 2 * sizeof(void *) <= 1024, "OpenCL promises no more room for parameters");

typedef struct form {
    int item_size[SLY_SIDES];
    sley_scalar scalar[SLY_SIDES]; /* SLEY_STRUCT unless it converts */
    int width[SLY_SIDES];          /* the items in one access */
    int per_thread;                /* the most items */
    int held;                      /* the items in shared memory; 0 if they stay in registers */
    int threads;                   /* the most in a block */
} form;

static sley_status write_source(sly_text *source, const sly_gpu *gpu, const void *key)
{
    const form *const wanted = key;
    const bool converts = wanted->scalar[SLY_TO] != wanted->scalar[SLY_FROM];
    sly_text_format(source,
                    "#define SLEY_CONVERTS %d\n#define SLEY_ITEM_SIZE %d\n#define SLEY_TO_WIDTH %d\n"
                    "#define SLEY_FROM_WIDTH %d\n#define SLEY_PER_THREAD %d\n#define SLEY_HELD %d\n"
                    "#define SLEY_THREADS %d\n",
                    converts, wanted->item_size[SLY_TO], wanted->width[SLY_TO], wanted->width[SLY_FROM],
                    wanted->per_thread, wanted->held, wanted->threads);
    sly_add_language(source, gpu->compiler->dialect.language);
    if (converts)
        sly_add_conversion(source, wanted->scalar[SLY_TO], wanted->scalar[SLY_FROM]);
    sly_add_file(source, "copy.h", sly_copy_h);
    return SLEY_OK;
}

/* Bytes and halves go four bytes at a time on a side whose alignment allows it. */
static int access_width(const sly_tiling *tiling, int side)
{
    const sley_index width = BANK / tiling->item_size[side];
    const sly_axis *const first = &tiling->axes[tiling->order[side][0]];
    if (width <= 1 || tiling->rank == 0 || first->stride[side] != 1)
        return 1;
    sley_index misfit = tiling->offset[side] / tiling->item_size[side] | first->size | first->tile;
    for (const sly_axis *axis = tiling->axes; axis < tiling->axes + tiling->rank; axis++)
        misfit |= axis == first ? 0 : axis->stride[side];
    return misfit % width == 0 ? (int)width : 1;
}

/* The tile lies in shared memory in the source's order. The writing threads step along another axis, whose stride is
 * padded to an odd number of banks against bank conflicts. Returns the items that it takes up. */
static sley_index lay_out_tile(sley_index held[SLY_MOST_AXES], const sly_tiling *tiling, const form *kernel)
{
    const sley_index bank = sly_max(BANK / kernel->item_size[SLY_TO] / kernel->width[SLY_TO], 1);
    sley_index size = 1;
    for (int k = 0; k < tiling->rank; k++) {
        const int axis = tiling->order[SLY_FROM][k];
        const bool pads = tiling->axes[axis].tile > 1 && size >= 8 * bank;
        held[axis] = pads ? (sly_divide_up(size, bank) | 1) * bank : size;
        size = held[axis] * tiling->axes[axis].tile;
    }
    return size;
}

/* One axis of a tile, counted in accesses. */
typedef struct tile_axis {
    sley_index size, stride, held;
} tile_axis;

/* Repeats the steps so far along an axis, on which the threads cover `covered` indices at once. */
static void add_steps(walk *way, tile_axis axis, sley_index covered)
{
    const int before = way->steps;
    for (sley_index next = covered; next < axis.size; next += covered) {
        const sley_index start = sly_min(next, axis.size - covered);
        for (int k = 0; k < before; k++, way->steps++) {
            way->step[way->steps] = (int32_t)(way->step[k] + start * axis.stride);
            way->held_step[way->steps] = (uint16_t)(way->held_step[k] + start * axis.held);
        }
    }
}

/* The slowest axes become steps, as far as there is room, and the threads cover the rest. `order` is that of the side
 * whose accesses should be adjacent. */
static void plan_walk(walk *way, const sly_tiling *tiling, const form *kernel, int side, const int *order,
                      const sley_index *held)
{
    tile_axis tile_axes[SLY_MOST_AXES];
    int count = 0;
    for (int k = 0; k < tiling->rank; k++) {
        const sly_axis *const axis = &tiling->axes[order[k]];
        const sley_index width = k == 0 ? kernel->width[side] : 1;
        if (axis->tile > width)
            tile_axes[count++] = (tile_axis){axis->tile / width, axis->stride[side] * width, held[order[k]] * width};
    }
    *way = (walk){.threads = 1, .steps = 1};
    const int most_steps = kernel->per_thread / kernel->width[side];
    for (; count > 0; count--) {
        tile_axis *const slowest = &tile_axes[count - 1];
        const sley_index covered = sly_divide_up(slowest->size, most_steps / way->steps);
        add_steps(way, *slowest, covered);
        slowest->size = covered;
        if (covered > 1)
            break;
    }
    for (way->rank = 0; way->rank < count; way->rank++) {
        const tile_axis *const axis = &tile_axes[way->rank];
        way->axes[way->rank].stride = (int32_t)axis->stride;
        way->axes[way->rank].inverse = (uint32_t)sly_divide_up(1 << 20, axis->size);
        way->axes[way->rank].size = (uint16_t)axis->size;
        way->axes[way->rank].held_stride = (uint16_t)axis->held;
        way->threads *= (int32_t)axis->size;
    }
}

/* Makes the steps unsigned. Returns the lowest as it was. */
static sley_index raise_steps(walk *way)
{
    int32_t lowest = 0;
    for (int k = 0; k < way->steps; k++)
        lowest = way->step[k] < lowest ? way->step[k] : lowest;
    for (int k = 0; k < way->steps; k++)
        way->step[k] -= lowest;
    return lowest;
}

static void add_to_grid(copy_params *params, const sly_axis *axis)
{
    const sley_index count = sly_tiles_along(axis);
    if (count == 1)
        return;
    for (int side = 0; side < SLY_SIDES; side++) {
        params->grid[params->rank].stride[side] = axis->tile * axis->stride[side];
        params->grid[params->rank].back[side] = (int32_t)((count * axis->tile - axis->size) * axis->stride[side]);
    }
    params->grid[params->rank].count = (uint32_t)count;
    params->grid[params->rank++].inverse = sly_inverse_of(count);
}

/* Blocks that run together take tiles that share the sectors at their edges, first in the destination. */
static void plan_grid(copy_params *params, const sly_tiling *tiling)
{
    bool is_added[SLY_MOST_AXES] = {0};
    for (int added = 0; added < tiling->rank; added++) {
        const int side = params->rank == 1 ? SLY_FROM : SLY_TO;
        const int *axis = tiling->order[side];
        while (is_added[*axis])
            axis++;
        is_added[*axis] = true;
        add_to_grid(params, &tiling->axes[*axis]);
    }
}

/* Returns false if a tile of this volume needs too many threads, or too much shared memory. */
static bool try_volume(copy_params *params, form *kernel, sly_tiling *tiling, sley_index volume)
{
    sley_index held[SLY_MOST_AXES] = {0};
    sly_size_tiles(tiling, volume);
    for (int side = 0; side < SLY_SIDES; side++)
        kernel->width[side] = kernel->held && kernel->scalar[side] == SLEY_STRUCT ? access_width(tiling, side) : 1;
    if (kernel->held && lay_out_tile(held, tiling, kernel) > kernel->held)
        return false;
    params->held_stride = (int32_t)held[0];
    for (int side = 0; side < SLY_SIDES; side++)
        plan_walk(&params->walks[side], tiling, kernel, side, tiling->order[kernel->held ? side : SLY_TO], held);
    return params->walks[SLY_TO].threads <= kernel->threads && params->walks[SLY_FROM].threads <= kernel->threads;
}

/* Returns the number of tiles. */
static sley_index plan_copy(copy_params *params, form *kernel, const sly_move *move, const sly_gpu *gpu,
                            sley_index threads)
{
    sly_tiling tiling = sly_start_tiling(move, WIDEST_WORD);
    const sley_index widest = sly_max(tiling.item_size[SLY_TO], tiling.item_size[SLY_FROM]);
    const bool transposes = sly_is_transposed(&tiling, COALESCED);
    const sley_index per_thread = gpu->limits.has_one_shape
                                      ? FEWEST_STEPS
                                      : sly_min((transposes ? THREAD_BYTES : DIRECT_BYTES) / widest, MOST_STEPS);
    const sley_index most = threads * per_thread,
                     count = sly_element_count(&move->loops) * move->run / tiling.item_size[SLY_TO];
    *kernel = (form){.per_thread = (int)per_thread, .threads = (int)threads};
    kernel->held = transposes ? (int)(most + most / 4) : 0;
    for (int side = 0; side < SLY_SIDES; side++) {
        kernel->item_size[side] = (int)tiling.item_size[side];
        kernel->scalar[side] = SLEY_STRUCT;
        if (sly_converts(move))
            kernel->scalar[side] = side == SLY_TO ? move->to_scalar : move->from_scalar;
    }
    for (sley_index tried = sly_min(most, sly_max(count / FEWEST_TILES, most / 4));
         !try_volume(params, kernel, &tiling, tried);)
        tried = tried * 3 / 4;
    for (int side = 0; side < SLY_SIDES; side++)
        params->offset[side] = tiling.offset[side] + raise_steps(&params->walks[side]) * tiling.item_size[side];
    plan_grid(params, &tiling);
    return sly_tile_count(&tiling);
}

static sley_status copy_in_blocks_of(sley_index most_threads, sly_gpu_queue *queue, void *to, const void *from,
                                     const sly_move *move)
{
    sly_gpu *const gpu = queue->gpu;
    copy_params params = {0};
    form kernel;
    const sley_index tiles = plan_copy(&params, &kernel, move, gpu, most_threads);
    const sley_index needed =
        sly_round_up(sly_max(params.walks[SLY_TO].threads, params.walks[SLY_FROM].threads), SLY_WARP);
    const unsigned threads = (unsigned)(gpu->limits.has_one_shape ? most_threads : sly_min(needed, most_threads));
    sly_builtin_launch launch = {.threads = threads, .memory_count = 2, {to, from}, sizeof params};
    const sley_status status = sly_find_builtin(gpu, write_source, &kernel, sizeof kernel, &launch);
    if (status != SLEY_OK)
        return status;
    if (launch.threads < threads)
        return copy_in_blocks_of(launch.threads, queue, to, from, move);
    return sly_run_builtin(queue, &launch, tiles, &params);
}

sley_status sly_gpu_copy(sly_gpu_queue *queue, void *to, const void *from, const sly_move *move)
{
    const bool is_cuda = queue->gpu->compiler->dialect.language == SLY_CUDA;
    return copy_in_blocks_of(is_cuda ? CUDA_THREADS : queue->gpu->limits.threads, queue, to, from, move);
}
