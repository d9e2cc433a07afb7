#include "backend/gpu/grid.h"

#include "base/util.h"

#include <string.h>

enum {
    ACCESS_SIZE = 16,    /* the widest load or store of one thread */
    STRIPED_INDICES = 4, /* enough loads in flight to fill the memory system without wide ones */
    STRIPED_ROWS = 2,    /* halves a stencil's narrow loads from the rows above and below; wide ones need no help */
    BLOCK_ROWS = 4,
    ONE_SHAPE = 64,
    MOST_LIGHT_OPERATIONS = 300 /* unrolling a longer body costs compile time and registers, and gains nothing */
};

/* Leaves room for the threads that a grid has beyond the launch. */
static const sley_index narrow_limit = INT32_MAX - (1 << 26);

static bool is_written(const sley_parameter_ *parameter)
{
    return parameter->use != SLEY_USE_IN_;
}

static bool has_wide_indices(const sly_launch *launch, sley_index rows)
{
    bool wide = (launch->kernel->totals_size > 0 ? launch->count : rows) > narrow_limit;
    if (launch->kernel->tile[0] > 0)
        wide |= launch->size[launch->kernel->rank - 1] > narrow_limit / 1024;
    for (int axis = 0; axis < launch->kernel->rank; axis++)
        wide |= labs(launch->origin[axis]) + launch->size[axis] > narrow_limit;
    return wide;
}

/* With one index for each thread. */
static sly_variant plain_variant(const sly_launch *launch, sley_index rows)
{
    uint64_t unit_stride = 0, blocked = 0;
    bool wide = has_wide_indices(launch, rows);
    for (int k = 0; k < launch->kernel->parameter_count; k++) {
        const sley_parameter_ *const parameter = &launch->kernel->parameters[k];
        const sly_argument *const view = &launch->arguments[k];
        if (view->value)
            continue;
        const int last = parameter->rank - 1;
        for (int axis = 0; axis <= last; axis++)
            wide |= view->size[axis] > narrow_limit;
        wide |= view->span > narrow_limit * parameter->type.size;
        unit_stride |= (uint64_t)(last >= 0 && (view->stride[last] == 1 || view->size[last] <= 1)) << k;
        blocked |= (uint64_t)(view->block_stride != 0) << k;
    }
    return (sly_variant){.unit_stride = unit_stride,
                         .blocked = blocked,
                         .per_thread = 1,
                         .height = 1,
                         .wide = wide,
                         .overlap = launch->overlap};
}

/* Whether `width` elements from column `first` on are aligned to their total size, in every row. */
static bool is_aligned(const sley_parameter_ *parameter, const sly_argument *view, sley_index first, int width)
{
    const sley_index size = parameter->type.size;
    if (view->block_stride || !sly_is_power_of_two(size) || size * width > ACCESS_SIZE)
        return false;
    sley_index misfit = (view->offset + (first & (width - 1)) * size) & (width * size - 1);
    for (int axis = 0; axis < parameter->rank - 1; axis++)
        misfit |= view->stride[axis] & (width - 1);
    return misfit == 0;
}

/* Views of a lower rank than the launch are more likely tables, or indexed by row, than streamed. */
static int widest_streamed_element(const sly_launch *launch, int *lead)
{
    uint32_t widest = 0;
    int first = -1;
    *lead = -1;
    for (int k = 0; k < launch->kernel->parameter_count; k++) {
        const sley_parameter_ *const parameter = &launch->kernel->parameters[k];
        if (parameter->rank < launch->kernel->rank)
            continue;
        widest = parameter->type.size > widest ? parameter->type.size : widest;
        if (*lead < 0 && is_written(parameter))
            *lead = k;
        first = first < 0 ? k : first;
    }
    *lead = *lead < 0 && launch->kernel->totals_size > 0 ? first : *lead;
    return (int)sly_min(widest, 2 * ACCESS_SIZE);
}

/* Starts the grid where the lead view is aligned. It pays only if every streamed store is then a wide one. */
static bool try_adjacent(sly_grid *grid, const sly_launch *launch, int lead, int width)
{
    const sley_parameter_ *const parameters = launch->kernel->parameters;
    const sley_index lead_size = parameters[lead].type.size;
    if (!sly_is_power_of_two(lead_size))
        return false;
    const sley_index skip = ((launch->arguments[lead].offset >> sly_log2(lead_size)) + grid->first) & (width - 1);
    uint64_t aligned = 0;
    for (int k = 0; k < launch->kernel->parameter_count; k++) {
        if ((grid->variant.unit_stride >> k & 1) &&
            is_aligned(&parameters[k], &launch->arguments[k], grid->first - skip, width))
            aligned |= (uint64_t)1 << k;
        else if (parameters[k].rank >= launch->kernel->rank && is_written(&parameters[k]))
            return false;
    }
    grid->variant.aligned = aligned;
    grid->variant.per_thread = (uint16_t)width;
    grid->variant.adjacent = true;
    grid->skip = skip;
    grid->first -= skip;
    grid->columns += skip;
    return true;
}

/* One element a thread leaves bandwidth unused, but a body that loops has work enough, and needs the threads. Accesses
 * can't merge across a branch or without `restrict`, and left apart they are better coalesced a warp from each other.
 */
