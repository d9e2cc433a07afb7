#include "../openmp.h"
#include "../openmp_loops.h"
#include "operands.h"

#include <stdlib.h>

/* A macro, since OpenMP moves the loop to a function of its own before a filter could be inlined. */
#define STAGE(name, result, source, border)                                                           \
    static void name(const void *data)                                                                \
    {                                                                                                 \
        const image_operands *const on = data;                                                        \
        _Pragma("omp parallel for") for (int64_t y = border; y < on->n - border; y++)                 \
        {                                                                                             \
            const int64_t n = on->n;                                                                  \
            const uint8_t *const from = on->source;                                                   \
            uint8_t *const to = on->result;                                                           \
            _Pragma("omp simd") for (int64_t i = y * n + border; i < y * n + n - border; i++) to[i] = \
                name##_at(from, i, n);                                                                \
        }                                                                                             \
    }

static inline uint8_t grey_at(const uint8_t *a, int64_t i, int64_t n)
{
    (void)n;
    return (uint8_t)((77 * a[3 * i] + 150 * a[3 * i + 1] + 29 * a[3 * i + 2]) >> 8);
}

static inline uint8_t blur_at(const uint8_t *a, int64_t i, int64_t n)
{
    static const int binomial[5] = {1, 4, 6, 4, 1};
    int sum = 128;
#pragma GCC unroll 25
    for (int k = 0; k < 25; k++)
        sum += binomial[k / 5] * binomial[k % 5] * a[i + (k / 5 - 2) * n + k % 5 - 2];
    return (uint8_t)(sum >> 8);
}

static inline uint8_t sobel_at(const uint8_t *a, int64_t i, int64_t n)
{
    const int p = a[i + n + 1] - a[i - n - 1], q = a[i - n + 1] - a[i + n - 1];
    const int g = abs(p + q + 2 * (a[i + 1] - a[i - 1])) + abs(p - q + 2 * (a[i + n] - a[i - n]));
    return (uint8_t)(g > 255 ? 255 : g);
}

static inline uint8_t threshold_at(const uint8_t *a, int64_t i, int64_t n)
{
    (void)n;
    return a[i] > 64 ? 255 : 0;
}

STAGE(grey, greys, rgb, 0)
STAGE(blur, blurred, greys, 2)
STAGE(sobel, gradient, blurred, 1)
STAGE(threshold, edges, gradient, 0)

static void pipeline(const void *data)
{
    grey(data);
    blur(data);
    sobel(data);
    threshold(data);
}

static void convolve(const void *data)
{
    const image_operands *const on = data;
    convolve_float(on->convolved, on->field, on->weights, on->n, on->n);
}

const peer OPENMP_LIST(image_peers)[] = {
    {"grey", PEER_NAME, grey},
    {"blur5", PEER_NAME, blur},
    {"sobel", PEER_NAME, sobel},
    {"threshold", PEER_NAME, threshold},
    {"pipeline", PEER_NAME, pipeline},
    {"conv7", PEER_NAME, convolve},
    {NULL, NULL, NULL},
};
