/* The explicit scheme for the heat equation, on a grid whose border keeps its temperature. */
#ifndef HEAT_KERNELS_H
#define HEAT_KERNELS_H
#include <math.h>
#include <sley/sley.h>
SLEY_SOURCE(heat_kernels)

/* Stable while `rate`, the diffusivity times the time step over the square of the spacing, is at most 1/4. */
SLEY_KERNEL(diffuse, (y, x), out(float, 2, next), in(float, 2, u), value(float, rate))
{
    const float around = sley_at(u, y - 1, x) + sley_at(u, y + 1, x) + sley_at(u, y, x - 1) + sley_at(u, y, x + 1);
    sley_at(next, y, x) = sley_at(u, y, x) + rate * (around - 4 * sley_at(u, y, x));
}

/* Two hot spiral arms on a cold plate. */
SLEY_KERNEL(draw_spiral, (y, x), out(float, 2, u))
{
    const float down = 2 * (float)y / (float)sley_size(u, 0) - 1, across = 2 * (float)x / (float)sley_size(u, 1) - 1;
    const float radius = hypotf(across, down);
    const bool on_arm = radius < 0.9F && sinf(2 * atan2f(down, across) + 14 * radius) > 0.3F;
    sley_at(u, y, x) = on_arm ? 100 * (1 - radius) : 0;
}

#define FLOAT_FROM(T)                                                      \
    SLEY_KERNEL(float_from_##T, (y, x), out(float, 2, to), in(T, 2, from)) \
    {                                                                      \
        sley_at(to, y, x) = (float)sley_at(from, y, x);                    \
    }

#define REAL_TYPES(X) X(double) X(int64_t) X(int32_t) X(int16_t) X(uint16_t) X(uint8_t)
REAL_TYPES(FLOAT_FROM)

#endif
