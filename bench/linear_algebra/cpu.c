/* OpenBLAS and oneMKL, each on as many threads of its own as Sley has. They are opened here, so building needs neither.
 */
#include "peers.h"

#include <dlfcn.h>
#include <sched.h>
#include <string.h>

static void *openblas, *mkl;
static library_call wanted;

/* Sets a pointer to a function. */
#define FIND(pointer, library, name) memcpy(&(pointer), &(void *){dlsym(library, name)}, sizeof(pointer))

/* OMP_PROC_BIND ties this thread to one core, and the threads that OpenBLAS starts would inherit that. */
static void open_openblas(void)
{
    cpu_set_t own, all;
    void (*set_threads)(int);
    CPU_ZERO(&all);
    for (size_t core = 0; core < CPU_SETSIZE; core++)
        CPU_SET(core, &all);
    if (sched_getaffinity(0, sizeof own, &own) != 0 || sched_setaffinity(0, sizeof all, &all) != 0)
        return;
    openblas = dlopen("libopenblas.so.0", RTLD_LAZY);
    if (openblas) {
        FIND(set_threads, openblas, "openblas_set_num_threads");
        set_threads(sley_cpu_threads());
    }
    (void)sched_setaffinity(0, sizeof own, &own);
}

void open_cpu_libraries(void)
{
    enum { MKL_THREADING_GNU = 3 };
    static const char *const mkl_files[] = {"libmkl_rt.so.3", "/usr/local/lib/libmkl_rt.so.3", "libmkl_rt.so.2", NULL};
    open_openblas();
    for (const char *const *file = mkl_files; !mkl && *file; file++)
        mkl = dlopen(*file, RTLD_LAZY);
    int (*set)(int);
    if (mkl) {
        FIND(set, mkl, "MKL_Set_Threading_Layer");
        set(MKL_THREADING_GNU);
        FIND(set, mkl, "MKL_Set_Num_Threads");
        set(sley_cpu_threads());
    }
}

static void (*gemm)(const char *, const char *, const int *, const int *, const int *, const void *, const void *,
                    const int *, const void *, const int *, const void *, void *, const int *);
static void (*gemv)(const char *, const int *, const int *, const void *, const void *, const int *, const void *,
                    const int *, const void *, void *, const int *);

/* A batch is shared among OpenMP's threads. Its products are too small for OpenBLAS to share. */
static void multiply(const void *unused)
{
    static const float floats[] = {1, 0, 0};
    static const double doubles[] = {1, 0, 0};
    const problem *const it = wanted.problem;
    const int m = it->sizes[0], n = it->sizes[1], k = it->sizes[2], step = 1;
    const void *const one = is_in_doubles(it) ? (const void *)doubles : floats;
    const void *const zero = is_in_doubles(it) ? (const void *)&doubles[1] : &floats[1];
    const size_t size = (is_in_doubles(it) ? 8U : 4U) * (it->scalar >= SLEY_COMPLEX64 ? 2U : 1U);
    (void)unused;
    if (n == 1) {
        gemv("T", &k, &m, one, wanted.a, &k, wanted.b, &step, zero, wanted.result, &step);
    } else if (it->batch == 1) {
        gemm("N", "N", &n, &m, &k, one, wanted.b, &n, wanted.a, &k, zero, wanted.result, &n);
    } else {
#pragma omp parallel for
        for (int member = 0; member < it->batch; member++)
            gemm("N", "N", &n, &m, &k, one, (char *)wanted.b + size * (size_t)(member * k * n), &n,
                 (char *)wanted.a + size * (size_t)(member * m * k), &k, zero,
                 (char *)wanted.result + size * (size_t)(member * m * n), &n);
    }
}

static void *descriptor;
static long (*compute)(void *, void *, ...);

static void transform(const void *unused)
{
    (void)unused;
    if (compute(descriptor, wanted.a, wanted.result) != 0)
        give_up(wanted.problem->name, "oneMKL failed");
}

