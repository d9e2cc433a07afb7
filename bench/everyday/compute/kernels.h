#ifndef BENCH_COMPUTE_KERNELS_H
#define BENCH_COMPUTE_KERNELS_H
#include <math.h>
#include <sley/sley.h>
SLEY_SOURCE(compute_kernels)

#include "star_kernel.h"

static inline int escape(float cx, float cy)
{
    int k = 0;
    for (float x = 0, y = 0; k < 256 && x * x + y * y <= 4; k++) {
        const float next = x * x - y * y + cx;
        y = 2 * x * y + cy;
        x = next;
    }
    return k;
}

SLEY_KERNEL(mandelbrot, (y, x), out(int, 2, count), value(float, step))
{
    sley_at(count, y, x) = escape((float)x * step - 2, (float)y * step - 1.25F);
}

static inline float normal(float x)
{
    return 0.5F + 0.5F * erff(x * 0.70710678F);
}

SLEY_KERNEL(black_scholes, (i), out(float, 1, call), out(float, 1, put), in(float, 2, u), value(float, rate),
            value(float, vol))
{
    const float s = 50 + 20 * sley_at(u, 0, i), k = 50 + 20 * sley_at(u, 1, i), t = 1.25F + sley_at(u, 2, i);
    const float spread = vol * sqrtf(t), d = (logf(s / k) + (rate + 0.5F * vol * vol) * t) / spread;
    const float owed = k * expf(-rate * t), price = s * normal(d) - owed * normal(d - spread);
    sley_at(call, i) = price;
    sley_at(put, i) = price - s + owed;
}

STAR_KERNEL(star7, float, 1)
STAR_KERNEL(star25, float, 4)

#endif
