/* The records of an ensemble of three-body systems, and the kernels that advance them. */
#ifndef ENSEMBLE_HERMITE_H
#define ENSEMBLE_HERMITE_H
#include <math.h>
#include <sley/sley.h>
SLEY_SOURCE(hermite)

enum { BODIES = 3 };

SLEY_RECORD(body, 32, field(double, mass), field(double, pos, 3), field(double, vel, 3), field(double, acc, 3),
            field(double, jerk, 3))
SLEY_RECORD(orrery, 32, nested(body, bodies, BODIES), field(double, time), field(int64_t, fate))

#include "scheme.h"

SLEY_KERNEL(prepare, (i), each(orrery, system), value(rules, limits))
{
    orrery s = sley_read(orrery, system);
    (void)attract(&s, limits);
    sley_write(orrery, system, s);
}

SLEY_KERNEL(step_once, (i), each(orrery, system), value(rules, limits))
{
    orrery s = sley_read(orrery, system);
    take_step(&s, limits);
    sley_write(orrery, system, s);
}

SLEY_KERNEL(step_often, (i), each(orrery, system), value(rules, limits), value(int, steps))
{
    orrery s = sley_read(orrery, system);
    for (int k = 0; k < steps && s.fate == RUNNING; k++)
        take_step(&s, limits);
    sley_write(orrery, system, s);
}

SLEY_KERNEL(find_energy, (i), each_in(orrery, system), out(double, 1, energy))
{
    const orrery s = sley_read(orrery, system);
    double sum = 0;
    sley_unroll
    for (int n = 0; n < BODIES; n++) {
        const body *const a = &s.bodies[n], *const b = &s.bodies[(n + 1) % BODIES];
        double speed_squared = 0, distance_squared = 0;
        sley_unroll
        for (int k = 0; k < 3; k++) {
            speed_squared += a->vel[k] * a->vel[k];
            distance_squared += (a->pos[k] - b->pos[k]) * (a->pos[k] - b->pos[k]);
        }
        sum += a->mass * (speed_squared / 2 - b->mass / sqrt(distance_squared));
    }
    sley_at(energy, i) = sum;
}

#endif
