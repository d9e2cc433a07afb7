/* Locating particles and finding their neighbours, in device code that has defined the type `real`.
 *
 * A search takes the rows of cells, along the last axis, that the cutoff's sphere touches, and of each row only the
 * cells inside the sphere. Those hold one run of the sorted particles, or two where the row wraps. A margin keeps
 * rounding out of that choice, so the distance alone decides who is a neighbour, and it is the same from both ends.
 *
 * The pass that counts keeps its hits as bit masks, so the pass that lists them searches again only for a particle that
 * has more masks than fit. */
#ifndef SLY_PARTICLES_KERNELS_H
#define SLY_PARTICLES_KERNELS_H
#include "particles/launches.h"
#include "particles/periodic.h"
SLEY_SOURCE(particle_kernels)

/* See sly_binned_axis. A `place` is a coordinate counted in cells. */
typedef struct grid_axis {
    real low, high, length;
    real period;        /* infinite if there is none */
    real scale;         /* cells in a unit of length */
    real reach, margin; /* the cutoff and its allowance for rounding, in cells */
    real inverse_reach;
    int32_t cells;
    bool is_periodic, repeats;
} grid_axis;

typedef struct grid {
    grid_axis x, y, z;
    real cutoff_squared;
} grid;

/* A particle that is not finite makes the bounds infinite. */
SLEY_KERNEL(bound_particles, (particle), in(real, 2, coordinates), minimum(real, least_x), minimum(real, least_y),
            minimum(real, least_z), maximum(real, most_x), maximum(real, most_y), maximum(real, most_z),
            minimum(int32_t, first_lost))
{
    const real x = sley_at(coordinates, 0, particle), y = sley_at(coordinates, 1, particle);
    const real z = sley_at(coordinates, 2, particle);
    const bool is_lost = !(isfinite(x) && isfinite(y) && isfinite(z));
    sley_contribute(least_x, x);
    sley_contribute(least_y, y);
    sley_contribute(least_z, z);
    sley_contribute(most_x, is_lost ? (real)INFINITY : x);
    sley_contribute(most_y, y);
    sley_contribute(most_z, z);
    sley_contribute(first_lost, is_lost ? (int32_t)particle : INT32_MAX);
}

sley_inline real place_of(const grid_axis *axis, real coordinate)
{
    const real offset = coordinate - axis->low;
    return (axis->repeats ? modulo(offset, axis->length) : offset) * axis->scale;
}

sley_inline int64_t locate_along(const grid_axis *axis, sley_inout(real, 1) coordinates, sley_index particle)
{
    real coordinate = sley_at(coordinates, particle);
    if (!sley_assert(isfinite(coordinate)))
        return 0;
    if (axis->is_periodic) {
        coordinate = image_inside(coordinate, axis->low, axis->high, axis->length);
        sley_at(coordinates, particle) = coordinate;
    }
    const real place = place_of(axis, coordinate);
    if (place < 1)
        return 0;
    return place < (real)(axis->cells - 1) ? (int32_t)place : axis->cells - 1;
}

/* One of `cells` and `wide_cells` is empty. */
SLEY_KERNEL(locate_particles, (particle), out(int32_t, 1, cells), out(int64_t, 1, wide_cells), out(int32_t, 1, order),
            inout(real, 2, coordinates), value(grid, shape))
{
    const int64_t x = locate_along(&shape.x, sley_row(coordinates, 0), particle);
    const int64_t y = locate_along(&shape.y, sley_row(coordinates, 1), particle);
    const int64_t z = locate_along(&shape.z, sley_row(coordinates, 2), particle);
    const int64_t cell = (x * shape.y.cells + y) * shape.z.cells + z;
    if (sley_size(cells, 0) > 0)
        sley_at(cells, particle) = (int32_t)cell;
    else
        sley_at(wide_cells, particle) = cell;
    sley_at(order, particle) = (int32_t)particle;
}

