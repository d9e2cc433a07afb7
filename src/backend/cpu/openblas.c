/* Products by OpenBLAS. Its own threads would make the bits depend on their number, and compete with Sley's for the
 * cores. So the result is cut into tiles by its shape alone, and each tile is one serial call on a thread of Sley's. */
#include "backend/blas.h"
#include "backend/cpu/cpu.h"
#include "backend/cpu/threads.h"
#include "base/optional_library.h"
#include "base/os/module.h"
#include "base/os/thread.h"
#include "base/os/vendor_files.h"

#include <stdio.h>

/* Fortran's interface, in which the four types have one signature. */
typedef void gemm_function(const char *op_a, const char *op_b, const int *m, const int *n, const int *k,
                           const void *alpha, const void *a, const int *lda, const void *b, const int *ldb,
                           const void *beta, void *c, const int *ldc);
typedef void gemv_function(const char *op, const int *rows, const int *columns, const void *alpha, const void *a,
                           const int *lda, const void *x, const int *incx, const void *beta, void *y, const int *incy);

typedef struct openblas_api {
    gemm_function *gemm[4];
    gemv_function *gemv[4];
    const char *(*get_config)(void);
    int (*get_parallel)(void);
    int (*get_threads)(void);
    void (*set_threads)(int count);
} openblas_api;

#define AT(member) offsetof(openblas_api, member)
static const sly_symbol symbols[] = {
    {"sgemm_", AT(gemm[0])},
    {"dgemm_", AT(gemm[1])},
    {"cgemm_", AT(gemm[2])},
    {"zgemm_", AT(gemm[3])},
    {"sgemv_", AT(gemv[0])},
    {"dgemv_", AT(gemv[1])},
    {"cgemv_", AT(gemv[2])},
    {"zgemv_", AT(gemv[3])},
    {"openblas_get_config", AT(get_config)},
    {"openblas_get_parallel", AT(get_parallel)},
    {"openblas_get_num_threads", AT(get_threads)},
    {"openblas_set_num_threads", AT(set_threads)},
};

static openblas_api api;
static bool uses_openmp; /* then its number of threads is OpenMP's, which each thread has for itself */
static int processors;

static bool use_openmp_settings(void *module)
{
    const void *const get = sly_symbol_in(module, "omp_get_max_threads");
    const void *const set = sly_symbol_in(module, "omp_set_num_threads");
    if (!get || !set)
        return false;
    memcpy(&api.get_threads, &get, sizeof get);
    memcpy(&api.set_threads, &set, sizeof set);
    return true;
}

static bool start(sly_optional_library *self)
{
    enum { OPENMP = 2 };
    const char *const config = api.get_config();
    if (strstr(config, "USE64BITINT")) {
        sly_set_cause("that OpenBLAS takes 64-bit integers");
        return false;
    }
    char version[32] = "";
    (void)sscanf(config, "OpenBLAS %31s", version);
    (void)snprintf(self->version, sizeof self->version, "OpenBLAS %s", version);
    uses_openmp = api.get_parallel() == OPENMP && use_openmp_settings(self->module);
    processors = sly_processor_count();
    return true;
}

static sley_status open_openblas(void *state, const char **version)
{
    static const char *const files[] = {SLY_LIBRARY_NAME("libopenblas.so.0", "libopenblas.dll"),
                                        SLY_LIBRARY_NAME(NULL, "openblas.dll"), NULL};
    static sly_optional_library library = {
        "OpenBLAS",    "SLEY_OPENBLAS",     "the package libopenblas0-pthread (Debian) or libopenblas (conda-forge)",
        symbols,       SLY_LENGTH(symbols), &api,
        .start = start};
    (void)state;
    *version = library.version;
    return sly_find_library(&library, files);
}

/* The program may use the same copy of OpenBLAS, and gets its threads back when the last product ends. */
static void count_serial_users(int change)
{
    static sly_mutex lock;
    static int users, programs_threads;
    sly_lock_mutex(&lock);
    if (users == 0)
        programs_threads = api.get_threads();
    users += change;
    if (programs_threads > 1)
        api.set_threads(users > 0 ? 1 : programs_threads);
    sly_unlock_mutex(&lock);
}

typedef struct tiling {
    const sly_gemm *gemm;
    sley_index height, width; /* of a tile */
    sley_index down, across;  /* tiles in each result */
} tiling;