static void share_indices(sly_grid *grid, const sly_launch *launch, sly_traits traits)
{
    int lead;
    const int widest = widest_streamed_element(launch, &lead);
    if (traits.has_loop || traits.operations > MOST_LIGHT_OPERATIONS || lead < 0 || widest >= ACCESS_SIZE)
        return;
    const bool can_merge = !traits.has_branch && !launch->overlap && sly_is_power_of_two(widest);
    if (can_merge && try_adjacent(grid, launch, lead, ACCESS_SIZE >> sly_log2(widest)))
        return;
    grid->variant.per_thread = STRIPED_INDICES;
    grid->variant.height = launch->kernel->rank > 1 ? STRIPED_ROWS : 1;
}

/* A division shows in the time of a small launch. */
static sley_index blocks_for(sley_index count, unsigned threads)
{
    return count == threads ? 1 : sly_divide_up(count, threads);
}

/* Blocks are several rows tall, so that a stencil finds the rows above and below in the block's own cache. */
void sly_shape_blocks(sly_grid *grid, const sley_kernel_ *kernel, unsigned threads, bool has_one_shape)
{
    if (kernel->tile[0] > 0) {
        grid->threads_x = (unsigned)kernel->tile[2];
        grid->threads_y = (unsigned)(kernel->tile[0] * kernel->tile[1]);
        grid->blocks_x = grid->columns;
        grid->blocks_y = grid->rows;
        return;
    }
    const sley_index step = grid->variant.adjacent ? 1 : SLY_WARP, group = step * grid->variant.per_thread;
    const sley_index across = sly_min(((grid->columns + group - 1) >> sly_log2(group)) * step, grid->columns);
    unsigned tall = BLOCK_ROWS;
    while (tall > 1 && (tall > grid->rows || tall > threads))
        tall /= 2;
    grid->threads_x = (unsigned)(has_one_shape ? sly_min(threads, ONE_SHAPE) : sly_min(across, threads / tall));
    SLY_ASSUME(grid->threads_x > 0);
    grid->threads_y = has_one_shape || grid->rows == 1 ? 1 : (unsigned)sly_min(threads / grid->threads_x, grid->rows);
    grid->blocks_x = blocks_for(across, grid->threads_x);
    grid->blocks_y = blocks_for(grid->rows, grid->threads_y);
}

size_t sly_pack_size(const sley_kernel_ *kernel, const sly_variant *variant)
{
    size_t size = (size_t)sly_round_up(sly_slot_count(kernel, variant) * (variant->wide ? 8 : 4), 8);
    for (int k = 0; k < kernel->parameter_count; k++)
        size += sly_packed_size(&kernel->parameters[k]);
    return size;
}

void sly_choose_variant(sly_grid *grid, const sly_launch *launch, const sly_translation *translation,
                        const sly_grid_limits *limits)
{
    const int last = launch->kernel->rank - 1;
    *grid = (sly_grid){.first = launch->origin[last], .columns = launch->size[last], .rows = 1};
    for (int axis = 0; axis < last; axis++)
        grid->rows *= launch->size[axis];
    grid->variant = plain_variant(launch, grid->rows);
    if (!translation->dialect.checks_bounds && launch->kernel->tile[0] == 0)
        share_indices(grid, launch, translation->traits);
    if (limits->parameters) /* room is kept for a pointer to each parameter, and to the extras */
        grid->variant.indirect = sly_pack_size(launch->kernel, &grid->variant) +
                                     sizeof(void *) * (size_t)(launch->kernel->parameter_count + 3) >
                                 limits->parameters;
    if (grid->variant.height > 1)
        grid->rows = grid->rows / launch->size[last - 1] * sly_divide_up(launch->size[last - 1], grid->variant.height);
}

void sly_pack_slots(sly_argument_slots *slots, const sly_grid *grid, const sly_launch *launch)
{
    int64_t list[SLY_MAX_SLOTS];
    int count = SLY_FIXED_SLOTS;
    list[SLY_SLOT_FIRST] = grid->first;
    list[SLY_SLOT_SKIP] = grid->skip;
    list[SLY_SLOT_COLUMNS] = grid->columns;
    list[SLY_SLOT_ROWS] = grid->rows;
    list[SLY_SLOT_BACKWARDS] = grid->backwards;
    list[SLY_SLOT_BLOCK_X] = list[SLY_SLOT_BLOCK_Y] = list[SLY_SLOT_ITERATIONS] = list[SLY_SLOT_PARTIALS] =
        list[SLY_SLOT_KERNEL] = 0;
    for (int axis = 0; axis < launch->kernel->rank - 1; axis++) {
        list[count++] = launch->origin[axis];
        list[count++] = launch->size[axis];
    }
    for (int k = 0; k < launch->kernel->parameter_count; k++) {
        const int rank = launch->kernel->parameters[k].rank;
        for (int axis = 0; axis < rank; axis++) {
            list[count + axis] = launch->arguments[k].size[axis];
            list[count + rank + axis] = launch->arguments[k].stride[axis];
        }
        count += 2 * rank;
        if (grid->variant.blocked >> k & 1) {
            list[count++] = launch->arguments[k].position;
            list[count++] = launch->arguments[k].block_stride;
            list[count++] = launch->arguments[k].width_log;
        }
    }
    if (grid->variant.wide)
        memcpy(slots->wide, list, (size_t)count * sizeof *list);
    else
        for (int k = 0; k < count; k++)
            slots->narrow[k] = (int32_t)list[k];
}
