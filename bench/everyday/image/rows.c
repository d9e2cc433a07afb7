/* Filters on n x n images: RGB to grey, a 5 x 5 blur, Sobel and a threshold, which leave their borders 0, and a 7 x 7
 * convolution that clamps. */
#include "../inputs.h"
#include "../workload.h"
#include "kernels.h"
#include "operands.h"

#include <math.h>

enum { SEED_FIELD, SEED_TAPS };

static sley_index n;
static sley_array rgb, pixels; /* the same bytes, of rank 3 and as structs */
static sley_array stages, greys, blurred, gradient, edges;
static sley_array field, convolved;
static float_taps weights;
static sley_array peers_weights;

#define LAUNCH_INSIDE(kernel, border, ...) \
    sley_launch_at(kernel, sley_dims(border, border), sley_dims(n - 2 * (border), n - 2 * (border)), __VA_ARGS__)

static void run_grey(void)
{
    sley_must(grey(greys.extent, greys, rgb));
}

static void run_grey_pixels(void)
{
    sley_must(grey_pixels(greys.extent, greys, pixels));
}

static void run_blur(void)
{
    sley_must(LAUNCH_INSIDE(blur, 2, blurred, greys));
}

static void run_sobel(void)
{
    sley_must(LAUNCH_INSIDE(sobel, 1, gradient, blurred));
}

static void run_threshold(void)
{
    sley_must(threshold(edges.extent, edges, gradient));
}

static void run_pipeline(void)
{
    run_grey_pixels();
    run_blur();
    run_sobel();
    run_threshold();
}

static void run_conv_clamped(void)
{
    sley_must(conv_clamped(convolved.extent, convolved, field, weights));
}

static void run_conv_split(void)
{
    sley_must(LAUNCH_INSIDE(conv_inside, 3, convolved, field, weights));
    for (sley_index start = 0; start < n; start += n - 3) {
        sley_must(sley_launch_at(conv_clamped, sley_dims(start, 0), sley_dims(3, n), convolved, field, weights));
        sley_must(sley_launch_at(conv_clamped, sley_dims(3, start), sley_dims(n - 6, 3), convolved, field, weights));
    }
}

static const void *set_up(sley_index size)
{
    static image_operands raw;
    n = size;
    rgb = sley_create(uint8_t, n, n, 3);
    pixels = sley_reshape(sley_reinterpret(pixel, rgb), sley_dims(n, n));
    stages = sley_zeros(uint8_t, 4, n, n);
    greys = sley_project(stages, 0);
    blurred = sley_project(stages, 1);
    gradient = sley_project(stages, 2);
    edges = sley_project(stages, 3);
    field = create_noise(sley_dims(n, n), SEED_FIELD);
    convolved = sley_zeros(float, n, n);
    peers_weights = create_noise(sley_dims(49), SEED_TAPS);
    sley_must(sley_download(weights.at, 49, peers_weights));

    const sley_array bytes = sley_reshape(rgb, sley_dims(3 * n * n));
    sley_must(fill_bytes(bytes.extent, bytes));
    run_pipeline(); /* so that each stage has its input, whichever rows run */
    raw = (image_operands){n,
                           address_of(rgb),
                           address_of(greys),
                           address_of(blurred),
                           address_of(gradient),
                           address_of(edges),
                           address_of(field),
                           address_of(peers_weights),
                           address_of(convolved),
                           sley_current_stream()};
    return &raw;
}

static void tear_down(void)
{
    sley_destroy(&rgb);
    sley_destroy(&stages);
    sley_destroy(&field);
    sley_destroy(&convolved);
    sley_destroy(&peers_weights);
}

static bool is_inside(sley_index i, int border)
{
    return i / n >= border && i / n < n - border && i % n >= border && i % n < n - border;
}

static double expect_grey(sley_index i)
{
    return floor((77 * byte_at(3 * i) + 150 * byte_at(3 * i + 1) + 29 * byte_at(3 * i + 2)) / 256.0);
}

static double expect_blur(sley_index i)
{
    double sum = 128;
    if (!is_inside(i, 2))
        return 0;
    for (int y = 0; y < 5; y++)
        for (int x = 0; x < 5; x++)
            sum += binomial[y] * binomial[x] * expect_grey(i + (y - 2) * n + x - 2);
    return floor(sum / 256);
}

static double expect_sobel(sley_index i)
{
    double gx = 0, gy = 0;
    if (!is_inside(i, 1))
        return 0;
    for (int y = 0; y < 3; y++) {
        for (int x = 0; x < 3; x++) {
            const double value = expect_blur(i + (y - 1) * n + x - 1);
            gx += (x - 1) * (1 + y % 2) * value;
            gy += (y - 1) * (1 + x % 2) * value;
        }
    }
    return fmin(255, fabs(gx) + fabs(gy));
}

static double expect_edges(sley_index i)
{
    return expect_sobel(i) > 64 ? 255 : 0;
}

static double expect_conv(sley_index i)
{
    double sum = 0;
    for (int y = 0; y < 7; y++)
        for (int x = 0; x < 7; x++)
            sum += (double)weights.at[7 * y + x] *
                   noise_at(clamp(i / n + y - 3, n) * n + clamp(i % n + x - 3, n), SEED_FIELD);
    return sum;
}

static const workload_row rows[] = {
    {"grey/rank3", EVERYDAY, run_grey, &greys, expect_grey, .tolerance = 0},
    {"grey/struct", VARIANT, run_grey_pixels, &greys, expect_grey, .tolerance = 0},
    {"blur5", EVERYDAY, run_blur, &blurred, expect_blur, .tolerance = 0},
    {"sobel", EVERYDAY, run_sobel, &gradient, expect_sobel, .tolerance = 0},
    {"threshold", EVERYDAY, run_threshold, &edges, expect_edges, .tolerance = 0},
    {"pipeline", VARIANT, run_pipeline, &edges, expect_edges, .tolerance = 0},
    {"conv7/clamped", EVERYDAY, run_conv_clamped, &convolved, expect_conv, .tolerance = 1e-5},
    {"conv7/split", VARIANT, run_conv_split, &convolved, expect_conv, .tolerance = 1e-5},
    {0},
};

const workload image_workload = {IMAGE_SIZE, 1024, set_up, tear_down, rows};