/* Each tile packs its panels of a and b anew, so tiles are few, and smaller than 512 x 512 only to feed 16 cores. */
static sley_index tiles_in_result(const sly_gemm *gemm)
{
    enum { LEAST_WORK = 1 << 19, LEAST_VECTOR_WORK = 1 << 16, EFFICIENT_AREA = 512 * 512, USUAL_CORES = 16 };
    const sley_index area = gemm->m * gemm->n;
    const sley_index least_work = gemm->m == 1 || gemm->n == 1 ? LEAST_VECTOR_WORK : LEAST_WORK;
    const sley_index repaid = area / sly_divide_up(least_work, gemm->k);
    const sley_index tiles = sly_min(processors, sly_max(USUAL_CORES, area / EFFICIENT_AREA));
    return sly_max(sly_min(sly_divide_up(tiles, gemm->batch), repaid), 1);
}

static tiling tiling_of(const sly_gemm *gemm)
{
    enum { ROUND = 16 };
    const sley_index tiles = tiles_in_result(gemm);
    tiling best = {gemm, gemm->m, gemm->n, 1, 1};
    for (sley_index down = 1; tiles > 1 && down <= tiles; down++) {
        const sley_index height = sly_min(sly_round_up(sly_divide_up(gemm->m, down), ROUND), gemm->m);
        const sley_index width = sly_min(sly_round_up(sly_divide_up(gemm->n, tiles / down), ROUND), gemm->n);
        if (tiles % down == 0 && height + width < best.height + best.width)
            best = (tiling){gemm, height, width, sly_divide_up(gemm->m, height), sly_divide_up(gemm->n, width)};
    }
    return best;
}

static char *address_of(const sly_blas_matrix *matrix)
{
    return (char *)matrix->memory + matrix->offset;
}

static void multiply_serially(const sly_gemm *gemm)
{
    static const char ops[] = "NTC";
    const int kind = sly_blas_kind(gemm->scalar);
    sly_gemv gemv;
    if (sly_is_gemv(gemm, &gemv))
        api.gemv[kind](&ops[gemv.matrix.op], &(int){(int)gemv.rows}, &(int){(int)gemv.columns}, &gemm->alpha,
                       address_of(&gemv.matrix), &(int){(int)gemv.matrix.leading}, address_of(&gemv.x),
                       &(int){(int)gemv.x.leading}, &gemm->beta, address_of(&gemv.y), &(int){(int)gemv.y.leading});
    else
        api.gemm[kind](&ops[gemm->a.op], &ops[gemm->b.op], &(int){(int)gemm->m}, &(int){(int)gemm->n},
                       &(int){(int)gemm->k}, &gemm->alpha, address_of(&gemm->a), &(int){(int)gemm->a.leading},
                       address_of(&gemm->b), &(int){(int)gemm->b.leading}, &gemm->beta, address_of(&gemm->c),
                       &(int){(int)gemm->c.leading});
}

/* To that row and column of op(matrix), in that member of the batch. */
static void advance(sly_blas_matrix *matrix, sley_index size, sley_index member, sley_index row, sley_index column)
{
    const sley_index within =
        matrix->op == SLY_AS_STORED ? row + column * matrix->leading : column + row * matrix->leading;
    matrix->offset += (member * matrix->batch_stride + within) * size;
}

static void multiply_tiles(const void *job, sly_range numbers)
{
    const tiling *const tiles = job;
    const sley_index size = sly_scalar_type(tiles->gemm->scalar).size;
    const int openmp_threads = uses_openmp ? api.get_threads() : 1;
    if (openmp_threads > 1)
        api.set_threads(1);
    for (sley_index number = numbers.begin; number < numbers.end; number++) {
        const sley_index row = number % tiles->down * tiles->height;
        const sley_index column = number / tiles->down % tiles->across * tiles->width;
        const sley_index member = number / tiles->down / tiles->across;
        sly_gemm tile = *tiles->gemm;
        tile.m = sly_min(tiles->height, tile.m - row);
        tile.n = sly_min(tiles->width, tile.n - column);
        advance(&tile.a, size, member, row, 0);
        advance(&tile.b, size, member, 0, column);
        advance(&tile.c, size, member, row, column);
        multiply_serially(&tile);
    }
    if (openmp_threads > 1)
        api.set_threads(openmp_threads);
}

static sley_status multiply(void *queue, const sly_gemm *gemm, void *workspace)
{
    enum { LEAST_SHARED_WORK = 1 << 17 };
    const tiling tiles = tiling_of(gemm);
    const sly_range all = {0, tiles.down * tiles.across * gemm->batch};
    (void)queue, (void)workspace;
    if (!uses_openmp)
        count_serial_users(1);
    if (gemm->m * gemm->n * gemm->batch < LEAST_SHARED_WORK / gemm->k)
        multiply_tiles(&tiles, all);
    else
        sly_share_and_balance(multiply_tiles, &tiles, all);
    if (!uses_openmp)
        count_serial_users(-1);
    return SLEY_OK;
}

const sly_blas sly_openblas = {open_openblas, .gemm = multiply};
