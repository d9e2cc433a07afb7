#include "backend/cpu/variants.h"

#include "backend/cpu/cache_blocking.h"
#include "compile/fused_kernel.h"
#include "runtime/launch/kernel.h"

#include <sley/device.h>

/* Generated code starts its gangs at multiples of their lanes. */
enum { RECORD_ALIGNMENT = 64 };

static bool is_view(const sley_parameter_ *parameter)
{
    return parameter->use != SLEY_USE_VALUE_ && parameter->use != SLEY_USE_REDUCTION_;
}

bool sly_may_reorder(const sly_launch *launch)
{
    for (int k = 0; k < launch->kernel->parameter_count; k++)
        if (is_view(&launch->kernel->parameters[k]) && launch->arguments[k].allocated >= SLY_MIB)
            return true;
    return false;
}

/* Each product needs 25 bits, so its sum is 0 only if it was rounded first. */
int sly_fusions_of(const sley_kernel_ *kernel)
{
    static const float operands[] = {4097, 4097, 4097, 4097, 4097, 4097, 16785408, 16785408, 16785408};
#ifdef __x86_64__
    if (kernel->find_fusions && !__builtin_cpu_supports("fma"))
        return 0;
#endif
    return kernel->find_fusions ? kernel->find_fusions(operands) : 0;
}

static int8_t if_short(sley_index number)
{
    return (int8_t)(number >= -SLY_SHORT_AXIS && number <= SLY_SHORT_AXIS ? number : 0);
}

static sly_view_facts facts_of(const sly_argument *view, int rank)
{
    sly_view_facts facts = {0};
    if (rank > 0)
        facts.last_stride = if_short(view->size[rank - 1] <= 1 ? 1 : view->stride[rank - 1]);
    if (rank > 1) {
        facts.last_size = if_short(view->size[rank - 1]);
        facts.row_stride = if_short(view->stride[rank - 2]);
    }
    facts.is_aligned =
        rank == 1 && view->block_stride != 0 && view->position % RECORD_ALIGNMENT == 0 && facts.last_stride == 1;
    return facts;
}

static bool is_small_view(const sly_argument *view, int rank)
{
    bool is = view->span < INT32_MAX - SLY_MIB && view->position >= 0 && view->position < INT32_MAX - view->span;
    for (int axis = 0; axis < rank; axis++)
        is &= view->size[axis] < INT32_MAX && llabs(view->stride[axis]) < INT32_MAX;
    return is;
}

/* Tiled loops set off prefetches that run on into the next thread's columns. That is dear if that thread writes to
 * them, and would have found them in its own cache. */
static sly_loop_tiling tiling_for(const sly_launch *launch)
{
    enum { FEWEST_COLUMNS = 256, MOST_CACHED_MIB = 4 /* for each thread */ };
    sley_index largest = 0;
    if (!launch->state->summary.traits.has_loop || launch->size[launch->kernel->rank - 1] < FEWEST_COLUMNS)
        return SLY_TILE_NONE;
    for (int k = 0; k < launch->kernel->parameter_count; k++)
        if (is_view(&launch->kernel->parameters[k]))
            largest = sly_max(largest, launch->arguments[k].span);
    if (largest < SLY_MIB)
        return SLY_TILE_NONE;
    return largest < MOST_CACHED_MIB * SLY_MIB * sley_cpu_threads() ? SLY_TILE_READERS : SLY_TILE_ALL;
}

static void find_for_kernel(sly_vector_variant *variant, const sley_kernel_ *kernel, const sly_summary *summary)
{
    variant->fusions = (uint8_t)sly_fusions_of(kernel);
    variant->is_small = variant->is_disjoint = true;
    variant->has_interior = !sly_fused_form_of(kernel);
    variant->is_repeatable =
        !(summary->read & summary->written) && !summary->traits.has_atomics && kernel->totals_size == 0;
}

void sly_find_usual_variant(sly_vector_variant *variant, const sley_kernel_ *kernel, const sly_summary *summary)
{
    find_for_kernel(variant, kernel, summary);
    variant->may_reorder = summary->traits.has_parallel_loop;
    variant->may_go_down =
        kernel->rank > 1 && !summary->traits.asserts && kernel->totals_size == 0 && kernel->tile[0] == 0;
    for (int k = 0; k < kernel->parameter_count; k++) {
        variant->views[k].last_stride = (int8_t)(is_view(&kernel->parameters[k]) && kernel->parameters[k].rank > 0);
        variant->views[k].is_aligned = kernel->parameters[k].record != NULL;
    }
}

const char *sly_find_variant(sly_vector_variant *variant, const sly_launch *launch)
{
    const sley_kernel_ *const kernel = launch->kernel;
    find_for_kernel(variant, kernel, &launch->state->summary);
    variant->is_disjoint = !launch->overlap;
    variant->is_repeatable &= variant->is_disjoint;
    variant->may_reorder = launch->state->summary.traits.has_parallel_loop && sly_may_reorder(launch);
    variant->may_go_down = sly_may_go_down(launch);
    variant->tiling = (uint8_t)(variant->is_forced ? SLY_TILE_ALL : tiling_for(launch));
    if (kernel->rank > 1 && kernel->tile[0] == 0)
        variant->columns = (uint8_t)if_short(launch->size[kernel->rank - 1]);
    for (int axis = 0; axis < kernel->rank; axis++)
        variant->is_small &=
            launch->origin[axis] >= 0 && launch->origin[axis] + launch->size[axis] <= SLY_LARGEST_SMALL_INDEX;
    for (int k = 0; k < kernel->parameter_count; k++) {
        const sley_parameter_ *const parameter = &kernel->parameters[k];
        const sly_argument *const view = &launch->arguments[k];
        if (!is_view(parameter))
            continue;
        variant->views[k] = facts_of(view, parameter->rank);
        if (view->block_stride != 0 && !parameter->record) {
            if (view->block_stride > UINT16_MAX)
                return "a view is a field of records in large blocks";
            variant->views[k].width = (uint16_t)(1 << view->width_log);
            variant->views[k].block_stride = (uint16_t)view->block_stride;
        }
        variant->is_small &= is_small_view(view, parameter->rank);
        if (parameter->is_each && view->width_log > 0 && !variant->views[k].is_aligned)
            return "an each() has a stride, or starts within a block of its records";
    }
    return NULL;
}
