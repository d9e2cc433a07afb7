#ifndef TESTS_SCHEDULE_KERNELS_H
#define TESTS_SCHEDULE_KERNELS_H
#include <sley/sley.h>
SLEY_SOURCE(schedule_kernels)

/* Each kernel's value at an index is a macro, which the test also evaluates on plain arrays. */

static inline sley_index clamp(sley_index i, sley_index n)
{
    if (i < 0)
        return 0;
    return i >= n ? n - 1 : i;
}

#define CLAMPED(total, at, y, x, rows, columns) \
    for (int tap = 0; tap < 15; tap++)          \
    (total) += (tap + 1) * at(clamp((y) + tap / 3 - 2, rows), clamp((x) + tap % 3 - 1, columns))

#define PERIODIC(total, at, y, x, rows, columns)                                                     \
    (total) = at(((y) + 1) % (rows), x) - 2 * at(((y) + (rows)-1) % (rows), ((x) + 2) % (columns)) + \
              ((x) == 0 || (y) == (rows)-1 ? 7 : at(y, (x)-1))

#define AT(y, x) sley_at(a, y, x)
#define DEFINE_FILTER(name, T, filter)                             \
    SLEY_KERNEL(name, (y, x), inout(T, 2, to), in(T, 2, a))        \
    {                                                              \
        int total = 0;                                             \
        filter(total, AT, y, x, sley_size(a, 0), sley_size(a, 1)); \
        sley_at(to, y, x) += (T)total;                             \
    }
DEFINE_FILTER(clamped, int, CLAMPED)
DEFINE_FILTER(clamped_bytes, uint8_t, CLAMPED)
DEFINE_FILTER(periodic, int, PERIODIC)

SLEY_KERNEL(star, (z, y, x), inout(int, 3, to), in(int, 3, a), sum(int64_t, total))
{
    const int value = sley_at(a, z - 1, y, x) + 2 * sley_at(a, z + 1, y, x) + 3 * sley_at(a, z, y - 1, x) +
                      4 * sley_at(a, z, y + 1, x) + 5 * sley_at(a, z, y, x + 1);
    sley_at(to, z, y, x) += value;
    sley_contribute(total, value);
}

SLEY_KERNEL(long_star, (z, y, x), inout(int, 3, to), in(int, 3, a))
{
    for (int r = 1; r <= 6; r++)
        sley_at(to, z, y, x) += r * sley_at(a, z + r, y, x) - sley_at(a, z, y + r, x);
}

SLEY_KERNEL(weigh_channels, (i), inout(int, 1, to), in(uint8_t, 2, pixels))
{
    for (sley_index c = 0; c < sley_size(pixels, 1); c++)
        sley_at(to, i) += (int)(c + 1) * sley_at(pixels, i, c);
}

SLEY_KERNEL(add_position, (i, c), inout(int, 2, to), in(int, 2, a))
{
    sley_at(to, i, c) += sley_at(a, i, c) + (int)(10 * i + c);
}

/* Each index uses only its own element of `own`. Of `shared` it uses another too. */
SLEY_KERNEL(add_place, (z, y, x), inout(int, 3, to))
{
    sley_at(to, z, y, x) += (int)(1 + z + 3 * y + 1000 * x);
}

SLEY_KERNEL(update_in_place, (y, x), inout(double, 2, own), inout(double, 2, shared), sum(double, total))
{
    const sley_index across = x + 4 * sley_size(shared, 0);
    sley_contribute(total, sley_at(own, y, x));
    sley_at(own, y, x) += sley_at(shared, y, x) + 1;
    sley_at(shared, y, across) += sley_at(own, y, x);
}

SLEY_KERNEL(add_reals, (y, x), inout(double, 2, to), in(double, 2, a))
{
    sley_at(to, y, x) += sley_at(a, y, x);
}

#endif
