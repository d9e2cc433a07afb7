/* A star-shaped stencil over reals of type T. */
#ifndef BENCH_COMPUTE_STAR_KERNEL_H
#define BENCH_COMPUTE_STAR_KERNEL_H
#include <sley/sley.h>
SLEY_SOURCE(compute_star_kernel)

#define STAR_SUM(T)                                                                                  \
    sley_inline T star_of_##T(sley_in(T, 3) a, sley_index z, sley_index y, sley_index x, int radius) \
    {                                                                                                \
        T s = -2 * sley_at(a, z, y, x);                                                              \
        sley_unroll                                                                                  \
        for (int r = 1; r <= radius; r++)                                                            \
            s += (T)0.25 / (T)r *                                                                    \
                 (sley_at(a, z - r, y, x) + sley_at(a, z + r, y, x) + sley_at(a, z, y - r, x) +      \
                  sley_at(a, z, y + r, x) + sley_at(a, z, y, x - r) + sley_at(a, z, y, x + r));      \
        return s;                                                                                    \
    }
STAR_SUM(float)
STAR_SUM(double)

#define STAR_KERNEL(name, T, radius)                            \
    SLEY_KERNEL(name, (z, y, x), out(T, 3, to), in(T, 3, a))    \
    {                                                           \
        sley_at(to, z, y, x) = star_of_##T(a, z, y, x, radius); \
    }

#endif
