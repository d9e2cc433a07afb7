/* The kernels of the streaming rows over records. */
#ifndef BENCH_RECORD_KERNELS_H
#define BENCH_RECORD_KERNELS_H
#include <sley/sley.h>
SLEY_SOURCE(record_kernels)

SLEY_RECORD(planet, 32, field(double, mass), field(double, pos, 3), field(double, vel, 3))

#define PLANETS(R, width)                                                                            \
    SLEY_RECORD(R, width, nested(planet, planets, 3))                                                \
    SLEY_KERNEL(drift_##R, (i), each(R, system), value(double, dt))                                  \
    {                                                                                                \
        for (int p = 0; p < 3; p++)                                                                  \
            for (int k = 0; k < 3; k++)                                                              \
                sley_field(system, planets[p].pos[k]) += dt * sley_field(system, planets[p].vel[k]); \
    }
PLANETS(blocked, 32)
PLANETS(single, 1)

#endif
