/* The kernels of the streaming rows: scalar bodies, as a user would write them. */
#ifndef BENCH_STREAM_KERNELS_H
#define BENCH_STREAM_KERNELS_H
#include <sley/sley.h>
SLEY_SOURCE(stream_kernels)

/* A random number in [0, 1) that the host can work out again for any element. It is exact in a float. */
static inline double random_at(sley_index index, int seed)
{
    uint64_t bits = (uint64_t)index * 0x9e3779b97f4a7c15U + (uint64_t)seed * 0xd1b54a32d192ed03U;
    bits = (bits ^ bits >> 32) * 0xd6e8feb86659fd93U;
    bits = (bits ^ bits >> 32) * 0xd6e8feb86659fd93U;
    return (double)(bits >> 40) / (1 << 24);
}

#define RANDOMIZE(T, range)                                         \
    SLEY_KERNEL(randomize_##T, (i), out(T, 1, a), value(int, seed)) \
    {                                                               \
        sley_at(a, i) = (T)((range)*random_at(i, seed));            \
    }

#define BABELSTREAM(T)                                                                    \
    RANDOMIZE(T, 1)                                                                       \
    SLEY_KERNEL(copy_##T, (i), out(T, 1, a), in(T, 1, b))                                 \
    {                                                                                     \
        sley_at(a, i) = sley_at(b, i);                                                    \
    }                                                                                     \
    SLEY_KERNEL(mul_##T, (i), out(T, 1, a), in(T, 1, b), value(T, scalar))                \
    {                                                                                     \
        sley_at(a, i) = scalar * sley_at(b, i);                                           \
    }                                                                                     \
    SLEY_KERNEL(add_##T, (i), out(T, 1, a), in(T, 1, b), in(T, 1, c))                     \
    {                                                                                     \
        sley_at(a, i) = sley_at(b, i) + sley_at(c, i);                                    \
    }                                                                                     \
    SLEY_KERNEL(triad_##T, (i), out(T, 1, a), in(T, 1, b), in(T, 1, c), value(T, scalar)) \
    {                                                                                     \
        sley_at(a, i) = sley_at(b, i) + scalar * sley_at(c, i);                           \
    }

#define INCREMENT_KERNEL(T)                                      \
    RANDOMIZE(T, 200)                                            \
    SLEY_KERNEL(increment_##T, (i), inout(T, 1, a), value(T, k)) \
    {                                                            \
        sley_at(a, i) += k;                                      \
    }

BABELSTREAM(float)
BABELSTREAM(double)
INCREMENT_KERNEL(int32_t)
INCREMENT_KERNEL(uint8_t)

SLEY_KERNEL(branch, (i), inout(float, 1, a), in(float, 1, b), in(float, 1, c))
{
    if (sley_at(b, i) > 0.5F)
        sley_at(a, i) = sley_at(b, i) + sley_at(c, i);
}

SLEY_KERNEL(stencil, (y, x), out(float, 2, next), in(float, 2, u))
{
    sley_at(next, y, x) = 0.2F * (sley_at(u, y, x) + sley_at(u, y, x - 1) + sley_at(u, y, x + 1) +
                                  sley_at(u, y - 1, x) + sley_at(u, y + 1, x));
}

#endif
