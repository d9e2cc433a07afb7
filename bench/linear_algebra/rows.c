/* Products and transforms beside their libraries, called directly. Each library's result is Sley's check. */
#include "../rows.h"
#include "../everyday/sparse/matrices.h"
#include "../everyday/workload.h"
#include "peers.h"

#include <complex.h>
#include <math.h>

static const problem gpu_problems[] = {
    {"matmul/4096", PRODUCT, SLEY_FLOAT32, 1, .sizes = {4096, 4096, 4096}},
    {"matmul/4096 doubles", PRODUCT, SLEY_FLOAT64, 1, .sizes = {4096, 4096, 4096}},
    {"matmul/2048 complex", PRODUCT, SLEY_COMPLEX64, 1, .sizes = {2048, 2048, 2048}},
    {"matmul/256", PRODUCT, SLEY_FLOAT32, 1, .sizes = {256, 256, 256}},
    {"matmul/batch of 32", PRODUCT, SLEY_FLOAT32, 16384, .sizes = {32, 32, 32}},
    {"matmul/vector", PRODUCT, SLEY_FLOAT32, 1, .sizes = {8192, 1, 8192}},
    {"fft/2^24", FFT, SLEY_COMPLEX64, 1, .sizes = {1 << 24}},
    {"fft/batch of 1024", FFT, SLEY_COMPLEX64, 16384, .sizes = {1024}},
    {"fft/batch of 1009", FFT, SLEY_COMPLEX64, 8192, .sizes = {1009}},
    {"fft/256^3 doubles", FFT, SLEY_COMPLEX128, 1, .sizes = {256, 256, 256}},
    {"ifft/4096^2", INVERSE_FFT, SLEY_COMPLEX64, 1, .sizes = {4096, 4096}},
    {"rfft/4096^2", REAL_FFT, SLEY_COMPLEX64, 1, .sizes = {4096, 4096}},
    {"irfft/4096^2", INVERSE_REAL_FFT, SLEY_COMPLEX64, 1, .sizes = {4096, 4096}},
    {"csr/stencil", SPARSE_PRODUCT, SLEY_FLOAT32, 1, .sizes = {128 * 128 * 128, 1}},
    {"csr/power law", SPARSE_PRODUCT, SLEY_FLOAT32, 1, {1 << 21, 1}, true},
    {"csr/stencil by 32", SPARSE_PRODUCT, SLEY_FLOAT32, 1, .sizes = {64 * 64 * 64, 32}},
    {"csr/power law by 32", SPARSE_PRODUCT, SLEY_FLOAT32, 1, {1 << 18, 32}, true},
    {0},
};

static const problem cpu_problems[] = {
    {"matmul/2048", PRODUCT, SLEY_FLOAT32, 1, .sizes = {2048, 2048, 2048}},
    {"matmul/1024 doubles", PRODUCT, SLEY_FLOAT64, 1, .sizes = {1024, 1024, 1024}},
    {"matmul/1024 complex", PRODUCT, SLEY_COMPLEX64, 1, .sizes = {1024, 1024, 1024}},
    {"matmul/256", PRODUCT, SLEY_FLOAT32, 1, .sizes = {256, 256, 256}},
    {"matmul/batch of 32", PRODUCT, SLEY_FLOAT32, 4096, .sizes = {32, 32, 32}},
    {"matmul/vector", PRODUCT, SLEY_FLOAT32, 1, .sizes = {4096, 1, 4096}},
    {"fft/2^22", FFT, SLEY_COMPLEX64, 1, .sizes = {1 << 22}},
    {"fft/batch of 1024", FFT, SLEY_COMPLEX64, 4096, .sizes = {1024}},
    {"fft/batch of 1009", FFT, SLEY_COMPLEX64, 1024, .sizes = {1009}},
    {"fft/128^3 doubles", FFT, SLEY_COMPLEX128, 1, .sizes = {128, 128, 128}},
    {"fft/2048^2", FFT, SLEY_COMPLEX64, 1, .sizes = {2048, 2048}},
    /* On its own threads, oneMKL 2026.1 scales a large inverse of two axes twice. */
    {"ifft/batch of 1024", INVERSE_FFT, SLEY_COMPLEX64, 4096, .sizes = {1024}},
    {"rfft/2048^2", REAL_FFT, SLEY_COMPLEX64, 1, .sizes = {2048, 2048}},
    {"irfft/2048^2", INVERSE_REAL_FFT, SLEY_COMPLEX64, 1, .sizes = {2048, 2048}},
    {"csr/stencil", SPARSE_PRODUCT, SLEY_FLOAT32, 1, .sizes = {64 * 64 * 64, 1}},
    {"csr/power law", SPARSE_PRODUCT, SLEY_FLOAT32, 1, {1 << 18, 1}, true},
    {"csr/stencil by 32", SPARSE_PRODUCT, SLEY_FLOAT32, 1, .sizes = {32 * 32 * 32, 32}},
    {"csr/power law by 32", SPARSE_PRODUCT, SLEY_FLOAT32, 1, {1 << 15, 32}, true},
    {0},
};

