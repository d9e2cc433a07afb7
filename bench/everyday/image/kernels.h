#ifndef BENCH_IMAGE_KERNELS_H
#define BENCH_IMAGE_KERNELS_H
#include <sley/sley.h>
#include <stdlib.h>
SLEY_SOURCE(image_kernels)

#include "../inputs.h"
#include "convolution_kernel.h"

static inline uint8_t byte_at(sley_index i)
{
    return (uint8_t)(hash(i) >> 24);
}

SLEY_KERNEL(fill_bytes, (i), out(uint8_t, 1, to))
{
    sley_at(to, i) = byte_at(i);
}

SLEY_KERNEL(grey, (y, x), out(uint8_t, 2, to), in(uint8_t, 3, rgb))
{
    sley_at(to, y, x) =
        (uint8_t)((77 * sley_at(rgb, y, x, 0) + 150 * sley_at(rgb, y, x, 1) + 29 * sley_at(rgb, y, x, 2)) >> 8);
}

typedef struct pixel {
    uint8_t r, g, b;
} pixel;

SLEY_KERNEL(grey_pixels, (y, x), out(uint8_t, 2, to), in(pixel, 2, rgb))
{
    const pixel p = sley_at(rgb, y, x);
    sley_at(to, y, x) = (uint8_t)((77 * p.r + 150 * p.g + 29 * p.b) >> 8);
}

static const int binomial[5] = {1, 4, 6, 4, 1};

SLEY_KERNEL(blur, (y, x), out(uint8_t, 2, to), in(uint8_t, 2, a))
{
    int s = 128;
    sley_unroll
    for (int k = 0; k < 25; k++)
        s += binomial[k / 5] * binomial[k % 5] * sley_at(a, y + k / 5 - 2, x + k % 5 - 2);
    sley_at(to, y, x) = (uint8_t)(s >> 8);
}

SLEY_KERNEL(sobel, (y, x), out(uint8_t, 2, to), in(uint8_t, 2, a))
{
    const int p = sley_at(a, y + 1, x + 1) - sley_at(a, y - 1, x - 1);
    const int q = sley_at(a, y - 1, x + 1) - sley_at(a, y + 1, x - 1);
    const int gx = p + q + 2 * (sley_at(a, y, x + 1) - sley_at(a, y, x - 1));
    const int gy = p - q + 2 * (sley_at(a, y + 1, x) - sley_at(a, y - 1, x));
    const int g = abs(gx) + abs(gy);
    sley_at(to, y, x) = (uint8_t)(g > 255 ? 255 : g);
}

SLEY_KERNEL(threshold, (y, x), out(uint8_t, 2, to), in(uint8_t, 2, a))
{
    sley_at(to, y, x) = sley_at(a, y, x) > 64 ? 255 : 0;
}

CONVOLUTION_KERNEL(conv_clamped, float)

SLEY_KERNEL(conv_inside, (y, x), out(float, 2, to), in(float, 2, a), value(float_taps, w))
{
    float s = 0;
    sley_unroll
    for (int k = 0; k < 49; k++)
        s += w.at[k] * sley_at(a, y + k / 7 - 3, x + k % 7 - 3);
    sley_at(to, y, x) = s;
}

#endif
