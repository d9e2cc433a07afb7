/* Rows of the parallel algorithms. */
#include "algorithm_jobs.h"
#include "python_peer.h"
#include "rows.h"

#include <math.h>

enum { LARGE_LOG = 28, NAME_SIZE = 64 };

static void reset_keys(const void *on)
{
    reset_instance(on);
}

static void check_and_measure(benchmark *bench, row work, const instance *on)
{
    for (const contender *one = work.contenders; one < work.contenders + work.count; one++) {
        if (!one->run)
            continue;
        reset_instance(on);
        one->run(one->work);
        if (!is_instance_right(on))
            give_up(one->name, "wrong result");
    }
    if (on->job->kind >= SORT)
        measure_with_reset(bench, work, reset_keys, on);
    else
        measure(bench, &work);
}

/* The pool keeps what an algorithm has taken, so the driver sees it. */
static void report_memory(benchmark *bench, const instance *on)
{
    const bool sorts = on->job->kind >= SORT;
    const double data = (double)sley_count(on->source) * on->source.type.size * (on->job->kind == SORT_PAIRS ? 2 : 1);
    char name[NAME_SIZE];
    sley_must(sley_trim());
    const int64_t before = free_gpu_bytes();
    run_instance(on);
    sley_must(sley_wait());
    const double taken = (double)(before - free_gpu_bytes()), limit = data * (sorts ? 1.05 : 0.02);
    (void)snprintf(name, sizeof name, "%s, memory", on->job->name);
    if (before > 0)
        report(bench, &(result){name, "the limit", "MiB", taken / (1 << 20), limit / (1 << 20),
                                limit / fmax(taken, 1 << 20), .target = 1});
}

static void run_gpu_job(benchmark *bench, const algorithm_job *job)
{
    static const int logs[] = {10, 16, 20, 24, LARGE_LOG};
    for (size_t k = 0; k < sizeof logs / sizeof *logs; k++) {
        char name[NAME_SIZE];
        instance on;
        (void)snprintf(name, sizeof name, "%s, 2^%d", job->name, logs[k]);
        if (!is_wanted(bench, name))
            continue;
        set_up_instance(&on, job, 1L << logs[k]);
        row work = {name,
                    logs[k] >= 24 ? ldexp(job->bytes_each, logs[k]) : 0,
                    logs[k] == LARGE_LOG ? job->target : 0.9,
                    11,
                    1,
                    {{"Sley", run_instance, .work = &on}},
                    false};
        add_peers(&work, cuda_algorithm_peers, job->name, &on.raw);
        check_and_measure(bench, work, &on);
        if (logs[k] == LARGE_LOG)
            report_memory(bench, &on);
        tear_down_instance(&on);
    }
}

typedef struct axis_sum {
    sley_array sums, table;
    int axis;
} axis_sum;

static void run_axis_sum(const void *data)
{
    const axis_sum *const on = data;
    sley_must(sley_reduce_axes(on->sums, on->table, sley_dims(on->axis), SLEY_SUM));
}

static void check_axis_sum(const char *name, const axis_sum *on)
{
    for (sley_index k = sley_count(on->sums) - 1; k >= 0; k -= sley_count(on->sums) / 7) {
        float *const line = download_all(sley_project(on->axis == 0 ? sley_transpose(on->table) : on->table, k)), got;
        double sum = 0;
        for (sley_index at = 0; at < on->table.extent.size[on->axis]; at++)
            sum += line[at];
        free(line);
        sley_must(sley_get(&got, on->sums, k));
        if (fabs(got - sum) > 1e-6 * sum)
            give_up(name, "wrong result");
    }
}

static void run_axis_rows(benchmark *bench, const algorithm_job *sum)
{
    static const char *const names[] = {"sum 16384^2, axis 0", "sum 16384^2, axis 1", "sum (2^23, 32), axis 0",
                                        "sum (2^23, 32), axis 1"};
    for (int k = 0; k < 4; k++) {
        const sley_extent extent = k < 2 ? sley_dims(16384, 16384) : sley_dims(1 << 23, 32);
        instance all;
        if (!is_wanted(bench, names[k]))
            continue;
        set_up_instance(&all, sum, 1L << LARGE_LOG);
        axis_sum on = {sley_create(float, extent.size[1 - k % 2]), sley_reshape(all.source, extent), k % 2};
        row work = {names[k], ldexp(sizeof(float), LARGE_LOG),
                    0.85,     11,
                    2,        {{"Sley", run_axis_sum, .work = &on}, {"Sley's whole sum", run_instance, .work = &all}},
                    false};
        add_peers(&work, cuda_algorithm_peers, "sum", &all.raw);
        run_axis_sum(&on);
        check_axis_sum(names[k], &on);
        measure(bench, &work);
        sley_destroy(&on.sums);
        tear_down_instance(&all);
    }
}