/* The numbers are those of mkl_dfti.h. */
static void plan_transform(const problem *it)
{
    enum { SCALE = 5, COUNT = 7, STORAGE = 10, PLACEMENT = 11, STRIDES = 12, DISTANCE = 14 };
    enum { COMPLEX = 32, REAL = 33, SINGLE = 35, DOUBLE = 36, COMPLEX_COMPLEX = 39, NOT_IN_PLACE = 44 };
    long (*create)(void **, int, int, long, ...), (*set)(void *, int, ...), (*commit)(void *), (*release)(void **);
    const bool is_inverse = it->kind == INVERSE_FFT || it->kind == INVERSE_REAL_FFT;
    FIND(create, mkl, "DftiCreateDescriptor");
    FIND(set, mkl, "DftiSetValue");
    FIND(commit, mkl, "DftiCommitDescriptor");
    FIND(release, mkl, "DftiFreeDescriptor");
    FIND(compute, mkl, is_inverse ? "DftiComputeBackward" : "DftiComputeForward");
    if (descriptor)
        release(&descriptor);

    const int rank = rank_of(it), precision = is_in_doubles(it) ? DOUBLE : SINGLE;
    const int domain = it->kind >= REAL_FFT ? REAL : COMPLEX;
    const long sizes[] = {it->sizes[0], it->sizes[1], it->sizes[2]};
    long status = rank == 1 ? create(&descriptor, precision, domain, 1, sizes[0])
                            : create(&descriptor, precision, domain, rank, sizes);
    for (int is_output = 0; is_output <= 1; is_output++) {
        const bool is_halved = domain == REAL && is_output != is_inverse;
        long strides[4] = {0};
        strides[rank] = 1;
        for (int axis = rank - 1; axis > 0; axis--)
            strides[axis] = strides[axis + 1] * (is_halved && axis == rank - 1 ? sizes[axis] / 2 + 1 : sizes[axis]);
        status |= set(descriptor, STRIDES + is_output, strides);
        status |= set(descriptor, DISTANCE + is_output, (long)points_of(it, is_halved));
    }
    status |= set(descriptor, PLACEMENT, NOT_IN_PLACE) | set(descriptor, STORAGE, COMPLEX_COMPLEX);
    status |= set(descriptor, COUNT, (long)it->batch) | set(descriptor, SCALE, 1 / (double)points_of(it, false));
    if (status != 0 || commit(descriptor) != 0)
        give_up(it->name, "oneMKL can't plan it");
}

static void multiply_sparse(const void *unused)
{
    const int rows = wanted.problem->sizes[0], width = wanted.problem->sizes[1];
    const int *const start = wanted.start, *const column = wanted.column;
    const float *const entry = wanted.a, *const b = wanted.b;
    (void)unused;
#pragma omp parallel for schedule(dynamic, 1024)
    for (int i = 0; i < rows; i++) {
        float *const restrict sums = (float *)wanted.result + (int64_t)i * width, sum = 0;
        if (width == 1) {
            for (int k = start[i]; k < start[i + 1]; k++)
                sum += entry[k] * b[column[k]];
            *sums = sum;
            continue;
        }
        memset(sums, 0, (size_t)width * sizeof *sums);
        for (int k = start[i]; k < start[i + 1]; k++)
#pragma omp simd
            for (int j = 0; j < width; j++)
                sums[j] += entry[k] * b[(int64_t)column[k] * width + j];
    }
}

contender prepare_cpu_library(const library_call *call, int form)
{
    const problem *const it = call->problem;
    if (form > 0)
        return (contender){0};
    wanted = *call;
    if (it->kind == SPARSE_PRODUCT)
        return (contender){"OpenMP", .run = multiply_sparse};
    if (!(it->kind == PRODUCT ? openblas : mkl))
        return (contender){0};
    if (it->kind != PRODUCT) {
        plan_transform(it);
        return (contender){"oneMKL", .run = transform};
    }
    const char letter = "sdcz"[it->scalar - SLEY_FLOAT32];
    FIND(gemm, openblas, ((const char[]){letter, 'g', 'e', 'm', 'm', '_', 0}));
    FIND(gemv, openblas, ((const char[]){letter, 'g', 'e', 'm', 'v', '_', 0}));
    return (contender){"OpenBLAS", .run = multiply};
}