typedef struct job {
    const problem *problem;
    sley_array result, a, b;
    sley_csr sparse;
    sley_extent axes;
} job;

static sley_status call_sley(const job *it)
{
    static sley_status (*const transforms[])(sley_array, sley_array, sley_extent) = {
        [FFT] = sley_fft, [INVERSE_FFT] = sley_ifft, [REAL_FFT] = sley_rfft, [INVERSE_REAL_FFT] = sley_irfft};
    if (it->problem->kind == PRODUCT)
        return sley_matmul(it->result, it->a, it->b);
    if (it->problem->kind == SPARSE_PRODUCT)
        return sley_csr_matmul(it->result, it->sparse, it->b);
    return transforms[it->problem->kind](it->result, it->a, it->axes);
}

static void run_sley(const void *work)
{
    sley_must(call_sley(work));
}

static sley_array reals_of(sley_array array)
{
    const bool has_doubles = array.type.scalar == SLEY_FLOAT64 || array.type.scalar == SLEY_COMPLEX128;
    return has_doubles ? sley_reinterpret(double, array) : sley_reinterpret(float, array);
}

static sley_array create_random(sley_scalar scalar, sley_extent extent)
{
    static uint64_t seed;
    const sley_type types[] = {sley_type_of(float), sley_type_of(double), sley_type_of(float complex),
                               sley_type_of(double complex)};
    const sley_array array = sley_create_as(types[scalar - SLEY_FLOAT32], extent);
    sley_must(sley_fill_random(reals_of(array), ++seed));
    return array;
}

/* The spectrum of an inverse real transform is that of a real signal, as cuFFT needs. */
static sley_status set_up_transform(job *it)
{
    const problem *const what = it->problem;
    sley_extent signal = sley_dims(what->batch, what->sizes[0], what->sizes[1], what->sizes[2]);
    it->axes = sley_dims(1, 2, 3);
    it->axes.rank = rank_of(what);
    signal.rank = 1 + it->axes.rank;
    if (what->kind < REAL_FFT) {
        it->a = create_random(what->scalar, signal);
        it->result = create_random(what->scalar, signal);
        return SLEY_OK;
    }
    sley_extent half = signal;
    half.size[half.rank - 1] = half.size[half.rank - 1] / 2 + 1;
    const sley_array real = create_random(is_in_doubles(what) ? SLEY_FLOAT64 : SLEY_FLOAT32, signal);
    const sley_array spectrum = create_random(what->scalar, half);
    it->a = what->kind == REAL_FFT ? real : spectrum;
    it->result = what->kind == REAL_FFT ? spectrum : real;
    return sley_rfft(spectrum, real, it->axes);
}

