/* Cuts a launch into grids. */
#include "backend/gpu/compiled.h"
#include "backend/gpu/faults.h"
#include "backend/gpu/handover.h"
#include "backend/gpu/partials.h"
#include "backend/gpu/schedule.h"
#include "backend/gpu/tuning.h"
#include "base/util.h"

enum { MAX_GRID_YZ = 65535 };

static void set_slot(sly_grid_launch *work, int slot, sley_index value)
{
    if (work->grid.variant.wide)
        work->slots.wide[slot] = value;
    else
        work->slots.narrow[slot] = (int32_t)value;
}

/* Rows of blocks spill from y into z. On CUDA, only a wide launch, or one of teams, can need more than one grid. */
static sley_status run_grids(sly_gpu_queue *queue, sly_grid_launch *work)
{
    const sly_gpu *const gpu = queue->gpu;
    const sly_grid *const grid = &work->grid;
    const sley_index most_rows = (sley_index)MAX_GRID_YZ * MAX_GRID_YZ;
    const sley_index most_columns =
        grid->variant.has_teams ? grid->teams_at_once * grid->team_blocks : gpu->limits.blocks_x;
    if (grid->blocks_y <= MAX_GRID_YZ && grid->blocks_x <= most_columns) {
        work->blocks[0] = (unsigned)grid->blocks_x;
        work->blocks[1] = (unsigned)grid->blocks_y;
        work->blocks[2] = 1;
        return gpu->run_grid(queue, work);
    }
    sley_status status = SLEY_OK;
    for (sley_index y = 0; status == SLEY_OK && y < grid->blocks_y; y += most_rows) {
        const sley_index rows = sly_min(grid->blocks_y - y, most_rows), layers = sly_divide_up(rows, MAX_GRID_YZ);
        work->blocks[1] = (unsigned)sly_divide_up(rows, layers);
        work->blocks[2] = (unsigned)layers;
        for (sley_index x = 0; status == SLEY_OK && x < grid->blocks_x; x += most_columns) {
            work->blocks[0] = (unsigned)sly_min(grid->blocks_x - x, most_columns);
            set_slot(work, SLY_SLOT_BLOCK_X, x);
            set_slot(work, SLY_SLOT_BLOCK_Y, y);
            status = gpu->run_grid(queue, work);
        }
    }
    return status;
}

static bool finishes_totals(const sly_gpu_queue *queue, const sly_grid_launch *work)
{
    return sly_finishes_totals(work->launch->kernel, &queue->gpu->compiler->dialect);
}

static sley_status run_finishing_grid(sly_gpu_queue *queue, sly_grid_launch *work)
{
    const sley_status status = sly_plan_handover(queue, work);
    set_slot(work, SLY_SLOT_PARTIALS, queue->handover.received ? queue->handover.first_word : 0);
    return status == SLEY_OK ? queue->gpu->run_grid(queue, work) : status;
}

/* As compile/device/entry.h describes. Where that takes two launches, the lock keeps another thread's from coming
 * between them. */
static sley_status run_reductions(sly_gpu_queue *queue, sly_grid_launch *work)
{
    const sly_gpu *const gpu = queue->gpu;
    const sley_index virtual_blocks = work->grid.blocks_x * work->grid.blocks_y;
    const sley_index iterations =
        sly_max(sly_divide_up(virtual_blocks, SLY_MOST_PARTIALS),
                sly_min(virtual_blocks / sly_tuning.fewest_partials, sly_tuning.reduction_iterations));
    const unsigned parts = (unsigned)sly_divide_up(virtual_blocks, iterations);
    set_slot(work, SLY_SLOT_BLOCK_X, work->grid.blocks_x);
    set_slot(work, SLY_SLOT_BLOCK_Y, work->grid.blocks_y);
    set_slot(work, SLY_SLOT_ITERATIONS, iterations);
    work->blocks[0] = parts;
    work->blocks[1] = work->blocks[2] = 1;
    if (finishes_totals(queue, work))
        return run_finishing_grid(queue, work);

    sly_lock_mutex(&queue->partials_lock);
    sley_status status =
        sly_find_partials(queue, work->launch->kernel->totals_size, &work->extras[work->extra_count++]);
    if (status == SLEY_OK)
        status = gpu->run_grid(queue, work);
    if (status == SLEY_OK && parts > 1) {
        set_slot(work, SLY_SLOT_ITERATIONS, 0);
        set_slot(work, SLY_SLOT_PARTIALS, parts);
        work->blocks[0] = 1;
        status = gpu->run_grid(queue, work);
    }
    sly_unlock_mutex(&queue->partials_lock);
    return status;
}

static sley_status run_launch(sly_gpu_queue *queue, sly_grid_launch *work)
{
    if (work->tables)
        work->extras[work->extra_count++] = work->tables;
    if (work->grid.variant.has_teams || work->received || finishes_totals(queue, work)) {
        const sley_status status = sly_make_tile_status(queue);
        if (status != SLEY_OK)
            return status;
        work->extras[work->extra_count++] = queue->tile_status;
    }
    return work->launch->kernel->totals_size > 0 ? run_reductions(queue, work) : run_grids(queue, work);
}

static void receive_sums(sly_grid_launch *work, sly_handover *handover)
{
    int slot = sly_first_received_slot(work->launch->kernel, &work->grid.variant);
    set_slot(work, slot++, handover->partials);
    set_slot(work, slot++, handover->threads);
    for (; handover->received; handover->received &= handover->received - 1)
        set_slot(work, slot++, handover->words[__builtin_ctzll(handover->received)]);
}

sley_status sly_gpu_precompile_launch(void *state, const sly_launch *launch)
{
    const sly_compiled *compiled;
    return sly_prepare_launch(state, &(sly_grid_launch){.launch = launch}, &compiled);
}

sley_status sly_gpu_launch(sly_gpu_queue *queue, const sly_launch *launch)
{
    sly_grid_launch work; /* large, so only what is used gets set */
    const sly_compiled *compiled = NULL;
    work.launch = launch;
    work.function = NULL;
    work.received = queue->handover.received;
    work.is_gated = queue->gate != NULL;
    work.extras[0] = queue->gate;
    work.extra_count = work.is_gated;
    const sley_status status = sly_prepare_launch(queue->gpu, &work, &compiled);
    if (status != SLEY_OK || !work.function || queue->only_compiles)
        return status;

    /* Launches run their blocks in alternate directions, so that each starts with the data that the last one left in
     * the L2 cache. */
    work.grid.backwards = !atomic_load_explicit(&queue->went_backwards, memory_order_relaxed);
    atomic_store_explicit(&queue->went_backwards, work.grid.backwards, memory_order_relaxed);
    sly_pack_slots(&work.slots, &work.grid, launch);
    set_slot(&work, SLY_SLOT_KERNEL, compiled->number);
    if (work.received)
        receive_sums(&work, &queue->handover);
    work.traits = &compiled->translation.traits;
    work.starts_early = queue->overlaps_launches && sly_is_brief(launch, work.traits);
    set_slot(&work, SLY_SLOT_EARLY, work.starts_early);
    if (sly_reports_faults(&compiled->translation))
        return sly_run_reporting(queue, &work, run_launch);
    return run_launch(queue, &work);
}
