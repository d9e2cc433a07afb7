#include "backend/gpu/schedule.h"

#include "backend/gpu/tuning.h"
#include "base/util.h"
#include "compile/fused_kernel.h"

enum { SECTOR = 32 }; /* the bytes that memory moves at a time */

/* Leaves room for the threads that a grid has beyond the launch. */
static const sley_index narrow_limit = INT32_MAX - (1 << 26);

static bool has_wide_indices(const sly_launch *launch, const sly_translation *translation)
{
    const sley_kernel_ *const kernel = launch->kernel;
    bool wide = false;
    if (launch->count > narrow_limit) { /* then the numbers of all rows, or of all indices, may not fit */
        sley_index shortest = launch->count;
        for (int axis = 0; axis < kernel->rank; axis++)
            shortest = sly_min(shortest, launch->size[axis]);
        wide = kernel->totals_size > 0 || translation->group.loops || launch->count / shortest > narrow_limit;
    }
    if (kernel->tile[0] > 0)
        wide |= launch->size[kernel->rank - 1] > narrow_limit / 1024;
    for (int axis = 0; axis < kernel->rank; axis++)
        wide |= llabs(launch->origin[axis]) + launch->size[axis] > narrow_limit;
    return wide;
}

static void describe_views(sly_variant *variant, const sly_launch *launch, bool is_large)
{
    for (int k = 0; k < launch->kernel->parameter_count; k++) {
        const sley_parameter_ *const parameter = &launch->kernel->parameters[k];
        const sly_argument *const view = &launch->arguments[k];
        if (view->value)
            continue;
        const int last = parameter->rank - 1;
        for (int axis = 0; axis <= last; axis++)
            variant->wide |= view->size[axis] > narrow_limit;
        variant->wide |= view->span > narrow_limit * parameter->type.size;
        variant->unit_stride |= (uint64_t)(last >= 0 && (view->stride[last] == 1 || view->size[last] <= 1)) << k;
        variant->blocked |= (uint64_t)(view->block_stride != 0) << k;
        if (is_large && last > 0 && view->size[last] > 1 && view->size[last] <= SLY_MOST_PACKED &&
            view->stride[last] == 1 && view->stride[last - 1] == view->size[last] && !view->block_stride) {
            variant->packed[0] |= (uint64_t)((view->size[last] - 1) & 1) << k;
            variant->packed[1] |= (uint64_t)((view->size[last] - 1) >> 1) << k;
        }
    }
}

static bool has_many_turns(const sly_launch *launch, const sly_translation *translation)
{
    bool has_many = false;
    for (uint32_t left = translation->group.loops; left; left &= left - 1)
        has_many |= sly_turns_of(&translation->patterns, __builtin_ctz(left), launch) >=
                    sly_divide_up(sly_tuning.many_turns, launch->count);
    return has_many;
}

static bool has_planes(const sly_variant *variant, const sly_launch *launch, int parameter)
{
    return launch->kernel->parameters[parameter].rank >= 3 && sly_row_length(variant, parameter) == 1 &&
           (variant->unit_stride & ~variant->blocked) >> parameter & 1;
}

/* Each row that a stencil reads costs a 64-bit sum and two registers, unless its distance is a constant. So the strides
 * of the view that is read most are compiled in, for all views that have them. */
static void fix_strides(sly_variant *variant, const sly_launch *launch, const sly_patterns *patterns)
{
    const sly_access_pattern *most = NULL;
    for (int k = 0; k < patterns->access_count; k++) {
        const sly_access_pattern *const access = &patterns->accesses[k];
        if (has_planes(variant, launch, access->parameter) && (!most || access->reads > most->reads))
            most = access;
    }
    if (!most || most->reads < (float)sly_tuning.fewest_fixed_reads)
        return;
    const sley_index *const wanted =
        launch->arguments[most->parameter].stride + launch->kernel->parameters[most->parameter].rank - 3;
    if (llabs(wanted[0]) > narrow_limit || llabs(wanted[1]) > narrow_limit)
        return;
    variant->plane_stride = (int32_t)wanted[0];
    variant->row_stride = (int32_t)wanted[1];
    for (int k = 0; k < launch->kernel->parameter_count; k++) {
        if (!has_planes(variant, launch, k))
            continue;
        const sley_index *const strides = launch->arguments[k].stride + launch->kernel->parameters[k].rank - 3;
        variant->fixed |= (uint64_t)(strides[0] == wanted[0] && strides[1] == wanted[1]) << k;
    }
}