static void run_sum_to_host(const void *data)
{
    const instance *const on = data;
    run_instance(on);
    sley_must(sley_get((float *)on->raw.more[0], on->result, 0));
}

static void run_small_sum_row(benchmark *bench, const algorithm_job *sum, const char *name, double target)
{
    instance on;
    float got, expected;
    if (!is_wanted(bench, name))
        return;
    set_up_instance(&on, sum, 1024);
    on.raw.more[0] = &got;
    row work = {name, .target = target, .count = 1, .contenders = {{"Sley", run_sum_to_host, .work = &on}}};
    add_peers(&work, cuda_algorithm_peers, name, &on.raw);
    run_sum_to_host(&on);
    expected = is_instance_right(&on) ? got : NAN;
    for (int k = 0; k < work.count; k++) {
        got = 0;
        work.contenders[k].run(work.contenders[k].work);
        if (!(fabsf(got - expected) < 0.01F))
            give_up(work.contenders[k].name, "wrong result");
    }
    measure(bench, &work);
    tear_down_instance(&on);
}

void run_gpu_algorithm_rows(benchmark *bench)
{
    const sley_type real = sley_type_of(float), word = sley_type_of(uint32_t);
    const algorithm_job jobs[] = {{"sum", SUM, real, 4, 0.98},
                                  {"scan float", SCAN, real, 8, 1},
                                  {"scan int32", SCAN, word, 8, 1},
                                  {"select if", SELECT_IF, real, 6, 1},
                                  {"select flagged", SELECT_FLAGGED, real, 7, 1},
                                  {"histogram float", HISTOGRAM, real, 4, 0.98},
                                  {"histogram uint8", HISTOGRAM, sley_type_of(uint8_t), 1, 0.98},
                                  {"sort uint32", SORT, word, 0, 1},
                                  {"sort float", SORT, real, 0, 1},
                                  {"sort uint64", SORT, sley_type_of(uint64_t), 0, 1},
                                  {"sort pairs", SORT_PAIRS, word, 0, 1}};
    for (size_t k = 0; k < sizeof jobs / sizeof *jobs; k++)
        run_gpu_job(bench, &jobs[k]);
    run_axis_rows(bench, &jobs[0]);
    run_small_sum_row(bench, &jobs[0], "sum to host", 1);
    run_small_sum_row(bench, &jobs[0], "sum to host, Thrust", 0);
}

static int compare_words(const void *left, const void *right)
{
    const uint32_t a = *(const uint32_t *)left, b = *(const uint32_t *)right;
    return (a > b) - (a < b);
}

static void run_qsort(const void *data)
{
    const operands *const given = data;
    qsort(given->a, (size_t)given->count, sizeof(uint32_t), compare_words);
}

void run_cpu_algorithm_rows(benchmark *bench, bool has_all_threads)
{
    const sley_type word = sley_type_of(uint32_t);
    const struct {
        algorithm_job job;
        int log;
        bool is_beside_qsort;
    } rows[] = {{{"sum", SUM, sley_type_of(float), 4, 1}, .log = 26},
                {{"scan int32", SCAN, word, 8, 1}, .log = 26},
                {{"sort uint32, qsort", SORT, word, 0, 10}, 22, true},
                {{"sort uint32", SORT, word, 0, has_all_threads}, .log = 24},
                {{"sort float", SORT, sley_type_of(float), 0, has_all_threads}, .log = 24},
                {{"sort uint64", SORT, sley_type_of(uint64_t), 0, has_all_threads}, .log = 24}};
    for (size_t k = 0; k < sizeof rows / sizeof *rows; k++) {
        const algorithm_job *const job = &rows[k].job;
        char name[NAME_SIZE];
        instance on;
        (void)snprintf(name, sizeof name, "%s, 2^%d", job->name, rows[k].log);
        if (!is_wanted(bench, name))
            continue;
        set_up_instance(&on, job, 1L << rows[k].log);
        row work = {name, ldexp(job->bytes_each, rows[k].log),   job->target, job->kind == SORT ? 5 : 0,
                    1,    {{"Sley", run_instance, .work = &on}}, false};
        add_peers(&work, openmp_256_algorithm_peers, job->name, &on.raw);
        add_peers(&work, openmp_512_algorithm_peers, job->name, &on.raw);
        if (rows[k].is_beside_qsort)
            add_peer(&work, (contender){"qsort", run_qsort, .work = &on.raw});
        else if (job->kind == SORT)
            add_numpy_sort(&work, job->type, on.raw.count);
        check_and_measure(bench, work, &on);
        tear_down_instance(&on);
    }
}
