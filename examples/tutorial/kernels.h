/* The loops of plain.c as kernels. */
#ifndef KERNELS_H
#define KERNELS_H

#include "config.h"
SLEY_SOURCE(kernels)

static const real thirst[COVERS] = {0, 0.02F, 0.05F, 0.09F};

static inline real loss(real water, int cover, sley_in(real, 1) table)
{
    const real x = CLAMP(water * BANDS, 0, BANDS - 1);
    const int k = (int)x;
    return thirst[cover] * (sley_at(table, k) + (x - k) * (sley_at(table, k + 1) - sley_at(table, k)));
}

SLEY_KERNEL(seep, (y, x), out(real, 2, next), in(real, 2, old), in(unsigned char, 2, cover), in(real, 1, table),
            value(weather, sky))
{
    const real here = sley_at(old, y, x);
    const real around =
        sley_at(old, y - 1, x) + sley_at(old, y + 1, x) + sley_at(old, y, x - 1) + sley_at(old, y, x + 1);
    real change = sky.spread * (around - 4 * here) - loss(here, sley_at(cover, y, x), table);
#if WITH_RAIN
    change += sky.rain;
#endif
    sley_at(next, y, x) = here + change;
}

SLEY_KERNEL(add_up, (y, x), sum(double, total), in(real, 2, water))
{
    sley_contribute(total, sley_at(water, y, x));
}

#endif
