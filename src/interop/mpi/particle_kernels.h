/* Where particles and their images belong, in device code that has defined the type `real`. The tables of targets are
 * those of regions.h. An axis that the particles lack repeats their first, and has one target, which takes all. */
#ifndef SLY_MPI_PARTICLE_KERNELS_H
#define SLY_MPI_PARTICLE_KERNELS_H
#include "interop/mpi/particle_launches.h"
#include "particles/periodic.h"
SLEY_SOURCE(mpi_particle_kernels)
SLEY_IMPORT(SLY_TARGET_LOW, SLY_TARGET_HIGH, SLY_TARGET_SHIFT, SLY_TARGET_KEY)

typedef struct side {
    real low, high, period; /* the last is 0 if it is not periodic */
} side;

typedef struct sides {
    side along[3];
} sides;

/* How many targets have their entry in this column at or before x. */
sley_inline int32_t count_up_to(real x, sley_in(real, 2) targets, int column)
{
    int32_t low = 0, high = (int32_t)sley_size(targets, 0);
    while (low < high) {
        const int32_t middle = low + (high - low) / 2;
        if (sley_at(targets, middle, column) <= x)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

sley_inline real inside(real x, side bounds)
{
    return bounds.period > 0 ? image_inside(x, bounds.low, bounds.high, bounds.period) : x;
}

SLEY_KERNEL(find_owners, (i), out(int32_t, 1, keys), in(real, 1, x), in(real, 1, y), in(real, 1, z),
            in(real, 3, targets), value(sides, box), minimum(int32_t, first_lost), minimum(int32_t, first_away))
{
    const real at[3] = {sley_at(x, i), sley_at(y, i), sley_at(z, i)};
    int32_t key = 0;
    for (int axis = 0; axis < 3; axis++) {
        if (!isfinite(at[axis])) {
            sley_contribute(first_lost, (int32_t)i);
            continue;
        }
        const real image = inside(at[axis], box.along[axis]);
        const int32_t target = count_up_to(image, sley_row(targets, axis), SLY_TARGET_LOW) - 1;
        key += (int32_t)sley_at(targets, axis, target, SLY_TARGET_KEY);
        if (key != 0 || image != at[axis])
            sley_contribute(first_away, (int32_t)i);
    }
    sley_at(keys, i) = key;
}

SLEY_KERNEL(take_inside, (i), inout(real, 1, x), value(side, bounds))
{
    sley_at(x, i) = inside(sley_at(x, i), bounds);
}

/* A particle has a ghost for each choice of a target along every axis, except for the one that is itself. */
SLEY_KERNEL(list_ghosts, (i), out(int32_t, 1, sources), out(int32_t, 1, keys), out(real, 2, shifts),
            inout(int64_t, 1, start), in(real, 1, x), in(real, 1, y), in(real, 1, z), in(real, 3, targets))
{
    const real at[3] = {sley_at(x, i), sley_at(y, i), sley_at(z, i)};
    int32_t first[3], count[3];
    sley_unroll
    for (int axis = 0; axis < 3; axis++) {
        first[axis] = count_up_to(at[axis], sley_row(targets, axis), SLY_TARGET_HIGH);
        count[axis] = count_up_to(at[axis], sley_row(targets, axis), SLY_TARGET_LOW) - first[axis];
    }
    const int32_t choices = count[0] * count[1] * count[2];
    if (sley_size(sources, 0) == 0) {
        sley_at(start, i) = choices - 1;
        return;
    }
    sley_index next = sley_at(start, i);
    for (int32_t choice = 0; choice < choices; choice++) {
        real shift[3];
        int32_t key = 0, rest = choice;
        sley_unroll
        for (int axis = 0; axis < 3; axis++) {
            const int32_t target = first[axis] + rest % count[axis];
            key += (int32_t)sley_at(targets, axis, target, SLY_TARGET_KEY);
            shift[axis] = sley_at(targets, axis, target, SLY_TARGET_SHIFT);
            rest /= count[axis];
        }
        if (key == 0 && shift[0] == 0 && shift[1] == 0 && shift[2] == 0)
            continue;
        sley_at(sources, next) = (int32_t)i;
        sley_at(keys, next) = key;
        sley_unroll
        for (int axis = 0; axis < 3; axis++)
            sley_at(shifts, axis, next) = shift[axis];
        next++;
    }
}

SLEY_KERNEL(gather_shifted, (k), out(real, 1, to), in(real, 1, from), in(int32_t, 1, rows), in(real, 1, shifts))
{
    sley_at(to, k) = sley_at(from, sley_at(rows, k)) + sley_at(shifts, k);
}

#endif
