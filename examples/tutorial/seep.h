/* The loop of plain.c as a kernel. */
#ifndef SEEP_H
#define SEEP_H

#include "soil.h"

#include <sley/sley.h>

SLEY_IMPORT(USE_DOUBLE)
SLEY_EMBED("soil.h")

/* clang-format off */
SLEY_CODE(
    SLEY_KERNEL(seep, (y, x), pointer(real, next), pointer(const real, old), pointer(const unsigned char, cover),
                pointer(const real, drying), value(int, n), value(weather, sky))
    {
        const long k = y * n + x;
        const real around = old[k - n] + old[k + n] + old[k - 1] + old[k + 1];
        next[k] = old[k] + sky.spread * (around - 4 * old[k]) + sky.rain - loss(old[k], cover[k], drying);
    }
)
/* clang-format on */

#endif
