#include "interop/mpi/regions.h"

#include <float.h>
#include <math.h>

enum { AXES = SLEY_MAX_DIMENSIONS, COLUMNS = 4, FARTHEST = 512 /* blocks away, for a ghost */ };

/* Blocks along an axis are numbered on through its periodic images, in both directions. */
typedef struct block_range {
    int first, count;
} block_range;

static bool is_single(const sly_mpi_regions *regions)
{
    return regions->type.scalar == SLEY_FLOAT32;
}

static double side_of(const sly_mpi_regions *regions, int axis)
{
    return regions->box->high[axis] - regions->box->low[axis];
}

static int laps_to(int block, int blocks)
{
    return block >= 0 ? block / blocks : -((blocks - 1 - block) / blocks);
}

static double lower_edge(const sly_mpi_regions *regions, int axis, int block)
{
    const sley_mpi_grid *const grid = regions->grid;
    const int blocks = grid->own.ranks[axis], laps = laps_to(block, blocks);
    if (!regions->box->periodic[axis] && (block <= 0 || block >= blocks))
        return block <= 0 ? -INFINITY : INFINITY;
    const double cells = (double)sly_mpi_block_origin(grid, axis, block - laps * blocks);
    const double side = side_of(regions, axis);
    return regions->box->low[axis] + side * cells / (double)grid->extent.size[axis] + laps * side;
}

/* More than the rounding of an edge, a shift and a distance, so that a ghost in doubt is sent. */
static double widen(const sly_mpi_regions *regions, int axis, double width)
{
    const double largest = fmax(fabs(regions->box->low[axis]), fabs(regions->box->high[axis])) + side_of(regions, axis);
    return width > 0 ? width + 4 * (is_single(regions) ? FLT_EPSILON : DBL_EPSILON) * (largest + width) : 0;
}

static void describe_target(double *target, const sly_mpi_regions *regions, int axis, int block, double width)
{
    const sley_mpi_block *const own = &regions->grid->own;
    const int blocks = own->ranks[axis], steps = block - own->place[axis];
    double key = steps - laps_to(steps, blocks) * blocks;
    for (int later = axis + 1; later < regions->grid->extent.rank; later++)
        key *= own->ranks[later];
    target[SLY_TARGET_LOW] = lower_edge(regions, axis, block) - widen(regions, axis, width);
    target[SLY_TARGET_HIGH] = lower_edge(regions, axis, block + 1) + widen(regions, axis, width);
    target[SLY_TARGET_SHIFT] = -laps_to(block, blocks) * side_of(regions, axis);
    target[SLY_TARGET_KEY] = key;
}

static sley_status make_table(sley_array *targets, const sly_mpi_regions *regions, const block_range *ranges,
                              double width, sly_temporaries *owner)
{
    const int dimensions = regions->grid->extent.rank;
    sley_index longest = 1;
    for (int axis = 0; axis < dimensions; axis++)
        longest = sly_max(longest, ranges[axis].count);
    const sley_index count = AXES * longest * COLUMNS;
    void *const host = calloc((size_t)count, regions->type.size);
    if (!host)
        return sly_mpi_out_of_memory();
    for (sley_index row = 0; row < AXES * longest; row++) {
        const int axis = (int)(row / longest), k = (int)(row % longest);
        double target[COLUMNS] = {axis >= dimensions && k == 0 ? -INFINITY : INFINITY, INFINITY};
        if (axis < dimensions && k < ranges[axis].count)
            describe_target(target, regions, axis, ranges[axis].first + k, width);
        for (int column = 0; column < COLUMNS; column++) {
            if (is_single(regions))
                ((float *)host)[row * COLUMNS + column] = (float)target[column];
            else
                ((double *)host)[row * COLUMNS + column] = target[column];
        }
    }
    *targets = sly_create_temporary(owner, regions->type, sley_dims(AXES, longest, COLUMNS));
    const sley_status status = sley_upload(*targets, (const void *)host, count);
    free(host);
    return status;
}

sley_status sly_mpi_list_blocks(sley_array *targets, const sly_mpi_regions *regions, sly_temporaries *owner)
{
    block_range ranges[AXES] = {0};
    for (int axis = 0; axis < regions->grid->extent.rank; axis++)
        ranges[axis].count = regions->grid->own.ranks[axis];
    return make_table(targets, regions, ranges, 0, owner);
}

sley_status sly_mpi_list_neighbours(sley_array *targets, const sly_mpi_regions *regions, double width,
                                    sly_temporaries *owner)
{
    block_range ranges[AXES] = {0};
    for (int axis = 0; axis < regions->grid->extent.rank; axis++) {
        const int own = regions->grid->own.place[axis], blocks = regions->grid->own.ranks[axis];
        const bool is_periodic = regions->box->periodic[axis];
        const double low = lower_edge(regions, axis, own) - widen(regions, axis, width);
        const double high = lower_edge(regions, axis, own + 1) + widen(regions, axis, width);
        int first = own, end = own + 1;
        while ((is_periodic || first > 0) && own - first <= FARTHEST && lower_edge(regions, axis, first) >= low)
            first--;
        while ((is_periodic || end < blocks) && end - 1 - own <= FARTHEST && lower_edge(regions, axis, end) <= high)
            end++;
        if (own - first > FARTHEST || end - 1 - own > FARTHEST)
            return sly_mpi_fail(SLEY_ERROR_SIZE, "the width is %g, which reaches more than %d regions along axis %d",
                                width, FARTHEST, axis);
        ranges[axis] = (block_range){first, end - first};
    }
    return make_table(targets, regions, ranges, width, owner);
}
