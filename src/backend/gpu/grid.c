#include "backend/gpu/grid.h"

#include "backend/gpu/tuning.h"
#include "base/util.h"
#include "compile/fused_kernel.h"

#include <string.h>

enum { ONE_SHAPE = 64 };

/* A division shows in the time of a small launch. */
static sley_index blocks_for(sley_index count, unsigned threads)
{
    return count == threads ? 1 : sly_divide_up(count, threads);
}

/* A row of threads that is only a little longer than a block's would leave most of the next block idle. */
static unsigned threads_across(sley_index across, unsigned usual, unsigned most)
{
    enum { MOST_IDLE_SHARE = 8 };
    if (across <= usual)
        return (unsigned)across;
    const sley_index idle = -across & (usual - 1);
    if (idle * MOST_IDLE_SHARE <= across)
        return usual;
    return (unsigned)sly_divide_up(across, sly_divide_up(across, most));
}

/* Blocks are several rows tall, so that a stencil finds the rows above and below in the block's own cache. */
static void shape_boxes(sly_grid *grid, unsigned threads, bool has_one_shape)
{
    const sley_index step = grid->variant.adjacent ? 1 : SLY_WARP, group = step * grid->variant.per_thread;
    const sley_index across = sly_min(((grid->columns + group - 1) >> sly_log2(group)) * step, grid->columns);
    unsigned tall = (unsigned)sly_tuning.block_rows;
    while (tall > 1 && (tall > grid->rows || tall > threads))
        tall /= 2;
    if (has_one_shape)
        grid->threads_x = (unsigned)sly_min(threads, ONE_SHAPE);
    else
        grid->threads_x = threads_across(across, threads / tall, tall > 1 ? 2 * threads / tall : threads);
    SLY_ASSUME(grid->threads_x > 0);
    grid->threads_y = has_one_shape || grid->rows == 1 ? 1 : (unsigned)sly_min(threads / grid->threads_x, grid->rows);
    grid->blocks_x = blocks_for(across, grid->threads_x);
    grid->blocks_y = blocks_for(grid->rows, grid->threads_y);
}

void sly_shape_blocks(sly_grid *grid, const sley_kernel_ *kernel, unsigned threads, bool has_one_shape)
{
    const sly_variant *const variant = &grid->variant;
    if (kernel->tile[0] > 0) {
        grid->threads_x = (unsigned)kernel->tile[2];
        grid->threads_y = (unsigned)(kernel->tile[0] * kernel->tile[1]);
        grid->blocks_x = grid->columns;
        grid->blocks_y = grid->rows;
    } else if (variant->lanes) {
        grid->threads_x = variant->threads;
        grid->threads_y = 1;
        grid->blocks_x =
            sly_divide_up(grid->rows * grid->columns, variant->threads / variant->lanes) * grid->team_blocks +
            variant->scouts;
        grid->blocks_y = 1;
    } else if (sly_fused_pass_of(kernel)) { /* its threads have many registers, which small blocks share out best */
        grid->threads_x = (unsigned)sly_min(threads, sly_tuning.pass_block);
        grid->threads_y = 1;
        grid->blocks_x = sly_divide_up(grid->columns, grid->threads_x);
        grid->blocks_y = grid->rows;
    } else {
        shape_boxes(grid, threads, has_one_shape);
    }
}

size_t sly_pack_size(const sley_kernel_ *kernel, const sly_variant *variant)
{
    size_t size = (size_t)sly_round_up(sly_slot_count(kernel, variant) * (variant->wide ? 8 : 4), 8);
    for (int k = 0; k < kernel->parameter_count; k++)
        size += sly_packed_size(&kernel->parameters[k]);
    return size;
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
        list[SLY_SLOT_KERNEL] = list[SLY_SLOT_EARLY] = 0;
    const int last = launch->kernel->rank - 1;
    for (int place = 0; place < last; place++) {
        const int axis = sly_axis_at(launch->kernel, &grid->variant, place);
        list[count++] = launch->origin[axis];
        list[count++] = launch->size[axis];
    }
    for (int place = 0; grid->variant.has_interior && place <= last; place++) {
        const int axis = sly_axis_at(launch->kernel, &grid->variant, place);
        const sley_index start = place == last ? grid->first : launch->origin[axis];
        list[count++] = grid->interior.begin[axis] - start;
        list[count++] = grid->interior.end[axis] - start;
    }
    if (grid->variant.has_teams)
        list[count++] = grid->team_blocks;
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

void sly_write_pack(char *pack, const sly_argument_slots *slots, const sly_grid *grid, const sly_launch *launch)
{
    const sley_kernel_ *const kernel = launch->kernel;
    size_t size = sly_pack_size(kernel, &grid->variant);
    memset(pack, 0, size);
    memcpy(pack, slots, (size_t)sly_slot_count(kernel, &grid->variant) * (grid->variant.wide ? 8 : 4));
    for (int k = kernel->parameter_count - 1; k >= 0; k--) {
        const void *const value = launch->arguments[k].value;
        const sley_index offset = value ? 0 : sly_pointer_offset(grid, launch, k);
        size -= sly_packed_size(&kernel->parameters[k]);
        memcpy(pack + size, value ? value : &offset, value ? kernel->parameters[k].type.size : sizeof offset);
    }
}
