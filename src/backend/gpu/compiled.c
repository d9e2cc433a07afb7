#include "backend/gpu/compiled.h"

#include "backend/gpu/schedule.h"
#include "backend/gpu/tuning.h"
#include "base/util.h"
#include "runtime/launch/kernel.h"

#include <string.h>

typedef struct sly_built {
    sly_variant variant;
    void *function;
    unsigned threads;
    bool is_missing; /* it is in no cache, and there is no compiler */
    const struct sly_built *next;
} sly_built;

static sly_compiled *find_compiled(const sly_gpu *gpu, sly_kernel *state)
{
    sly_compiled *found = atomic_load_explicit(&state->compiled, memory_order_acquire);
    while (found && found->gpu != gpu)
        found = found->next;
    return found;
}

static const sly_built *find_variant(sly_compiled *compiled, const sly_variant *variant)
{
    const sly_built *found = atomic_load_explicit(&compiled->variants, memory_order_acquire);
    while (found && memcmp(&found->variant, variant, sizeof *variant) != 0)
        found = found->next;
    return found;
}

/* Nsight Compute sets this, and shows each line's cost, so it is worth finding the lines of SLEY_CODE. */
static bool is_under_nsight(void)
{
    return sly_variable("NV_COMPUTE_PROFILER_PERFWORKS_DIR");
}

/* Any queue will do, as this waits for it. */
static sley_status upload_tables(sly_gpu *gpu, sly_compiled *compiled)
{
    const sly_text *const tables = &compiled->translation.tables;
    const sly_backend *const backend = gpu->backend;
    if (!backend || tables->size == 0)
        return SLEY_OK;
    sly_gpu_queue *const any = gpu->queues;
    sley_status status = backend->allocate(gpu, (sley_index)tables->size, &compiled->tables);
    if (status != SLEY_OK)
        return status;
    status = backend->commands.write(any, compiled->tables, 0, tables->data, (sley_index)tables->size);
    if (status == SLEY_OK)
        status = backend->finish(any);
    if (status != SLEY_OK)
        backend->release(gpu, compiled->tables, (sley_index)tables->size);
    return status;
}

static sley_status add_compiled(sly_gpu *gpu, const sly_launch *launch)
{
    const int *const tile = launch->kernel->tile, threads = tile[0] * tile[1] * tile[2];
    if ((unsigned)threads > gpu->limits.tile_threads)
        return sly_fail(SLEY_ERROR_UNSUPPORTED, "its tile has %d threads, and this device allows %u", threads,
                        gpu->limits.tile_threads);
    sly_compiled *const compiled = calloc(1, sizeof *compiled);
    if (!compiled)
        return sly_out_of_memory();
    sley_status status =
        sly_translate(&compiled->translation, launch->kernel, &gpu->compiler->dialect, is_under_nsight());
    if (status == SLEY_OK)
        status = upload_tables(gpu, compiled);
    if (status == SLEY_OK) {
        compiled->gpu = gpu;
        compiled->kernel = launch->kernel;
        compiled->state = launch->state;
        sly_lock_mutex(&gpu->lock);
        compiled->number = gpu->kernels ? gpu->kernels->number + 1 : 0;
        compiled->next_of_gpu = gpu->kernels;
        gpu->kernels = compiled;
        sly_unlock_mutex(&gpu->lock);
        compiled->next = launch->state->compiled;
        atomic_store_explicit(&launch->state->compiled, compiled, memory_order_release);
    } else {
        sly_free_translation(&compiled->translation);
        free(compiled);
    }
    return status;
}

static sley_status add_variant(sly_compiled *compiled, const sley_kernel_ *kernel, const sly_variant *variant,
                               bool is_optional)
{
    const sly_gpu *const gpu = compiled->gpu;
    sly_built *const built = calloc(1, sizeof *built);
    if (!built)
        return sly_out_of_memory();
    const sley_status status = sly_build_variant(gpu->compiler, kernel, &compiled->translation, variant,
                                                 gpu->backend ? &built->function : NULL);
    built->is_missing = is_optional && gpu->compiler->is_absent && status == SLEY_ERROR_COMPILE;
    if (status != SLEY_OK && !built->is_missing) {
        free(built);
        return status;
    }
    if (!built->is_missing)
        built->threads = gpu->threads_for ? gpu->threads_for(gpu, built->function) : gpu->limits.threads;
    built->variant = *variant;
    built->next = compiled->variants;
    compiled->fixed_variants += variant->fixed != 0;
    atomic_store_explicit(&compiled->variants, built, memory_order_release);
    return SLEY_OK;
}

/* Leaves `found` NULL if an optional variant can't be had, or is one too many. */
static sley_status get_variant(sly_compiled *compiled, const sly_launch *launch, const sly_variant *variant,
                               bool is_optional, const sly_built **found)
{
    sley_status status = SLEY_OK;
    const sly_built *built = find_variant(compiled, variant);
    if (!built || (built->is_missing && !is_optional)) {
        sly_lock_mutex(&launch->state->lock);
        const bool has_room = !variant->fixed || compiled->fixed_variants < sly_tuning.most_fixed_variants;
        if (has_room && find_variant(compiled, variant) == built)
            status = add_variant(compiled, launch->kernel, variant, is_optional);
        sly_unlock_mutex(&launch->state->lock);
        built = find_variant(compiled, variant);
    }
    *found = built && !built->is_missing ? built : NULL;
    return status;
}

sley_status sly_prepare_launch(sly_gpu *gpu, sly_grid_launch *work, const sly_compiled **found)
{
    sly_kernel *const state = work->launch->state;
    sley_status status = SLEY_OK;
    sly_compiled *compiled = find_compiled(gpu, state);
    if (!compiled) {
        sly_lock_mutex(&state->lock);
        status = find_compiled(gpu, state) ? SLEY_OK : add_compiled(gpu, work->launch);
        sly_unlock_mutex(&state->lock);
        if (!(compiled = find_compiled(gpu, state)))
            return status;
    }
    *found = compiled;
    work->tables = compiled->tables;

    /* A cache that was filled from a small input must serve a large one, on a machine with no compiler. */
    const sly_built *built = NULL;
    for (sly_fit fit = SLY_FIT_STRIDES; !built; fit++) {
        sly_schedule(&work->grid, work->launch, &compiled->translation, &gpu->limits, fit);
        work->grid.variant.is_gated = work->is_gated;
        work->grid.variant.received = work->received;
        status = get_variant(compiled, work->launch, &work->grid.variant, fit < SLY_FIT_OTHER_EDGES, &built);
        if (status != SLEY_OK)
            return status;
    }
    work->function = built->function;
    sly_shape_blocks(&work->grid, work->launch->kernel, built->threads, gpu->limits.has_one_shape);
    return SLEY_OK;
}

bool sly_gpu_has_built(const sly_gpu *gpu, const sly_launch *launch)
{
    const sly_compiled *const compiled = find_compiled(gpu, launch->state);
    return compiled && compiled->variants;
}
