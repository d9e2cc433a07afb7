/* Cuts a launch into grids. */
#include "backend/gpu/compiled.h"
#include "backend/gpu/faults.h"
#include "base/util.h"

enum { MAX_GRID_YZ = 65535 };

/* Rows of blocks spill from y into z. Only a wide launch can need more than one grid. */
static sley_status run_grids(sly_gpu *gpu, sly_grid_launch *work)
{
    const sley_index most_rows = (sley_index)MAX_GRID_YZ * MAX_GRID_YZ, most_columns = gpu->limits.blocks_x;
    const sly_grid *const grid = &work->grid;
    if (grid->blocks_y <= MAX_GRID_YZ && grid->blocks_x <= most_columns) {
        work->blocks[0] = (unsigned)grid->blocks_x;
        work->blocks[1] = (unsigned)grid->blocks_y;
        work->blocks[2] = 1;
        return gpu->run_grid(gpu, work);
    }
    sley_status status = SLEY_OK;
    for (sley_index y = 0; status == SLEY_OK && y < grid->blocks_y; y += most_rows) {
        const sley_index rows = sly_min(grid->blocks_y - y, most_rows), layers = sly_divide_up(rows, MAX_GRID_YZ);
        work->blocks[1] = (unsigned)sly_divide_up(rows, layers);
        work->blocks[2] = (unsigned)layers;
        for (sley_index x = 0; status == SLEY_OK && x < grid->blocks_x; x += most_columns) {
            work->blocks[0] = (unsigned)sly_min(grid->blocks_x - x, most_columns);
            if (grid->variant.wide) {
                work->words.wide[SLY_WORD_BLOCK_X] = x;
                work->words.wide[SLY_WORD_BLOCK_Y] = y;
            }
            status = gpu->run_grid(gpu, work);
        }
    }
    return status;
}

static void set_word(sly_grid_launch *work, int word, sley_index value)
{
    if (work->grid.variant.wide)
        work->words.wide[word] = value;
    else
        work->words.narrow[word] = (int32_t)value;
}

static sley_status make_room_for_partials(sly_gpu *gpu, sley_index bytes)
{
    void *larger;
    const sley_status status = bytes > gpu->partials_size ? gpu->backend->allocate(gpu, bytes, &larger) : SLEY_OK;
    if (bytes <= gpu->partials_size || status != SLEY_OK)
        return status;
    if (gpu->partials)
        gpu->backend->release(gpu, gpu->partials, gpu->partials_size);
    gpu->partials = larger;
    gpu->partials_size = bytes;
    return SLEY_OK;
}

/* As compile/device/reduce.h describes. The lock keeps another thread's launch from coming between the two. */
static sley_status run_reductions(sly_gpu *gpu, sly_grid_launch *work)
{
    const sley_index places = work->grid.blocks_x * work->grid.blocks_y,
                     turns = sly_divide_up(places, SLY_MOST_PARTIALS);
    const unsigned parts = (unsigned)sly_divide_up(places, turns);
    set_word(work, SLY_WORD_BLOCK_X, work->grid.blocks_x);
    set_word(work, SLY_WORD_BLOCK_Y, work->grid.blocks_y);
    set_word(work, SLY_WORD_TURNS, turns);
    work->blocks[0] = parts;
    work->blocks[1] = work->blocks[2] = 1;

    pthread_mutex_lock(&gpu->partials_lock);
    sley_status status = make_room_for_partials(gpu, SLY_MOST_PARTIALS * (sley_index)work->launch->kernel->totals_size);
    work->extras[work->extra_count++] = gpu->partials;
    if (status == SLEY_OK)
        status = gpu->run_grid(gpu, work);
    if (status == SLEY_OK && parts > 1) {
        set_word(work, SLY_WORD_TURNS, 0);
        set_word(work, SLY_WORD_PARTIALS, parts);
        work->blocks[0] = 1;
        status = gpu->run_grid(gpu, work);
    }
    pthread_mutex_unlock(&gpu->partials_lock);
    return status;
}

sley_status sly_gpu_launch(sly_gpu *gpu, const sly_launch *launch)
{
    sly_grid_launch work; /* large, so only what is used gets set */
    const sly_compiled *compiled = NULL;
    work.launch = launch;
    work.function = NULL;
    work.extra_count = 0;
    const sley_status status = sly_prepare_launch(gpu, &work, &compiled);
    if (status != SLEY_OK || !work.function)
        return status;

    /* Launches sweep to and fro, so that each starts with the data that the last one left in the L2 cache. */
    work.grid.backwards = !atomic_load_explicit(&gpu->went_backwards, memory_order_relaxed);
    atomic_store_explicit(&gpu->went_backwards, work.grid.backwards, memory_order_relaxed);
    sly_pack_words(&work.words, &work.grid, launch);
    set_word(&work, SLY_WORD_KERNEL, compiled->number);
    sley_status (*const run)(sly_gpu *, sly_grid_launch *) =
        launch->kernel->totals_size > 0 ? run_reductions : run_grids;
    return sly_reports_faults(&compiled->translation) ? sly_run_reporting(gpu, &work, run) : run(gpu, &work);
}
