/* Rows that stream arrays through a kernel or a fill. */
#include "rows.h"
#include "stream_kernels.h"

#include <math.h>
#include <string.h>

typedef struct arrays {
    sley_array a, b, c;
    operands raw;
} arrays;

typedef struct stream_job {
    const char *name;
    sley_type (*type)(void);
    double passes; /* over one array's worth of bytes */
    double gpu_target, cpu_target;
    void (*run)(const void *data);                        /* the data is `arrays` */
    double (*expected)(const arrays *data, sley_index i); /* NULL for a fill */
} stream_job;

enum { SEED_A = 1, SEED_B, SEED_C };
enum { LARGE_BYTES = 1 << 27 }; /* more than the caches hold */

#define TYPE(T)                     \
    static sley_type T##_type(void) \
    {                               \
        return sley_type_of(T);     \
    }
TYPE(float)
TYPE(double)
TYPE(int32_t)
TYPE(uint8_t)
TYPE(sley_int3)

#define RUN(name, call)                      \
    static void run_##name(const void *data) \
    {                                        \
        const arrays *const on = data;       \
        sley_must(call);                     \
    }
#define RUN_BABELSTREAM(T)                                       \
    RUN(copy_##T, copy_##T(on->a.extent, on->a, on->b))          \
    RUN(mul_##T, mul_##T(on->a.extent, on->a, on->b, (T)SCALAR)) \
    RUN(add_##T, add_##T(on->a.extent, on->a, on->b, on->c))     \
    RUN(triad_##T, triad_##T(on->a.extent, on->a, on->b, on->c, (T)SCALAR))
RUN_BABELSTREAM(float)
RUN_BABELSTREAM(double)
RUN(increment_int32, increment_int32_t(on->a.extent, on->a, INCREMENT))
RUN(increment_uint8, increment_uint8_t(on->a.extent, on->a, INCREMENT))
RUN(branch, branch(on->a.extent, on->a, on->b, on->c))
RUN(fill, sley_fill_with(on->a, on->raw.element))
RUN(stencil, sley_launch_at(stencil, sley_dims(1, 1), sley_dims(on->raw.rows - 2, on->raw.columns - 2), on->a, on->b))

#define EXPECT(name, formula)                                     \
    static double expect_##name(const arrays *data, sley_index i) \
    {                                                             \
        (void)data;                                               \
        return formula;                                           \
    }
EXPECT(copy, random_at(i, SEED_B))
EXPECT(mul, random_at(i, SEED_B) * SCALAR)
EXPECT(add, random_at(i, SEED_B) + random_at(i, SEED_C))
EXPECT(triad, random_at(i, SEED_B) + SCALAR * random_at(i, SEED_C))
EXPECT(increment, floor(200 * random_at(i, SEED_A)) + INCREMENT)
EXPECT(branch, random_at(i, SEED_B) > 0.5 ? expect_add(data, i) : random_at(i, SEED_A))

static double expect_stencil(const arrays *data, sley_index i)
{
    const sley_index columns = data->raw.columns, y = i / columns, x = i % columns;
    if (y == 0 || x == 0 || y == data->raw.rows - 1 || x == columns - 1)
        return random_at(i, SEED_A);
    return 0.2 * (random_at(i, SEED_B) + random_at(i - 1, SEED_B) + random_at(i + 1, SEED_B) +
                  random_at(i - columns, SEED_B) + random_at(i + columns, SEED_B));
}

#define BABELSTREAM_JOB(name, T, passes)                                            \
    {                                                                               \
#name " " #T, T##_type, passes, 0.98, 0.95, run_##name##_##T, expect_##name \
    }
#define BABELSTREAM_JOBS(T) \
    BABELSTREAM_JOB(copy, T, 2), BABELSTREAM_JOB(mul, T, 2), BABELSTREAM_JOB(add, T, 3), BABELSTREAM_JOB(triad, T, 3)

/* A negative target means that the row is not for that device. */
static const stream_job jobs[] = {
    BABELSTREAM_JOBS(float),
    BABELSTREAM_JOBS(double),
    {"a += k int32", int32_t_type, 2, 1.0, 0.95, run_increment_int32, expect_increment},
    {"a += k uint8", uint8_t_type, 2, 3.0, 0.95, run_increment_uint8, expect_increment},
    {"a += k uint8, best peer", uint8_t_type, 2, 0, -1, run_increment_uint8, expect_increment},
    {"fill 1 byte", uint8_t_type, 1, 0.98, 0.95, run_fill, NULL},
    {"fill 4 bytes", int32_t_type, 1, 0.98, 0.95, run_fill, NULL},
    {"fill 8 bytes", double_type, 1, 0.98, 0.95, run_fill, NULL},
    {"fill 12 bytes", sley_int3_type, 1, 0.98, 0.95, run_fill, NULL},
    {"stencil", float_type, 2, 0.95, 0.95, run_stencil, expect_stencil},
    {"stencil, odd width", float_type, 2, 0, 0, run_stencil, expect_stencil},
    {"branch float", float_type, 3, 0, 0, run_branch, expect_branch},
};

static sley_array flat(sley_array array)
{
    return sley_reshape(array, sley_dims(sley_count(array)));
}

static void randomize(sley_array array, int seed)
{
    const sley_array all = flat(array);
    if (all.type.lanes > 1)
        sley_must(sley_fill(all, seed));
    else if (all.type.scalar == SLEY_FLOAT32)
        sley_must(randomize_float(all.extent, all, seed));
    else if (all.type.scalar == SLEY_FLOAT64)
        sley_must(randomize_double(all.extent, all, seed));
    else if (all.type.scalar == SLEY_INT32)
        sley_must(randomize_int32_t(all.extent, all, seed));
    else
        sley_must(randomize_uint8_t(all.extent, all, seed));
}

static double number_at(const unsigned char *bytes, sley_type type)
{
    union {
        float single;
        double twice;
        int32_t whole;
    } number;
    memcpy(&number, bytes, type.size);
    switch (type.scalar) {
    case SLEY_FLOAT32:
        return number.single;
    case SLEY_FLOAT64:
        return number.twice;
    case SLEY_INT32:
        return number.whole;
    default:
        return bytes[0];
    }
}

static bool is_right(const stream_job *job, const arrays *data, sley_index i, const unsigned char *got, bool by_memset)
{
    const sley_type type = data->a.type;
    if (job->expected)
        return fabs(number_at(got, type) - job->expected(data, i)) <= (type.size == sizeof(double) ? 1e-14 : 1e-6);
    for (size_t byte = 0; byte < type.size; byte++)
        if (got[byte] != (by_memset ? FILL_BYTE : ((const unsigned char *)data->raw.element)[byte]))
            return false;
    return true;
}

/* Runs one contender on fresh data, and checks both ends of the result and samples from all over it. */
static void check(const stream_job *job, const arrays *data, const contender *runner)
{
    enum { SAMPLES = 20011, LARGEST_ELEMENT = 12 };
    static unsigned char got[SAMPLES * LARGEST_ELEMENT];
    const sley_index count = sley_count(data->a), taken = count < SAMPLES ? count : SAMPLES;
    const sley_index starts[] = {0, count - taken, 0}, steps[] = {1, 1, (count / taken - 1) | 1};
    randomize(data->a, SEED_A);
    runner->run(runner->work);
    for (int part = 0; part < 3; part++) {
        sley_must(sley_download((void *)got, taken, sley_slice(flat(data->a), 0, starts[part], taken, steps[part])));
        for (sley_index k = 0; k < taken; k++) {
            if (!is_right(job, data, starts[part] + k * steps[part], got + k * data->a.type.size,
                          strcmp(runner->name, "cudaMemset") == 0)) {
                (void)fprintf(stderr, "%s has element %ld wrong\n", runner->name, starts[part] + k * steps[part]);
                give_up(job->name, "wrong result");
            }
        }
    }
}

static arrays make_arrays(sley_type type, sley_extent extent)
{
    static const _Alignas(double) unsigned char element[] = {7, 1, 2, 3, 5, 8, 13, 63, 21, 34, 55, 89};
    arrays data = {sley_create_as(type, extent), sley_create_as(type, extent), sley_create_as(type, extent), {0}};
    sley_span a, b, c;
    randomize(data.b, SEED_B);
    randomize(data.c, SEED_C);
    sley_must(sley_access(&a, data.a, SLEY_READ | SLEY_WRITE));
    sley_must(sley_access(&b, data.b, SLEY_READ));
    sley_must(sley_access(&c, data.c, SLEY_READ));
    data.raw = (operands){a.data,         b.data,         c.data,  sley_count(data.a),
                          extent.size[0], extent.size[1], element, .stream = a.stream};
    return data;
}

static void destroy_arrays(arrays *data)
{
    sley_destroy(&data->a);
    sley_destroy(&data->b);
    sley_destroy(&data->c);
}

static void run_job(benchmark *bench, const stream_job *job, row work, sley_extent extent, bool on_gpu)
{
    arrays data = make_arrays(job->type(), extent);
    work.contenders[work.count++] = (contender){"Sley", job->run, .work = &data};
    add_peers(&work, on_gpu ? cuda_peers : openmp_256_peers, job->name, &data.raw);
    if (!on_gpu)
        add_peers(&work, openmp_512_peers, job->name, &data.raw);
    if (!on_gpu && work.bytes > LARGE_BYTES) {
        add_peers(&work, openmp_256_streaming_peers, job->name, &data.raw);
        add_peers(&work, openmp_512_streaming_peers, job->name, &data.raw);
    }
    for (int k = 0; k < work.count; k++)
        check(job, &data, &work.contenders[k]);
    measure(bench, &work);
    destroy_arrays(&data);
}

static sley_extent extent_for(const stream_job *job, sley_index count)
{
    sley_index columns = 1;
    while (4 * columns * columns <= count)
        columns *= 2;
    return job->run == run_stencil ? sley_dims(count / columns, columns - (strstr(job->name, "odd") != NULL))
                                   : sley_dims(count);
}

static bool is_fill_or_triad(const stream_job *job)
{
    return job->run == run_fill || strstr(job->name, "triad");
}

void run_stream_rows(benchmark *bench, bool on_gpu, int64_t array_bytes)
{
    for (size_t k = 0; k < sizeof jobs / sizeof *jobs; k++) {
        const stream_job *const job = &jobs[k];
        const sley_index size = job->type().size;
        const bool is_large = array_bytes > LARGE_BYTES;
        const row work = {job->name, job->passes * (double)array_bytes, on_gpu ? job->gpu_target : job->cpu_target,
                          .rounds = is_large ? 0 : 101};
        if (work.target >= 0 && is_wanted(bench, job->name))
            run_job(bench, job, work, extent_for(job, array_bytes / size), on_gpu);
    }
}

static void run_on_both(benchmark *bench, const stream_job *job, row work, sley_extent extent)
{
    static const char *const devices[] = {"opencl", "cuda"}, *const names[] = {"Sley", "Sley on CUDA"};
    const int device_count = is_alone() ? 1 : 2;
    arrays data[2];
    for (work.count = 0; work.count < device_count; work.count++) {
        const int k = work.count;
        sley_must(sley_use_device(devices[k]));
        data[k] = make_arrays(job->type(), extent);
        work.contenders[k] = (contender){names[k], job->run, &data[k], .device = devices[k]};
        check(job, &data[k], &work.contenders[k]);
    }
    measure(bench, &work);
    for (int k = 0; k < device_count; k++)
        destroy_arrays(&data[k]);
}

void run_opencl_rows(benchmark *bench, int64_t array_bytes)
{
    const stream_job launch = {"launch", float_type, 0, 0, 0, run_triad_float, expect_triad};
    for (const stream_job *job = jobs; job < jobs + sizeof jobs / sizeof *jobs; job++) {
        const row work = {job->name, job->passes * (double)array_bytes, .target = is_fill_or_triad(job) ? 0.95 : 0};
        if (job->cpu_target >= 0 && is_wanted(bench, job->name))
            run_on_both(bench, job, work, extent_for(job, array_bytes / job->type().size));
    }
    if (is_wanted(bench, launch.name))
        run_on_both(bench, &launch, (row){launch.name, .rounds = 101}, sley_dims(32));
}

static void run_timed_triad(benchmark *bench, const char *name, double target, sley_index count, bool on_gpu)
{
    const stream_job job = {on_gpu ? "launch" : "triad float", float_type, 0, 0, 0, run_triad_float, expect_triad};
    if (is_wanted(bench, name))
        run_job(bench, &job, (row){name, .target = target, .rounds = 101}, sley_dims(count), on_gpu);
}

void run_launch_row(benchmark *bench)
{
    run_timed_triad(bench, "launch", 1 / 1.2, 32, true);
}

void run_short_launch_rows(benchmark *bench, int threads)
{
    run_timed_triad(bench, "triad, 32 floats", 0, 32, false);
    run_timed_triad(bench, "triad, 64 KiB a thread", 0, 16384L * threads, false);
}

void time_first_launch(void)
{
    sley_array a = sley_zeros(float, 1000), b = sley_zeros(float, 1000), c = sley_zeros(float, 1000);
    sley_must(sley_wait());
    const double start = now();
    sley_must(triad_float(a.extent, a, b, c, 2));
    sley_must(sley_wait());
    printf("%.9f %lu\n", now() - start, sley_counter(SLEY_COMPILES));
    sley_destroy(&a);
    sley_destroy(&b);
    sley_destroy(&c);
}
