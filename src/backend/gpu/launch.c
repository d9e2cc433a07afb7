/* Finds or builds the variant for a launch, and cuts the launch into grids. */
#include "backend/gpu/faults.h"
#include "base/util.h"
#include "runtime/kernel.h"

#include <string.h>

enum { MAX_GRID_YZ = 65535 };

typedef struct built_variant {
    sly_variant variant;
    void *function;
    unsigned threads;
    const struct built_variant *next;
} built_variant;

/* A kernel on one device. Its list only grows. */
typedef struct sly_compiled {
    const sly_gpu *gpu;
    sly_translation translation;
    const built_variant *_Atomic variants;
    struct sly_compiled *next;
} sly_compiled;

static sly_compiled *find_compiled(const sly_gpu *gpu, sly_kernel *state)
{
    sly_compiled *found = atomic_load_explicit(&state->compiled, memory_order_acquire);
    while (found && found->gpu != gpu)
        found = found->next;
    return found;
}

static const built_variant *find_variant(sly_compiled *compiled, const sly_variant *variant)
{
    const built_variant *found = atomic_load_explicit(&compiled->variants, memory_order_acquire);
    while (found && memcmp(&found->variant, variant, sizeof *variant) != 0)
        found = found->next;
    return found;
}

static sley_status add_compiled(const sly_gpu *gpu, const sly_launch *launch)
{
    sly_compiled *const compiled = calloc(1, sizeof *compiled);
    const sley_status status =
        compiled ? sly_translate(&compiled->translation, launch->kernel, &gpu->compiler->dialect, false)
                 : sly_out_of_memory();
    if (status == SLEY_OK) {
        compiled->gpu = gpu;
        compiled->next = launch->state->compiled;
        atomic_store_explicit(&launch->state->compiled, compiled, memory_order_release);
    } else {
        free(compiled);
    }
    return status;
}

static sley_status add_variant(sly_compiled *compiled, const sley_kernel_ *kernel, const sly_variant *variant)
{
    const sly_gpu *const gpu = compiled->gpu;
    built_variant *const built = calloc(1, sizeof *built);
    const sley_status status = built ? sly_build_variant(gpu->compiler, kernel, &compiled->translation, variant,
                                                         gpu->backend ? &built->function : NULL)
                                     : sly_out_of_memory();
    if (status == SLEY_OK) {
        built->variant = *variant;
        built->threads = gpu->threads_for ? gpu->threads_for(gpu, built->function) : gpu->limits.threads;
        built->next = compiled->variants;
        atomic_store_explicit(&compiled->variants, built, memory_order_release);
    } else {
        free(built);
    }
    return status;
}

static sley_status prepare(const sly_gpu *gpu, sly_grid_launch *work, const sly_translation **translation)
{
    sly_kernel *const state = work->launch->state;
    sley_status status = SLEY_OK;
    sly_compiled *compiled = find_compiled(gpu, state);
    if (!compiled) {
        pthread_mutex_lock(&state->lock);
        status = find_compiled(gpu, state) ? SLEY_OK : add_compiled(gpu, work->launch);
        pthread_mutex_unlock(&state->lock);
        if (!(compiled = find_compiled(gpu, state)))
            return status;
    }
    *translation = &compiled->translation;
    sly_choose_variant(&work->grid, work->launch, &compiled->translation, &gpu->limits);

    const sly_variant *const variant = &work->grid.variant;
    const built_variant *built = find_variant(compiled, variant);
    if (!built) {
        pthread_mutex_lock(&state->lock);
        status = find_variant(compiled, variant) ? SLEY_OK : add_variant(compiled, work->launch->kernel, variant);
        pthread_mutex_unlock(&state->lock);
        if (!(built = find_variant(compiled, variant)))
            return status;
    }
    work->function = built->function;
    sly_shape_blocks(&work->grid, built->threads, gpu->limits.has_one_shape);
    return SLEY_OK;
}

/* Rows of blocks spill from y into z. Only a wide launch can need more than one grid. */
static sley_status run_grids(sly_gpu *gpu, sly_grid_launch *work)
{
    const sley_index most_rows = (sley_index)MAX_GRID_YZ * MAX_GRID_YZ, most_columns = gpu->limits.blocks_x;
    const sly_grid *const grid = &work->grid;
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

sley_status sly_gpu_launch(sly_gpu *gpu, const sly_launch *launch)
{
    sly_grid_launch work; /* large, so only what is used gets set */
    const sly_translation *translation = NULL;
    work.launch = launch;
    work.fault = NULL;
    const sley_status status = prepare(gpu, &work, &translation);
    if (status != SLEY_OK || !gpu->backend)
        return status;

    /* Launches sweep to and fro, so that each starts with the data that the last one left in the L2 cache. */
    work.grid.backwards = !atomic_load_explicit(&gpu->went_backwards, memory_order_relaxed);
    atomic_store_explicit(&gpu->went_backwards, work.grid.backwards, memory_order_relaxed);
    sly_pack_words(&work.words, &work.grid, launch);
    return gpu->compiler->dialect.checks_bounds ? sly_run_checked(gpu, &work, run_grids) : run_grids(gpu, &work);
}

bool sly_gpu_has_built(const sly_gpu *gpu, const sly_launch *launch)
{
    const sly_compiled *const compiled = find_compiled(gpu, launch->state);
    return compiled && compiled->variants;
}
