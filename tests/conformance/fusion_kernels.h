/* Kernels for random sequences. Most have products and sums that a compiler would contract, if it saw both. */
#ifndef TESTS_FUSION_KERNELS_H
#define TESTS_FUSION_KERNELS_H
#include <math.h>
#include <sley/sley.h>
SLEY_SOURCE(fusion_kernels)

SLEY_KERNEL(multiply, (y, x), out(float, 2, to), in(float, 2, from), value(float, factor))
{
    sley_at(to, y, x) = factor * sley_at(from, y, x);
}

SLEY_KERNEL(subtract, (y, x), inout(float, 2, to), in(float, 2, from))
{
    sley_at(to, y, x) -= sley_at(from, y, x);
}

SLEY_KERNEL(keep_larger, (y, x), out(float, 2, to), in(float, 2, from))
{
    if (sley_at(from, y, x) > 0.25F)
        sley_at(to, y, x) = sley_at(from, y, x);
}

SLEY_KERNEL(smooth, (y, x), out(float, 2, to), in(float, 2, from))
{
    const float sides = sley_at(from, y, x - 1) - sley_at(from, y, x + 1);
    sley_at(to, y, x) = 0.4F * (sley_at(from, y - 1, x) + sley_at(from, y + 1, x)) + 0.3F * sides;
}

/* Two rows share a product, which a compiler may contract with either's sum. */
SLEY_KERNEL(blend_rows, (y, x), out(float, 2, to), in(float, 2, from))
{
    sley_at(to, y, x) = 0.45F * sley_at(from, y - 1, x) + 0.45F * sley_at(from, y + 1, x);
}

SLEY_KERNEL(react, (y, x), out(double, 2, next_u), out(double, 2, next_v), in(double, 2, u), in(double, 2, v),
            in(float, 2, feed))
{
    const double growth = sley_at(u, y, x) * sley_at(v, y, x);
    const double below = y + 2 < sley_size(u, 0) ? sley_at(u, y + 2, x) : 0;
    sley_at(next_u, y, x) = (below + sley_at(u, y - 1, x) - growth) / 3 + sley_at(feed, y, x) / 7;
    sley_at(next_v, y, x) = (sley_at(v, y, x - 1) + sley_at(v, y, x + 1) + growth) / 3;
}

static inline float column_below(sley_in(float, 2) grid, sley_index y, sley_index x)
{
    float sum = 0;
    for (int k = 0; k < 3; k++)
        sum += sley_at(grid, y + k, x);
    return sum;
}

SLEY_KERNEL(look_down, (y, x), inout(float, 2, to), in(float, 2, from))
{
    sley_at(to, y, x) = 0.5F * sley_at(to, y, x) + 0.1F * column_below(from, y, x);
}

SLEY_KERNEL(roll, (y, x), out(float, 2, to), in(float, 2, from), value(int, distance))
{
    const int n = (int)sley_size(from, 0);
    sley_at(to, y, x) = (sley_at(from, (y + n - distance) % n, x) + sley_at(from, (y + 1) % n, (x + 1) % n)) / 2;
}

static inline sley_index clamp(sley_index i, sley_index size)
{
    if (i < 0)
        return 0;
    return i < size ? i : size - 1;
}

SLEY_KERNEL(smear, (y, x), out(float, 2, to), in(float, 2, from))
{
    sley_index below = y + 2;
    if (below >= sley_size(from, 0))
        below -= sley_size(from, 0);
    sley_at(to, y, x) = (sley_at(from, clamp(y - 2, sley_size(from, 0)), x) - sley_at(from, below, x)) / 2;
}

SLEY_KERNEL(relax, (y, x), pointer(float, to), pointer(const float, from), value(int, n))
{
    if (y == 0 || y == n - 1) {
        to[y * n + x] = from[(n - 1 - y) * n + x];
        return;
    }
    to[y * n + x] = (from[(y - 1) * n + x] + from[(y + 1) * n + x]) / 2;
}

SLEY_KERNEL(restrict_rows, (y, x), out(float, 2, to), in(float, 2, from))
{
    sley_at(to, y, x) = 0.5F * (sley_at(from, 2 * y, x) - sley_at(from, 2 * y + 1, x));
}

