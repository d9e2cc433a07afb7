/* Soft discs that fall in a square box, whose floor has an outlet. Lengths are in units of the force's range, which is
 * also the side of a cell, so only the nine cells around a particle can push it. */
#ifndef PARTICLES_PARTICLES_H
#define PARTICLES_PARTICLES_H
#include <math.h>
#include <sley/sley.h>
SLEY_SOURCE(particles)

#define STIFFNESS 25.0F
#define GRAVITY 2.0F
#define DRAG 0.5F
#define TIME_STEP 0.02F

SLEY_RECORD(particle, 32, field(int32_t, id), field(int32_t, cell), field(float, mass), field(float, pos, 2),
            field(float, vel, 2))

static inline float mass_of(int32_t id)
{
    return 1 + (float)(id % 256) / 256;
}

/* Positions and velocities come as random numbers in [0, 1). */
SLEY_KERNEL(spread, (i), each(particle, self), value(int, side))
{
    sley_field(self, mass) = mass_of(sley_field(self, id));
    sley_unroll
    for (int k = 0; k < 2; k++) {
        sley_field(self, pos[k]) *= (float)side;
        sley_field(self, vel[k]) -= 0.5F;
    }
}

/* A particle may lie right on the far wall. */
static inline int cell_along(float position, int side)
{
    return (int)fminf(position, (float)(side - 1));
}

SLEY_KERNEL(find_cells, (i), each(particle, self), value(int, side))
{
    sley_field(self, cell) =
        cell_along(sley_field(self, pos[1]), side) * side + cell_along(sley_field(self, pos[0]), side);
}

/* What particles `first` up to `end` do to particle i. The push falls to nothing at a distance of 1. */
static inline sley_float2 push_from(sley_const_records(particle) all, sley_index i, sley_index first, sley_index end)
{
    const float x = sley_field(sley_record(all, i), pos[0]), y = sley_field(sley_record(all, i), pos[1]);
    sley_float2 total = {0, 0};
    for (sley_index j = first; j < end; j++) {
        sley_const_ref(particle) other = sley_record(all, j);
        const float dx = x - sley_field(other, pos[0]), dy = y - sley_field(other, pos[1]), square = dx * dx + dy * dy;
        if (square > 0 && square < 1) {
            const float strength = STIFFNESS * (1 / sqrtf(square) - 1);
            total.x += strength * dx;
            total.y += strength * dy;
        }
    }
    return total;
}

/* The particles are sorted by cell, so those of three cells in a row are one run. */
SLEY_KERNEL(find_forces, (i), out(sley_float2, 1, force), records_in(particle, all), in(int32_t, 1, start),
            value(int, side))
{
    const int cell = sley_field(sley_record(all, i), cell), row = cell / side, column = cell % side;
    const int left = column > 0 ? column - 1 : 0, right = column < side - 1 ? column + 1 : column;
    sley_float2 total = {0, 0};
    for (int y = row > 0 ? row - 1 : 0; y <= row + 1 && y < side; y++) {
        const sley_index first = sley_at(start, y * side + left), end = sley_at(start, y * side + right + 1);
        total = sley_vadd(total, push_from(all, i, first, end));
    }
    sley_at(force, i) = total;
}

/* Semi-implicit Euler. The walls reflect, except for the middle quarter of the floor. */
SLEY_KERNEL(move, (i), each(particle, self), in(sley_float2, 1, force), value(int, side))
{
    const sley_float2 push = sley_at(force, i);
    const float mass = sley_field(self, mass), size = (float)side;
    const float acceleration[2] = {push.x / mass, push.y / mass - GRAVITY};
    const bool is_over_outlet = fabsf(sley_field(self, pos[0]) - size / 2) < size / 8;
    sley_unroll
    for (int k = 0; k < 2; k++) {
        const float vel = sley_field(self, vel[k]) * (1 - DRAG * TIME_STEP) + acceleration[k] * TIME_STEP;
        const float pos = sley_field(self, pos[k]) + vel * TIME_STEP;
        const float lowest = k == 1 && is_over_outlet ? -INFINITY : 0;
        const float below_top = pos > size ? 2 * size - pos : pos;
        sley_field(self, pos[k]) = pos < lowest ? -pos : below_top;
        sley_field(self, vel[k]) = pos < lowest || pos > size ? -vel : vel;
    }
}

/* A height of NaN passes neither test, so the final count would miss that particle. */
static inline bool is_above(float height, float level)
{
    return height >= level;
}
SLEY_PREDICATE(above, float, is_above, float)

static inline bool is_below(float height, float level)
{
    return height < level;
}
SLEY_PREDICATE(below, float, is_below, float)

/* The rest is for the checks. This one takes every `stride`th particle against all the others, with no cells. */
SLEY_KERNEL(compare_forces, (k), in(sley_float2, 1, force), records_in(particle, all), value(sley_index, stride),
            maximum(float, error))
{
    const sley_float2 given = sley_at(force, k * stride), wanted = push_from(all, k * stride, 0, sley_size(all, 0));
    sley_contribute(error, (fabsf(given.x - wanted.x) + fabsf(given.y - wanted.y)) / STIFFNESS);
}

/* Counts the particles that have left the box, or whose fields have come apart. */
SLEY_KERNEL(count_damaged, (i), each_in(particle, self), value(int, side), sum(int64_t, damaged))
{
    const float x = sley_field(self, pos[0]), y = sley_field(self, pos[1]);
    const bool is_inside = x >= 0 && x <= (float)side && y >= 0 && y <= (float)side;
    sley_contribute(damaged, !is_inside || sley_field(self, mass) != mass_of(sley_field(self, id)));
}

#endif
