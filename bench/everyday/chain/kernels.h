#ifndef BENCH_CHAIN_KERNELS_H
#define BENCH_CHAIN_KERNELS_H
#include <sley/sley.h>
SLEY_SOURCE(chain_kernels)

SLEY_KERNEL(scale, (i), out(float, 1, y), in(float, 1, x))
{
    sley_at(y, i) = 1.5F * sley_at(x, i);
}

SLEY_KERNEL(shift, (i), inout(float, 1, y))
{
    sley_at(y, i) += 0.25F;
}

SLEY_KERNEL(relu, (i), inout(float, 1, y))
{
    sley_at(y, i) = sley_at(y, i) > 0 ? sley_at(y, i) : 0;
}

SLEY_KERNEL(square, (i), inout(float, 1, y))
{
    sley_at(y, i) *= sley_at(y, i);
}

SLEY_KERNEL(add, (i), inout(float, 1, y), in(float, 1, x))
{
    sley_at(y, i) += sley_at(x, i);
}

/* The five above, fused by hand. */
SLEY_KERNEL(fused, (i), out(float, 1, y), in(float, 1, x))
{
    const float t = 1.5F * sley_at(x, i) + 0.25F, v = t > 0 ? t : 0;
    sley_at(y, i) = v * v + sley_at(x, i);
}

/* Conjugate gradients for -laplacian(u) = 1, on grids with a border of zeros. */
SLEY_KERNEL(begin, (z, y, x), out(double, 3, u), out(double, 3, r), out(double, 3, p), sum(double, rr))
{
    sley_at(u, z, y, x) = 0;
    sley_at(r, z, y, x) = 1;
    sley_at(p, z, y, x) = 1;
    sley_contribute(rr, 1);
}

SLEY_KERNEL(apply, (z, y, x), out(double, 3, q), in(double, 3, p), sum(double, pq))
{
    const double v = 6 * sley_at(p, z, y, x) - sley_at(p, z - 1, y, x) - sley_at(p, z + 1, y, x) -
                     sley_at(p, z, y - 1, x) - sley_at(p, z, y + 1, x) - sley_at(p, z, y, x - 1) -
                     sley_at(p, z, y, x + 1);
    sley_at(q, z, y, x) = v;
    sley_contribute(pq, v * sley_at(p, z, y, x));
}

SLEY_KERNEL(update, (z, y, x), inout(double, 3, u), inout(double, 3, r), in(double, 3, p), in(double, 3, q),
            in(double, 0, rr), in(double, 0, pq), sum(double, next))
{
    const double alpha = sley_at(rr) / sley_at(pq), v = sley_at(r, z, y, x) -= alpha * sley_at(q, z, y, x);
    sley_at(u, z, y, x) += alpha * sley_at(p, z, y, x);
    sley_contribute(next, v * v);
}

SLEY_KERNEL(redirect, (z, y, x), inout(double, 3, p), in(double, 3, r), in(double, 0, rr), in(double, 0, next))
{
    sley_at(p, z, y, x) = sley_at(r, z, y, x) + sley_at(next) / sley_at(rr) * sley_at(p, z, y, x);
}

#endif
