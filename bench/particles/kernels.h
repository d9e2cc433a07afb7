/* For device code that has defined the type `real`. */
#ifndef BENCH_PARTICLES_KERNELS_H
#define BENCH_PARTICLES_KERNELS_H
#include "simulator.h"

#include <math.h>
#include <sley/sley.h>
SLEY_SOURCE(particles)
SLEY_IMPORT(CUTOFF, TIME_STEP)

SLEY_RECORD(atom, 32, field(real, position, 3), field(real, velocity, 3), field(int32_t, id))

static inline real nearest_image(real difference, real side, real inverse_side)
{
    return difference - side * _Generic(side, float : rintf, double : rint)(difference * inverse_side);
}

SLEY_KERNEL(kick, (i), records(atom, atoms), in(int64_t, 1, start), in(int32_t, 1, neighbours), value(real, side),
            value(real, inverse_side))
{
    sley_ref(atom) self = sley_record(atoms, i);
    const real x = sley_field(self, position[0]), y = sley_field(self, position[1]), z = sley_field(self, position[2]);
    real fx = 0, fy = 0, fz = 0;
    sley_for(k, sley_at(start, i), sley_at(start, i + 1), sum(fx), sum(fy), sum(fz)) {
        sley_ref(atom) other = sley_record(atoms, sley_at(neighbours, k));
        const real dx = nearest_image(x - sley_field(other, position[0]), side, inverse_side);
        const real dy = nearest_image(y - sley_field(other, position[1]), side, inverse_side);
        const real dz = nearest_image(z - sley_field(other, position[2]), side, inverse_side);
        const real square = dx * dx + dy * dy + dz * dz, inverse = 1 / square, sixth = inverse * inverse * inverse;
        const real strength = square < (real)(CUTOFF * CUTOFF) ? sixth * (48 * sixth - 24) * inverse : 0;
        fx += strength * dx;
        fy += strength * dy;
        fz += strength * dz;
    }
    sley_field(self, velocity[0]) += (real)TIME_STEP * fx;
    sley_field(self, velocity[1]) += (real)TIME_STEP * fy;
    sley_field(self, velocity[2]) += (real)TIME_STEP * fz;
}

SLEY_KERNEL(drift, (i), each(atom, self))
{
    sley_unroll
    for (int axis = 0; axis < 3; axis++)
        sley_field(self, position[axis]) += (real)TIME_STEP * sley_field(self, velocity[axis]);
}

#endif
