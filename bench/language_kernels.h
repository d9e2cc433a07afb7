/* The kernels with reductions and tiles. */
#ifndef BENCH_LANGUAGE_KERNELS_H
#define BENCH_LANGUAGE_KERNELS_H
#include <math.h>
#include <sley/sley.h>
SLEY_SOURCE(language_kernels)

#include "../examples/multiply/multiply.h"
#include "peers/peers.h"
SLEY_IMPORT(BODIES_PER_TILE, SOFTENING)

#define DOT(T)                                                         \
    SLEY_KERNEL(dot_##T, (i), in(T, 1, b), in(T, 1, c), sum(T, total)) \
    {                                                                  \
        sley_contribute(total, sley_at(b, i) * sley_at(c, i));         \
    }
DOT(float)
DOT(double)

/* A body is a position and, in w, a mass. Their number is a multiple of the tile. */
SLEY_TILE_KERNEL(attract_all, (t), (BODIES_PER_TILE), out(sley_float4, 1, pulls), in(sley_float4, 1, bodies),
                 shared(sley_float4, others, BODIES_PER_TILE), own(float, x), own(float, y), own(float, z),
                 own(float, ax), own(float, ay), own(float, az))
{
    sley_phase(me) {
        const sley_float4 body = sley_at(bodies, sley_position(0));
        sley_mine(x) = body.x;
        sley_mine(y) = body.y;
        sley_mine(z) = body.z;
    }
    for (int start = 0; start < (int)sley_size(bodies, 0); start += BODIES_PER_TILE) {
        sley_phase(me)
            others[me] = sley_at(bodies, start + me);
        sley_phase(me) {
            for (int first = 0; first < BODIES_PER_TILE; first += 32) {
                sley_unroll
                for (int j = 0; j < 32; j++) {
                    const sley_float4 other = others[first + j];
                    const float dx = other.x - sley_mine(x), dy = other.y - sley_mine(y), dz = other.z - sley_mine(z);
                    const float inverse = sley_fast_rsqrt(dx * dx + dy * dy + dz * dz + SOFTENING);
                    const float strength = other.w * inverse * inverse * inverse;
                    sley_mine(ax) += strength * dx;
                    sley_mine(ay) += strength * dy;
                    sley_mine(az) += strength * dz;
                }
            }
        }
    }
    sley_phase(me)
        sley_at(pulls, sley_position(0)) = (sley_float4){sley_mine(ax), sley_mine(ay), sley_mine(az), 0};
}

SLEY_KERNEL(draw_floats, (i), out(float, 1, numbers), value(uint64_t, seed))
{
    sley_random stream = sley_random_stream(seed, (uint64_t)i);
    sley_at(numbers, i) = sley_random_float(&stream);
}

SLEY_KERNEL(draw_doubles, (i), out(double, 1, numbers), value(uint64_t, seed))
{
    sley_random stream = sley_random_stream(seed, (uint64_t)i);
    sley_at(numbers, i) = sley_random_float(&stream);
}

SLEY_KERNEL(draw_bodies, (i), out(sley_float4, 1, bodies))
{
    sley_random stream = sley_random_stream(1, (uint64_t)i);
    const float x = sley_random_float(&stream), y = sley_random_float(&stream), z = sley_random_float(&stream);
    sley_at(bodies, i) = (sley_float4){x, y, z, sley_random_float(&stream)};
}

#endif
