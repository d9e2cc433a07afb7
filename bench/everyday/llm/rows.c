/* The blocks of a transformer, on n x n/2 activations and n x n weights. */
#include "../inputs.h"
#include "../workload.h"
#include "kernels.h"
#include "operands.h"

#include <dlfcn.h>
#include <math.h>
#include <string.h>

enum { SEED_X, SEED_W, SEED_V };

static sley_index n, d;
static sley_array x, w, w16, v, y, u;   /* as in llm_operands */
static sley_array left, right, product; /* d x d views, of x and of y */

static const void *set_up(sley_index size)
{
    static llm_operands raw;
    n = size;
    d = n / 2;
    x = create_noise(sley_dims(n, d), SEED_X);
    w = create_noise(sley_dims(n, n), SEED_W);
    v = create_noise(sley_dims(n), SEED_V);
    w16 = sley_create(sley_half, n, n);
    y = sley_zeros(float, n, d);
    u = sley_zeros(float, n);
    sley_must(sley_copy(w16, w));
    left = sley_slice(x, 0, 0, d, 1);
    right = sley_slice(x, 0, d, d, 1);
    product = sley_slice(y, 0, 0, d, 1);
    raw = (llm_operands){n,
                         d,
                         address_of(x),
                         address_of(w),
                         address_of(v),
                         address_of(w16),
                         address_of(y),
                         address_of(u),
                         sley_current_stream()};
    return &raw;
}

static void tear_down(void)
{
    sley_destroy(&x);
    sley_destroy(&w);
    sley_destroy(&w16);
    sley_destroy(&v);
    sley_destroy(&y);
    sley_destroy(&u);
}

static void run_softmax_row(void)
{
    sley_must(softmax_row(sley_dims(n), y, x));
}

static void run_softmax_tile(void)
{
    sley_must(softmax_tile(sley_dims(n * THREADS), y, x));
}

static void run_softmax_library(void)
{
    sley_must(sley_reduce_axes(u, x, sley_dims(1), SLEY_MAX));
    sley_must(exp_less(y.extent, y, x, u));
    sley_must(sley_reduce_axes(u, y, sley_dims(1), SLEY_SUM));
    sley_must(divide(y.extent, y, u));
}

static void run_rms_row(void)
{
    sley_must(rms_row(sley_dims(n), y, x, v));
}

static void run_rms_tile(void)
{
    sley_must(rms_tile(sley_dims(n * THREADS), y, x, v));
}

static void run_matvec_row(void)
{
    sley_must(matvec_row(sley_dims(n), u, w, v));
}

static void run_matvec_tile(void)
{
    sley_must(matvec_tile(sley_dims(n * THREADS), u, w, v));
}

static void run_matvec16_row(void)
{
    sley_must(matvec16_row(sley_dims(n), u, w16, v));
}

static void run_matvec16_tile(void)
{
    sley_must(matvec16_tile(sley_dims(n * THREADS), u, w16, v));
}

static void run_gelu(void)
{
    sley_must(gelu(y.extent, y, x));
}

static void run_matmul(void)
{
    sley_must(matmul(sley_dims(d / 8, d / 8), product, left, right));
}

/* Opened at run time, so that the benchmark also starts without it. */
static struct {
    void *handle;
    int (*create)(void **handle);
    int (*set_stream)(void *handle, void *stream);
    int (*sgemm)(void *handle, int transpose_a, int transpose_b, int rows, int columns, int depth, const float *alpha,
                 const void *a, int a_stride, const void *b, int b_stride, const float *beta, void *c, int c_stride);
} cublas;

static bool has_cublas(void)
{
    void *const library = strncmp(sley_device_name(), "cuda", 4) == 0 ? dlopen("libcublas.so.13", RTLD_NOW) : NULL;
    if (!library)
        return false;
    *(void **)&cublas.create = dlsym(library, "cublasCreate_v2");
    *(void **)&cublas.set_stream = dlsym(library, "cublasSetStream_v2");
    *(void **)&cublas.sgemm = dlsym(library, "cublasSgemm_v2");
    return cublas.create && cublas.set_stream && cublas.sgemm;
}