float sly_access_cost(const sly_access_pattern *access, int variable, const sly_launch *launch)
{
    const sley_index stride = sly_stride_of(access, variable, launch);
    return (float)sly_max(1, sly_min(stride, SECTOR)) / SECTOR;
}

bool sly_is_aligned(const sly_launch *launch, const sly_variant *variant, int parameter, sley_index first, int indices)
{
    const sley_parameter_ *const wanted = &launch->kernel->parameters[parameter];
    const sly_argument *const view = &launch->arguments[parameter];
    const sley_index size = wanted->type.size;
    if (!(variant->unit_stride >> parameter & 1) || view->block_stride || !sly_is_power_of_two(size) ||
        size >= SLY_ACCESS_SIZE)
        return false;
    const int length = sly_row_length(variant, parameter), width = sly_access_width(wanted, indices, length);
    sley_index misfit = (view->offset + (first & (width - 1)) * length * size) & (width * size - 1);
    for (int axis = 0; axis < wanted->rank - 1 - (length > 1); axis++)
        misfit |= view->stride[axis] & (width - 1);
    return width > 1 && misfit == 0;
}

/* A fused pass has laid out its own threads. */
static void align_strips(sly_variant *variant, const sly_launch *launch)
{
    variant->packed[0] = variant->packed[1] = 0;
    for (int k = 0; k < launch->kernel->parameter_count; k++)
        if (!launch->arguments[k].value &&
            sly_is_aligned(launch, variant, k, 0, sly_fused_pass_of(launch->kernel)->width))
            variant->aligned |= (uint64_t)1 << k;
}

void sly_schedule(sly_grid *grid, const sly_launch *launch, const sly_translation *translation,
                  const sly_grid_limits *limits, sly_fit fit)
{
    const sley_kernel_ *const kernel = launch->kernel;
    const int last = kernel->rank - 1;
    const bool is_tile = kernel->tile[0] > 0, is_scheduled = !is_tile && !translation->dialect.checks_bounds;
    const bool may_be_large = is_scheduled && fit < SLY_FIT_ANY_SIZE;
    const bool is_large = may_be_large && launch->count >= sly_tuning.large_launch;
    sly_variant *const variant = &grid->variant;
    *variant = (sly_variant){.unrestricted = launch->overlap ? UINT64_MAX : 0,
                             .wide = has_wide_indices(launch, translation),
                             .thread_axis = (uint8_t)last,
                             .per_thread = 1,
                             .height = 1,
                             .depth = 1};
    describe_views(variant, launch, is_large || (may_be_large && has_many_turns(launch, translation)));
    if (is_tile) /* compilers move a restricted pointer's accesses across barriers */
        variant->unrestricted |= translation->traits.read & translation->traits.written;
    grid->first = launch->origin[last];
    grid->columns = launch->size[last];
    grid->skip = 0;
    grid->rows = grid->team_blocks = 1;
    if (sly_fused_pass_of(kernel))
        align_strips(variant, launch);
    else if (is_scheduled && !(translation->group.loops && sly_schedule_groups(grid, launch, translation, limits)))
        sly_schedule_boxes(grid, launch, &translation->patterns, is_large, fit);
    if (!may_be_large)
        variant->scouts = variant->giant_turns = 0;
    if (fit == SLY_FIT_STRIDES && variant->depth > 1 && !variant->wide && launch->count >= sly_tuning.fixed_launch)
        fix_strides(variant, launch, &translation->patterns);

    for (int place = 0; place < last; place++) {
        const sley_index size = launch->size[sly_axis_at(kernel, variant, place)];
        if (place == last - 1 && variant->height > 1)
            grid->rows *= sly_divide_up(size, variant->height);
        else if (place == last - 2 && variant->depth > 1)
            grid->rows *= sly_divide_up(size, variant->depth);
        else
            grid->rows *= size;
    }
    if (limits->parameters) /* room is kept for a pointer to each parameter, and to the extras */
        variant->indirect =
            sly_pack_size(kernel, variant) + sizeof(void *) * (size_t)(kernel->parameter_count + SLY_MOST_EXTRAS) >
            limits->parameters;
}

/* Blocks that start early go wherever there is room first, and so may be spread unevenly. */
bool sly_is_brief(const sly_launch *launch, const sly_traits *traits)
{
    return launch->kernel->tile[0] == 0 && !traits->has_loop && !traits->has_parallel_loop &&
           launch->count <= sly_tuning.most_brief_indices && traits->operations <= sly_tuning.most_brief_operations;
}
