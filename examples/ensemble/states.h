/* Systems as rows of a table: mass, position and velocity for each body, and then the time and the fate. */
#ifndef ENSEMBLE_STATES_H
#define ENSEMBLE_STATES_H
#include <sley/sley.h>
SLEY_SOURCE(states)

#include "hermite.h"

enum { PER_BODY = 7, TIME_COLUMN = BODIES * PER_BODY, FATE_COLUMN, COLUMNS };

static inline double uniform(sley_index system, int draw)
{
    uint64_t bits = (uint64_t)(16 * system + draw + 1) * 0x9e3779b97f4a7c15U;
    bits = (bits ^ bits >> 31) * 0xd6e8feb86659fd93U;
    bits = (bits ^ bits >> 31) * 0xd6e8feb86659fd93U;
    return (double)(bits >> 11) * 0x1p-53;
}

/* A star and two giant planets on circular orbits, some too close together to last. The table starts as zeros. */
SLEY_KERNEL(invent_states, (i), inout(double, 2, table))
{
    sley_at(table, i, 0) = 1;
    for (int n = 1; n < BODIES; n++) {
        const double radius = n == 1 ? 1 : 1.1 + 0.6 * uniform(i, 0), speed = 1 / sqrt(radius);
        const double angle = 6.283185307179586 * uniform(i, n), tilt = 0.05 * uniform(i, n + 2);
        const double row[PER_BODY] = {1e-3 + 4e-3 * uniform(i, n + 4),
                                      radius * cos(angle),
                                      radius * sin(angle),
                                      0,
                                      -speed * sin(angle) * cos(tilt),
                                      speed * cos(angle) * cos(tilt),
                                      speed * sin(tilt)};
        for (int k = 0; k < PER_BODY; k++)
            sley_at(table, i, n * PER_BODY + k) = row[k];
    }
}

static inline void read_body(sley_ref(body) to, sley_in(double, 1) row, int first)
{
    sley_field(to, mass) = sley_at(row, first);
    for (int k = 0; k < 3; k++) {
        sley_field(to, pos[k]) = sley_at(row, first + 1 + k);
        sley_field(to, vel[k]) = sley_at(row, first + 4 + k);
    }
}

SLEY_KERNEL(read_states, (i), each(orrery, system), in(double, 2, table))
{
    for (int n = 0; n < BODIES; n++)
        read_body(sley_nested(system, bodies[n]), sley_row(table, i), n * PER_BODY);
    if (sley_size(table, 1) == COLUMNS) {
        const double fate = sley_at(table, i, FATE_COLUMN);
        sley_field(system, time) = sley_at(table, i, TIME_COLUMN);
        const int ending = fate == EJECTION ? EJECTION : CLOSE_ENCOUNTER;
        sley_field(system, fate) = fate == RUNNING ? RUNNING : ending;
    }
}

SLEY_KERNEL(write_states, (i), out(double, 2, table), each_in(orrery, system))
{
    for (int n = 0; n < BODIES; n++) {
        sley_at(table, i, n * PER_BODY) = sley_field(system, bodies[n].mass);
        for (int k = 0; k < 3; k++) {
            sley_at(table, i, n * PER_BODY + 1 + k) = sley_field(system, bodies[n].pos[k]);
            sley_at(table, i, n * PER_BODY + 4 + k) = sley_field(system, bodies[n].vel[k]);
        }
    }
    sley_at(table, i, TIME_COLUMN) = sley_field(system, time);
    sley_at(table, i, FATE_COLUMN) = (double)sley_field(system, fate);
}

#endif