static void set_up_sparse(job *it)
{
    const int rows = it->problem->sizes[0], width = it->problem->sizes[1];
    const csr_pattern pattern =
        it->problem->has_power_law ? make_power_law_pattern(rows) : make_stencil_pattern((int)lround(cbrt(rows)));
    const sley_extent dense = width == 1 ? sley_dims(rows) : sley_dims(rows, width);
    it->a = create_random(SLEY_FLOAT32, sley_dims(pattern.count));
    it->b = create_random(SLEY_FLOAT32, dense);
    it->result = create_random(SLEY_FLOAT32, dense);
    it->sparse = (sley_csr){rows, rows, sley_create(int, rows + 1), sley_create(int, pattern.count), it->a};
    sley_must(sley_upload(it->sparse.start, pattern.start, rows + 1));
    sley_must(sley_upload(it->sparse.column, pattern.column, pattern.count));
    free(pattern.start);
    free(pattern.column);
}

static sley_status set_up(job *it)
{
    const problem *const what = it->problem;
    if (what->kind == SPARSE_PRODUCT) {
        set_up_sparse(it);
    } else if (what->kind == PRODUCT) {
        it->a = create_random(what->scalar, sley_dims(what->batch, what->sizes[0], what->sizes[2]));
        it->b = create_random(what->scalar, sley_dims(what->batch, what->sizes[2], what->sizes[1]));
        it->result = create_random(what->scalar, sley_dims(what->batch, what->sizes[0], what->sizes[1]));
    } else {
        return set_up_transform(it);
    }
    return SLEY_OK;
}

static double real_at(const void *reals, sley_index k, bool are_doubles)
{
    return are_doubles ? ((const double *)reals)[k] : ((const float *)reals)[k];
}

/* By the 2-norm of the difference. */
static void check_against(const job *it, const void *sleys, const contender *library)
{
    const bool are_doubles = is_in_doubles(it->problem);
    sley_must(sley_fill(it->result, 0));
    library->run(library->work);
    void *const theirs = download_all(it->result);
    double errors = 0, squares = 0;
    for (sley_index k = 0, count = sley_count(reals_of(it->result)); k < count; k++) {
        const double expected = real_at(theirs, k, are_doubles), error = real_at(sleys, k, are_doubles) - expected;
        errors += error * error;
        squares += expected * expected;
    }
    free(theirs);
    if (!(sqrt(errors / squares) < (are_doubles ? 1e-13 : 1e-5)))
        give_up(it->problem->name, "Sley and the library disagree");
}

static void *address_if_any(sley_array array)
{
    return sley_valid(array) ? address_of(array) : NULL;
}

static void time_job(benchmark *bench, const job *it, bool on_gpu)
{
    row work = {it->problem->name, .target = 0.95, .rounds = 11, .count = 1, {{"Sley", run_sley, .work = it}}};
    void *const sleys = download_all(it->result);
    const library_call call = {it->problem,
                               address_of(it->result),
                               address_of(it->a),
                               address_if_any(it->b),
                               address_if_any(it->sparse.start),
                               address_if_any(it->sparse.column),
                               (int)sley_count(it->sparse.column),
                               sley_current_stream()};
    for (int form = 0;; form++) {
        const contender library = on_gpu ? prepare_cuda_library(&call, form) : prepare_cpu_library(&call, form);
        if (!library.name)
            break;
        check_against(it, sleys, &library);
        add_peer(&work, library);
    }
    free(sleys);
    measure(bench, &work);
}

void run_linear_algebra_rows(benchmark *bench, bool on_gpu)
{
    if (!on_gpu)
        open_cpu_libraries();
    for (const problem *next = on_gpu ? gpu_problems : cpu_problems; next->name; next++) {
        if (!is_wanted(bench, next->name))
            continue;
        job it = {.problem = next};
        sley_status status = set_up(&it);
        if (status == SLEY_OK)
            status = call_sley(&it);
        if (status == SLEY_ERROR_UNSUPPORTED) {
            printf("%-26s skipped: its library is missing\n", next->name);
        } else {
            sley_must(status);
            time_job(bench, &it, on_gpu);
        }
        sley_array *const arrays[] = {&it.result, &it.a, &it.b, &it.sparse.start, &it.sparse.column, NULL};
        for (int k = 0; arrays[k]; k++)
            sley_must(sley_destroy(arrays[k]));
    }
}
