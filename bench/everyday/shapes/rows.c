/* The everyday kernels on other shapes and in doubles, and kernels of other families. */
#include "../../python_peer.h"
#include "../peers.h"
#include "../workload.h"
#include "jobs.h"

#include <string.h>

enum { MILLION = 1 << 20, ROUNDS = 5, LONG_SUM = 1 << 16 };

typedef struct shape_row {
    const char *name; /* JOB/SHAPE. The row's peers are those that are listed for the job, or for the whole name */
    sley_extent extent, small_extent; /* of the first input */
    bool is_double;
} shape_row;

#define SHAPE(...)                                  \
    {                                               \
        sizeof((int[]){__VA_ARGS__}) / sizeof(int), \
        {                                           \
            __VA_ARGS__                             \
        }                                           \
    }

/* clang-format off */
#define SWEEP(job)                                                    \
    {job "/2^20x8", SHAPE(MILLION, 8), SHAPE(2048, 8), false},        \
    {job "/2^18x128", SHAPE(1 << 18, 128), SHAPE(256, 128), false},   \
    {job "/8x2^20", SHAPE(8, MILLION), SHAPE(8, 4096), false},        \
    {job "/5003x6007", SHAPE(5003, 6007), SHAPE(131, 263), false},    \
    {job "/double", SHAPE(4096, 4096), SHAPE(128, 256), true}
/* clang-format on */

static const shape_row rows[] = {
    SWEEP("softmax"),
    SWEEP("rmsnorm"),
    SWEEP("matvec"),
    {"column_sum/8192x4096", SHAPE(8192, 4096), SHAPE(256, 128), false},
    {"column_sum/2^18x128", SHAPE(1 << 18, 128), SHAPE(1024, 32), false},
    {"stencil7/301x317x331", SHAPE(301, 317, 331), SHAPE(29, 31, 37), false},
    {"stencil7/double", SHAPE(256, 256, 256), SHAPE(32, 32, 32), true},
    {"conv7/5003x6007", SHAPE(5003, 6007), SHAPE(67, 131), false},
    {"conv7/double", SHAPE(4096, 4096), SHAPE(64, 128), true},
    {"add/transposed", SHAPE(8192, 4096), SHAPE(256, 128), false},
    {"scale/2^23x3", SHAPE(1 << 23, 3), SHAPE(8192, 3), false},
    {"spmv/3", SHAPE(1 << 22, 3), SHAPE(4096, 3), false},
    {"spmv/500", SHAPE(1 << 15, 500), SHAPE(256, 500), false},
    {"layernorm/32768x768", SHAPE(32768, 768), SHAPE(64, 768), false},
    {"force/4096", SHAPE(4096, 4), SHAPE(128, 4), false},
    {"force/65536", SHAPE(65536, 4), SHAPE(256, 4), false},
    {"lattice/2000x2000", SHAPE(9, 2000, 2000), SHAPE(9, 50, 70), false},
    {"bilateral/4096x4096", SHAPE(4096, 4096), SHAPE(48, 80), false},
};

static const shape_job *job_of(const shape_row *shape)
{
    const size_t length = strcspn(shape->name, "/");
    for (const shape_job *job = shape_jobs; job->name; job++)
        if (strlen(job->name) == length && strncmp(job->name, shape->name, length) == 0)
            return job;
    give_up(shape->name, "there is no such job");
}

/* Floats may be summed in any order, even one by one. */
static double tolerance_of(const shape_row *shape, sley_extent extent)
{
    if (shape->is_double)
        return 1e-12;
    return extent.size[0] >= LONG_SUM || extent.size[1] >= LONG_SUM ? 1e-3 : 1e-5;
}

static void run_shape(benchmark *bench, const shape_row *shape, bool on_gpu)
{
    const shape_job *const job = job_of(shape);
    const bool is_small = bench->small && !on_gpu;
    const sley_extent extent = is_small ? shape->small_extent : shape->extent;
    shape_operands raw;
    const workload_row entry = {shape->name, .run = job->run, set_up_shape(job, extent, shape->is_double, &raw),
                                job->expected, tolerance_of(shape, extent)};
    row work = {shape->name, .target = 0.7, is_small ? 1 : ROUNDS, 1, {sley_contender(&entry)}};

    const peer *const lists[] = {on_gpu ? cuda_row_peers : openmp_256_shapes_peers,
                                 on_gpu ? cuda_shapes_peers : openmp_512_shapes_peers};
    for (int k = 0; k < 2; k++) {
        add_peers(&work, lists[k], job->name, &raw);
        add_peers(&work, lists[k], shape->name, &raw);
    }
    add_python_shape(&work, job->name, on_gpu, extent, shape->is_double);
    (void)check_and_measure_row(bench, &entry, &work);
    tear_down_shape();
}

void run_shape_rows(benchmark *bench, bool on_gpu)
{
    for (size_t k = 0; k < sizeof rows / sizeof *rows; k++)
        if (is_wanted(bench, rows[k].name))
            run_shape(bench, &rows[k], on_gpu);
    sley_must(sley_trim());
}
