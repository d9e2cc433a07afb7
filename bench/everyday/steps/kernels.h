#ifndef BENCH_STEPS_KERNELS_H
#define BENCH_STEPS_KERNELS_H
#include <sley/sley.h>
SLEY_SOURCE(steps_kernels)

SLEY_KERNEL(heat_2d, (y, x), out(float, 2, next), in(float, 2, u))
{
    const float around = sley_at(u, y - 1, x) + sley_at(u, y + 1, x) + sley_at(u, y, x - 1) + sley_at(u, y, x + 1);
    sley_at(next, y, x) = sley_at(u, y, x) + 0.2F * (around - 4 * sley_at(u, y, x));
}

SLEY_KERNEL(heat_3d, (z, y, x), out(float, 3, next), in(float, 3, u))
{
    const float around = sley_at(u, z - 1, y, x) + sley_at(u, z + 1, y, x) + sley_at(u, z, y - 1, x) +
                         sley_at(u, z, y + 1, x) + sley_at(u, z, y, x - 1) + sley_at(u, z, y, x + 1);
    sley_at(next, z, y, x) = sley_at(u, z, y, x) + 0.1F * (around - 6 * sley_at(u, z, y, x));
}

/* Gray and Scott's reaction and diffusion, with periodic borders. */
SLEY_KERNEL(react, (y, x), out(float, 2, next_u), out(float, 2, next_v), in(float, 2, u), in(float, 2, v))
{
    const sley_index height = sley_size(u, 0), width = sley_size(u, 1);
    const sley_index up = y == 0 ? height - 1 : y - 1, down = y == height - 1 ? 0 : y + 1;
    const sley_index left = x == 0 ? width - 1 : x - 1, right = x == width - 1 ? 0 : x + 1;
    const float a = sley_at(u, y, x), b = sley_at(v, y, x), reaction = a * b * b;
    const float around_a = sley_at(u, up, x) + sley_at(u, down, x) + sley_at(u, y, left) + sley_at(u, y, right);
    const float around_b = sley_at(v, up, x) + sley_at(v, down, x) + sley_at(v, y, left) + sley_at(v, y, right);
    sley_at(next_u, y, x) = a + 0.16F * (around_a - 4 * a) - reaction + 0.035F * (1 - a);
    sley_at(next_v, y, x) = b + 0.08F * (around_b - 4 * b) + reaction - 0.095F * b;
}

/* Yee's scheme for Maxwell's equations, in place on a staggered grid. */
SLEY_KERNEL(advance_h, (y, x), inout(float, 2, hx), inout(float, 2, hy), in(float, 2, e))
{
    sley_at(hx, y, x) -= 0.5F * (sley_at(e, y + 1, x) - sley_at(e, y, x));
    sley_at(hy, y, x) += 0.5F * (sley_at(e, y, x + 1) - sley_at(e, y, x));
}

SLEY_KERNEL(advance_e, (y, x), inout(float, 2, e), in(float, 2, hx), in(float, 2, hy))
{
    sley_at(e, y, x) += 0.5F * (sley_at(hy, y, x) - sley_at(hy, y, x - 1) - sley_at(hx, y, x) + sley_at(hx, y - 1, x));
}

#endif