/* cuBLAS is column-major, so the factors change places. */
static void run_cublas(void)
{
    const int side = (int)d;
    const float one = 1, zero = 0;
    sley_span a, b, c;
    sley_must(sley_access(&a, left, SLEY_READ));
    sley_must(sley_access(&b, right, SLEY_READ));
    sley_must(sley_access(&c, product, SLEY_WRITE));
    if ((!cublas.handle && cublas.create(&cublas.handle) != 0) || cublas.set_stream(cublas.handle, c.stream) != 0 ||
        cublas.sgemm(cublas.handle, 0, 0, side, side, side, &one, b.data, side, a.data, side, &zero, c.data, side) != 0)
        give_up("matmul/cublas", "cuBLAS failed");
}

static double x_at(sley_index r, sley_index k)
{
    return noise_at(r * d + k, SEED_X);
}

static double expect_softmax(sley_index i)
{
    double total = 0;
    for (sley_index k = 0; k < d; k++)
        total += exp(x_at(i / d, k));
    return exp(x_at(i / d, i % d)) / total;
}

static double expect_rms(sley_index i)
{
    double squares = 0;
    for (sley_index k = 0; k < d; k++)
        squares += x_at(i / d, k) * x_at(i / d, k);
    return x_at(i / d, i % d) * noise_at(i % d, SEED_V) / sqrt(squares / (double)d + 1e-5);
}

static double expect_matvec(sley_index i)
{
    double sum = 0;
    for (sley_index k = 0; k < n; k++)
        sum += (double)noise_at(i * n + k, SEED_W) * noise_at(k, SEED_V);
    return sum;
}

static double expect_matmul(sley_index i)
{
    double sum = 0;
    for (sley_index k = 0; k < d; k++)
        sum += x_at(i / d, k) * x_at(d + k, i % d);
    return sum;
}

static double expect_gelu(sley_index i)
{
    const double value = noise_at(i, SEED_X), pi = acos(-1);
    return value / 2 * (1 + tanh(sqrt(2 / pi) * (value + 0.044715 * pow(value, 3))));
}

static const workload_row rows[] = {
    {"softmax/row", EVERYDAY, run_softmax_row, &y, expect_softmax, .tolerance = 1e-4},
    {"softmax/tile", VARIANT, run_softmax_tile, &y, expect_softmax, .tolerance = 1e-4},
    {"softmax/lib", VARIANT, run_softmax_library, &y, expect_softmax, .tolerance = 1e-4},
    {"rmsnorm/row", EVERYDAY, run_rms_row, &y, expect_rms, .tolerance = 1e-4},
    {"rmsnorm/tile", VARIANT, run_rms_tile, &y, expect_rms, .tolerance = 1e-4},
    {"matvec/row", EVERYDAY, run_matvec_row, &u, expect_matvec, .tolerance = 1e-4},
    {"matvec/tile", VARIANT, run_matvec_tile, &u, expect_matvec, .tolerance = 1e-4},
    {"matvec16/row", EVERYDAY, run_matvec16_row, &u, expect_matvec, .tolerance = 1e-3},
    {"matvec16/tile", VARIANT, run_matvec16_tile, &u, expect_matvec, .tolerance = 1e-3},
    {"gelu", EVERYDAY, run_gelu, &y, expect_gelu, .tolerance = 1e-4},
    {"matmul/tile", VARIANT, run_matmul, &product, expect_matmul, .tolerance = 1e-4},
    {"matmul/cublas", VARIANT, run_cublas, &product, expect_matmul, .tolerance = 1e-4, .can_run = has_cublas},
    {0},
};

const workload llm_workload = {8192, 1024, set_up, tear_down, rows};