/* It runs over the padding too. */
SLEY_KERNEL(arrange_particles, (slot), out(real, 2, sorted), inout(int32_t, 1, order), in(real, 2, coordinates))
{
    const int32_t particle = slot < sley_size(coordinates, 1) ? sley_at(order, slot) : 0;
    sley_at(order, slot) = particle;
    sley_unroll
    for (int axis = 0; axis < 3; axis++)
        sley_at(sorted, axis, slot) = sley_at(coordinates, axis, particle);
}

/* Cells along an axis, each once and in rising order: the first `wrapped`, and then those from `begin` to before `end`.
 */
typedef struct window {
    int32_t wrapped, begin, end;
} window;

sley_inline window window_around(const grid_axis *axis, real place, real reach)
{
    const window all = {0, 0, axis->cells};
    const real radius = reach + axis->margin;
    if (radius >= (real)axis->cells)
        return all;
    int32_t begin = (int32_t)REAL(floor)(place - radius), end = (int32_t)(place + radius) + 1;
    if (end - begin >= axis->cells)
        return all;
    if (begin < 0)
        return (window){end, begin + axis->cells, axis->cells};
    if (end > axis->cells)
        return (window){end - axis->cells, begin, axis->cells};
    return (window){0, begin, end};
}

sley_inline int32_t length_of(window cells)
{
    return cells.wrapped + cells.end - cells.begin;
}

sley_inline int32_t cell_of(window cells, int32_t k)
{
    return k < cells.wrapped ? k : cells.begin + k - cells.wrapped;
}

sley_inline real shorter_way(real difference, real period)
{
    const real direct = REAL(fabs)(difference), around = period - direct;
    return around < direct ? around : direct;
}

/* At most the square of the distance to the cell, in cutoffs. */
sley_inline real gap_squared(const grid_axis *axis, real place, int32_t cell)
{
    const real half = (real)0.5F, to_middle = shorter_way((real)cell + half - place, (real)axis->cells);
    const real gap = (to_middle - half - axis->margin) * axis->inverse_reach;
    return gap > 0 ? gap * gap : 0;
}

/* See sly_search. */
SLEY_BUNDLE(search_job, out(int32_t, 1, neighbours), inout(uint64_t, 2, kept), in(real, 2, sorted),
            in(int32_t, 1, order), in(int32_t, 1, cell_start), in(int64_t, 1, wide_cells), value(grid, shape),
            value(bool, is_half))