SLEY_KERNEL(shuffle, (y, x), out(float, 2, to), in(float, 2, from), in(int, 1, rows))
{
    sley_at(to, y, x) = sley_at(from, sley_at(rows, y), x);
}

SLEY_KERNEL(reflect_ends, (x), inout(float, 2, grid))
{
    const sley_index last = sley_size(grid, 0) - 1;
    sley_at(grid, 0, x) = sley_at(grid, 1, x);
    sley_at(grid, last, x) = -sley_at(grid, last - 1, x);
}

SLEY_KERNEL(wrap_sides, (y), inout(float, 2, grid))
{
    sley_at(grid, y, 0) = sley_at(grid, y, sley_size(grid, 1) - 2);
    sley_at(grid, y, sley_size(grid, 1) - 1) = sley_at(grid, y, 1);
}

SLEY_KERNEL(add_squares, (y, x), in(float, 2, from), sum(float, total))
{
    sley_contribute(total, sley_at(from, y, x) * sley_at(from, y, x));
}

SLEY_KERNEL(normalise, (y, x), inout(float, 2, to), in(float, 0, total))
{
    sley_at(to, y, x) += 1 / (1 + sley_at(total));
}

SLEY_KERNEL(decay, (i), pointer(float, to), pointer(const float, from))
{
    to[i] = 0.7F * to[i] + 0.3F * from[i];
}

SLEY_KERNEL(count_positive, (i), pointer(const float, from), sum(int, count))
{
    sley_contribute(count, from[i] > 0);
}

/* The two halves of a step on a staggered grid, each in place. */
SLEY_KERNEL(push_flows, (y, x), inout(float, 2, down), inout(float, 2, across), in(float, 2, level))
{
    sley_at(down, y, x) -= 0.3F * (sley_at(level, y + 1, x) - sley_at(level, y, x));
    sley_at(across, y, x) -= 0.4F * (sley_at(level, y, x + 1) - sley_at(level, y, x));
}

SLEY_KERNEL(push_level, (y, x), inout(float, 2, level), in(float, 2, down), in(float, 2, across))
{
    const float outflow =
        sley_at(down, y, x) - sley_at(down, y - 1, x) + sley_at(across, y, x) - sley_at(across, y, x - 1);
    if (sley_at(level, y, x) > -0.9F)
        sley_at(level, y, x) -= 0.5F * outflow;
}

/* A step of a finite volume scheme on two planes, whose views pass through helpers. */
static inline double jump(sley_in(double, 3) cells, int plane, int y, int x, int down, int across)
{
    return sley_at(cells, plane, y, x) - sley_at(cells, plane, y - down, x - across);
}

static inline void put_pair(sley_inout(double, 3) cells, int first, sley_index y, sley_index x, double a, double b)
{
    sley_at(cells, first, y, x) = a;
    sley_at(cells, first + 1, y, x) = b;
}

SLEY_KERNEL(find_flows, (y, x), out(double, 3, flows), in(double, 3, cells))
{
    put_pair(flows, 0, y, x, 0.3 * jump(cells, 1, (int)y, (int)x, 0, 1), 0.1 * jump(cells, 0, (int)y, (int)x, 0, 1));
    put_pair(flows, 2, y, x, 0.2 * jump(cells, 0, (int)y, (int)x, 1, 0), sin(jump(cells, 1, (int)y, (int)x, 1, 0)) / 9);
}

SLEY_KERNEL(apply_flows, (y, x), out(double, 3, next), inout(double, 3, totals), in(double, 3, flows))
{
    const double a = sley_at(totals, 0, y, x) +=
        jump(flows, 0, (int)y, (int)x + 1, 0, 1) + jump(flows, 2, (int)y + 1, (int)x, 1, 0);
    const double b = sley_at(totals, 1, y, x) +=
        jump(flows, 1, (int)y, (int)x + 1, 0, 1) + jump(flows, 3, (int)y + 1, (int)x, 1, 0);
    put_pair(next, 0, y, x, a / 2 + (double)(x % 7) / 100, b / 3);
}

#endif
