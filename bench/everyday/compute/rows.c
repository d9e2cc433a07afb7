/* Mandelbrot on (8n)^2 points, Black-Scholes on n^3 / 4 options, and stencils on n^3 cells. */
#include "../inputs.h"
#include "../workload.h"
#include "kernels.h"
#include "operands.h"

#include <math.h>

static sley_index n, options;
static float step;
static sley_array cells, smoothed, counts;
static sley_array terms; /* a view of the cells, with a row for each term of an option */
static sley_array prices, call_prices, put_prices;

static const void *set_up(sley_index size)
{
    static compute_operands raw;
    n = size;
    options = n * n * n / 4;
    step = 2.5F / (float)(8 * n);
    cells = create_noise(sley_dims(n, n, n), 0);
    smoothed = sley_zeros(float, n, n, n);
    counts = sley_zeros(int, 8 * n, 8 * n);
    terms = sley_reshape(cells, sley_dims(4, options));
    prices = sley_zeros(float, 2, options);
    call_prices = sley_project(prices, 0);
    put_prices = sley_project(prices, 1);
    raw = (compute_operands){n,
                             address_of(cells),
                             address_of(smoothed),
                             address_of(counts),
                             address_of(call_prices),
                             address_of(put_prices),
                             sley_current_stream()};
    return &raw;
}

static void tear_down(void)
{
    sley_destroy(&cells);
    sley_destroy(&smoothed);
    sley_destroy(&counts);
    sley_destroy(&prices);
}

static void run_mandelbrot(void)
{
    sley_must(mandelbrot(counts.extent, counts, step));
}

static void run_black_scholes(void)
{
    sley_must(black_scholes(call_prices.extent, call_prices, put_prices, terms, 0.02F, 0.3F));
}

static void run_star7(void)
{
    sley_must(sley_launch_at(star7, sley_dims(1, 1, 1), sley_dims(n - 2, n - 2, n - 2), smoothed, cells));
}

static void run_star25(void)
{
    sley_must(sley_launch_at(star25, sley_dims(4, 4, 4), sley_dims(n - 8, n - 8, n - 8), smoothed, cells));
}

static double expect_count(sley_index i)
{
    const sley_index y = i / (8 * n), x = i % (8 * n);
    return escape((float)x * step - 2, (float)y * step - 1.25F);
}

static double cell_at(sley_index i)
{
    return noise_at(i, 0);
}

/* The calls, and then the puts. */
static double expect_price(sley_index i)
{
    const sley_index option = i % options;
    const double spot = 50 + 20 * cell_at(option), strike = 50 + 20 * cell_at(options + option);
    const double years = 1.25 + cell_at(2 * options + option), spread = 0.3 * sqrt(years);
    const double d = (log(spot / strike) + 0.065 * years) / spread, owed = strike * exp(-0.02 * years);
    const double call = (spot * erfc(-d / sqrt(2)) - owed * erfc((spread - d) / sqrt(2))) / 2;
    return i < options ? call : call - spot + owed;
}

static double expect_star(sley_index i, int radius)
{
    double sum = -2 * cell_at(i);
    for (sley_index stride = 1; stride <= n * n; stride *= n) {
        if (i / stride % n < radius || i / stride % n >= n - radius)
            return 0;
        for (int r = 1; r <= radius; r++)
            sum += 0.25 / r * (cell_at(i - r * stride) + cell_at(i + r * stride));
    }
    return sum;
}

static double expect_star7(sley_index i)
{
    return expect_star(i, 1);
}

static double expect_star25(sley_index i)
{
    return expect_star(i, 4);
}

static const workload_row rows[] = {
    {"mandelbrot", EVERYDAY, run_mandelbrot, &counts, expect_count, .tolerance = 1e-2},
    {"black_scholes", EVERYDAY, run_black_scholes, &prices, expect_price, .tolerance = 1e-4},
    {"stencil7", EVERYDAY, run_star7, &smoothed, expect_star7, .tolerance = 1e-5},
    {"stencil25", EVERYDAY, run_star25, &smoothed, expect_star25, .tolerance = 1e-5},
    {0},
};

const workload compute_workload = {COMPUTE_SIZE, 64, set_up, tear_down, rows};
