/* Runs the functions of peers.ispc on OpenMP's threads. */
#include "../peers.h"
#include "operands.h"

#include <stddef.h>

#ifdef BENCH_HAS_ISPC

enum { OPTIONS_PER_CALL = 4096 };

typedef void mandelbrot_row(int *counts, int side, float step, float cy);
typedef void price_options(float *call, float *put, const float *terms, int stride, int count);
extern mandelbrot_row mandelbrot_row_narrow, mandelbrot_row_wide;
extern price_options price_options_narrow, price_options_wide;

static void mandelbrot(const compute_operands *on, mandelbrot_row *draw)
{
    const int side = 8 * (int)on->n;
    const float step = 2.5F / (float)side;
#pragma omp parallel for schedule(dynamic)
    for (int64_t row = 0; row < side; row++)
        draw(on->counts + row * side, side, step, (float)row * step - 1.25F);
}

static void black_scholes(const compute_operands *on, price_options *price)
{
    const int options = (int)(on->n * on->n * on->n / 4);
#pragma omp parallel for
    for (int first = 0; first < options; first += OPTIONS_PER_CALL) {
        const int count = options - first < OPTIONS_PER_CALL ? options - first : OPTIONS_PER_CALL;
        price(on->call + first, on->put + first, on->cells + first, options, count);
    }
}

static void mandelbrot_narrow(const void *data)
{
    mandelbrot(data, mandelbrot_row_narrow);
}

static void mandelbrot_wide(const void *data)
{
    mandelbrot(data, mandelbrot_row_wide);
}

static void black_scholes_narrow(const void *data)
{
    black_scholes(data, price_options_narrow);
}

static void black_scholes_wide(const void *data)
{
    black_scholes(data, price_options_wide);
}

#endif

const peer ispc_peers[] = {
#ifdef BENCH_HAS_ISPC
    {"mandelbrot", "ISPC", mandelbrot_narrow},
    {"mandelbrot", "ISPC, two vectors", mandelbrot_wide},
    {"black_scholes", "ISPC", black_scholes_narrow},
    {"black_scholes", "ISPC, two vectors", black_scholes_wide},
#endif
    {NULL, NULL, NULL},
};