/* Of the sorted particles, the first that is in this cell or a later one. */
sley_inline int32_t first_in(int64_t cell, sley_bundle(search_job) job)
{
    if (sley_size(job.cell_start, 0) > 0)
        return sley_at(job.cell_start, cell);
    int32_t low = 0, high = (int32_t)sley_size(job.wide_cells, 0);
    while (low < high) {
        const int32_t middle = low + (high - low) / 2;
        if (sley_at(job.wide_cells, middle) < cell)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* A mask has a bit for each of so many sorted particles, which are tested a batch at a time. */
enum { MASK_BITS = 32, BATCH = 16 };

typedef struct point {
    real x, y, z;
} point;

/* One particle's search. */
typedef struct searcher {
    point own;
    int32_t slot, particle; /* its place among the sorted particles, and its number */
    int32_t masks;          /* that have had a neighbour so far */
    int64_t next;           /* where the next neighbour goes */
} searcher;

sley_inline uint32_t test_batch(const searcher *self, sley_index first, sley_bundle(search_job) job)
{
    uint32_t hits = 0, later = 0;
    for (int k = 0; k < BATCH; k++) {
        const real dx = shorter_way(sley_at(job.sorted, 0, first + k) - self->own.x, job.shape.x.period);
        const real dy = shorter_way(sley_at(job.sorted, 1, first + k) - self->own.y, job.shape.y.period);
        const real dz = shorter_way(sley_at(job.sorted, 2, first + k) - self->own.z, job.shape.z.period);
        hits |= (uint32_t)(dx * dx + dy * dy + dz * dz <= job.shape.cutoff_squared) << k;
    }
    if (!job.is_half)
        return hits;
    for (int k = 0; k < BATCH; k++)
        later |= (uint32_t)(sley_at(job.order, first + k) > self->particle) << k;
    return hits & later;
}

sley_inline void list_mask(searcher *self, int32_t first, uint32_t mask, sley_bundle(search_job) job)
{
    for (; mask != 0; mask &= mask - 1)
        sley_at(job.neighbours, self->next++) = sley_at(job.order, first + __builtin_ctz(mask));
}

sley_inline void count_mask(searcher *self, int32_t first, uint32_t mask, sley_bundle(search_job) job)
{
    if (mask == 0)
        return;
    self->next += __builtin_popcount(mask);
    if (++self->masks < sley_size(job.kept, 0))
        sley_at(job.kept, self->masks, self->slot) = (uint64_t)first << MASK_BITS | mask;
}

sley_inline void search_run(searcher *self, int32_t begin, int32_t end, sley_bundle(search_job) job)
{
    for (int32_t first = begin; first < end; first += MASK_BITS) {
        uint32_t mask = 0;
        for (int done = 0; done < MASK_BITS && done < end - first; done += BATCH)
            mask |= test_batch(self, first + done, job) << done;
        if (end - first < MASK_BITS)
            mask &= (1U << (end - first)) - 1;
        if (self->slot >= first && self->slot < first + MASK_BITS)
            mask &= ~(1U << (self->slot - first));
        if (sley_size(job.neighbours, 0) == 0)
            count_mask(self, first, mask, job);
        else
            list_mask(self, first, mask, job);
    }
}

sley_inline void search_cells(searcher *self, sley_bundle(search_job) job)
{
    const grid shape = job.shape;
    const point place = {place_of(&shape.x, self->own.x), place_of(&shape.y, self->own.y),
                         place_of(&shape.z, self->own.z)};
    const window xs = window_around(&shape.x, place.x, shape.x.reach);
    const window ys = window_around(&shape.y, place.y, shape.y.reach);
    for (int32_t a = 0; a < length_of(xs); a++) {
        for (int32_t b = 0; b < length_of(ys); b++) {
            const int32_t x = cell_of(xs, a), y = cell_of(ys, b);
            const real rest = 1 - gap_squared(&shape.x, place.x, x) - gap_squared(&shape.y, place.y, y);
            if (rest < 0)
                continue;
            const window zs = window_around(&shape.z, place.z, REAL(sqrt)(rest) * shape.z.reach);
            const int64_t row = ((int64_t)x * shape.y.cells + y) * shape.z.cells;
            for (int run = zs.wrapped > 0 ? 0 : 1; run < 2; run++) {
                const int32_t begin = run == 0 ? 0 : zs.begin, end = run == 0 ? zs.wrapped : zs.end;
                search_run(self, first_in(row + begin, job), first_in(row + end, job), job);
            }
        }
    }
}

SLEY_KERNEL(find_neighbours, (slot), inout(int64_t, 1, start), bundle(search_job, job))
{
    const point own = {sley_at(job.sorted, 0, slot), sley_at(job.sorted, 1, slot), sley_at(job.sorted, 2, slot)};
    searcher self = {own, (int32_t)slot, sley_at(job.order, slot), 0, 0};
    const bool only_counts = sley_size(job.neighbours, 0) == 0;
    if (self.particle >= sley_size(start, 0))
        return;
    if (!only_counts) {
        const int32_t masks = (int32_t)sley_at(job.kept, 0, slot);
        self.next = sley_at(start, self.particle);
        if (masks < sley_size(job.kept, 0)) {
            for (int32_t k = 1; k <= masks; k++) {
                const uint64_t entry = sley_at(job.kept, k, slot);
                list_mask(&self, (int32_t)(entry >> MASK_BITS), (uint32_t)entry, job);
            }
            return;
        }
    }
    search_cells(&self, job);
    if (only_counts) {
        sley_at(start, self.particle) = self.next;
        sley_at(job.kept, 0, slot) = (uint64_t)self.masks;
    }
}

#endif
