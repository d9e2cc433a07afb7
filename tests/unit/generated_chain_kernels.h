/* Steps of chains, with values that a compiler would fold from one into the next if it could. */
#ifndef TESTS_GENERATED_CHAIN_KERNELS_H
#define TESTS_GENERATED_CHAIN_KERNELS_H
#include <math.h>
#include <sley/sley.h>
SLEY_SOURCE(generated_chain_kernels)

SLEY_KERNEL(negate, (y, x), out(float, 2, to), in(float, 2, from))
{
    sley_at(to, y, x) = -sley_at(from, y, x);
}

SLEY_KERNEL(add_columns, (y, x), inout(float, 2, to), in(float, 1, columns))
{
    sley_at(to, y, x) += sley_at(columns, x);
}

SLEY_KERNEL(blend, (y, x), inout(double, 2, to), in(float, 2, from), value(double, weight))
{
    sley_at(to, y, x) = weight * sley_at(to, y, x) + exp(0.3 * sley_at(from, y, x));
}

SLEY_KERNEL(mark_large, (y, x), out(uint8_t, 2, marks), in(double, 2, from))
{
    if (sley_at(from, y, x) > 1)
        sley_at(marks, y, x) = (uint8_t)(x + 3 * y);
}

SLEY_KERNEL(mark_all, (y, x), out(uint8_t, 2, marks))
{
    sley_at(marks, y, x) = 7;
}

SLEY_KERNEL(take_gamma, (y, x), out(float, 2, to), in(uint8_t, 2, marks))
{
    sley_at(to, y, x) = tgammaf((float)sley_at(marks, y, x) + 0.3F);
}

SLEY_KERNEL(take_next, (y, x), out(float, 2, to), in(float, 2, from))
{
    sley_at(to, y, x) = sley_at(from, y, x + 1 < sley_size(from, 1) ? x + 1 : x);
}

SLEY_KERNEL(halve, (y, x), inout(float, 2, to))
{
    while (fabsf(sley_at(to, y, x)) > 0.25F)
        sley_at(to, y, x) /= 2;
}

#endif
