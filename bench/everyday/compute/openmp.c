#include "../openmp.h"
#include "../openmp_loops.h"
#include "operands.h"

static void mandelbrot(const void *data)
{
    const compute_operands *const on = data;
    const int64_t side = 8 * on->n;
    const float step = 2.5F / (float)side;
#pragma omp parallel for schedule(dynamic)
    for (int64_t row = 0; row < side; row++) {
        for (int64_t column = 0; column < side; column++) {
            const float cx = (float)column * step - 2, cy = (float)row * step - 1.25F;
            int count = 0;
            for (float x = 0, y = 0; count < 256 && x * x + y * y <= 4; count++) {
                const float next = x * x - y * y + cx;
                y = 2 * x * y + cy;
                x = next;
            }
            on->counts[row * side + column] = count;
        }
    }
}

static inline float normal(float x)
{
    return 0.5F + 0.5F * erff(x * 0.70710678F);
}

static void black_scholes(const void *data)
{
    const compute_operands *const on = data;
    const int64_t options = on->n * on->n * on->n / 4;
    const float *const terms = on->cells;
    float *const call = on->call, *const put = on->put;
#pragma omp parallel for simd
    for (int64_t i = 0; i < options; i++) {
        const float spot = 50 + 20 * terms[i], strike = 50 + 20 * terms[options + i],
                    years = 1.25F + terms[2 * options + i];
        const float spread = 0.3F * sqrtf(years), d = (logf(spot / strike) + 0.065F * years) / spread;
        const float owed = strike * expf(-0.02F * years), price = spot * normal(d) - owed * normal(d - spread);
        call[i] = price;
        put[i] = price - spot + owed;
    }
}

static void stencil7(const void *data)
{
    const compute_operands *const on = data;
    stencil7_float(on->smoothed, on->cells, on->n, on->n, on->n);
}

static void stencil25(const void *data)
{
    const compute_operands *const on = data;
    const int64_t n = on->n;
#pragma omp parallel for collapse(2)
    for (int64_t z = 4; z < n - 4; z++)
        for (int64_t y = 4; y < n - 4; y++)
            smooth_row_float(on->smoothed + (z * n + y) * n, on->cells + (z * n + y) * n, n * n, n, 4);
}

const peer OPENMP_LIST(compute_peers)[] = {
    {"mandelbrot", PEER_NAME, mandelbrot},
    {"black_scholes", PEER_NAME, black_scholes},
    {"stencil7", PEER_NAME, stencil7},
    {"stencil25", PEER_NAME, stencil25},
    {NULL, NULL, NULL},
};
