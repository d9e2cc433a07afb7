/* Runs the workloads' rows: finds each one's peers, checks every contender's result, and times them. */
#include "../python_peer.h"
#include "inputs.h"
#include "peers.h"
#include "workload.h"

#include <math.h>
#include <string.h>

enum { SAMPLES = 1024, END_SAMPLES = 8, NAME_SIZE = 64 };

static const workload *const workloads[] = {&llm_workload,
                                            &image_workload,
                                            &compute_workload,
                                            &chain_workload,
                                            &sparse_27_workload,
                                            &sparse_power_workload,
                                            &heat_workload,
                                            &heat3d_workload,
                                            &reaction_workload,
                                            &yee_workload,
                                            NULL};

#define CUDA_LIST(name) cuda_##name##_peers,
#define OPENMP_LISTS(name) openmp_256_##name##_peers, openmp_512_##name##_peers,
static const peer *const gpu_peers[] = {EACH_WORKLOAD(CUDA_LIST) NULL};
static const peer *const cpu_peers[] = {EACH_WORKLOAD(OPENMP_LISTS) ispc_peers, NULL};

/* The elements that a check looks at: both ends of the result, and random ones between. */
typedef struct samples {
    sley_index at[SAMPLES];
    double expected[SAMPLES];
} samples;

static void choose_samples(samples *chosen, const workload_row *entry)
{
    const sley_index count = sley_count(*entry->result);
    for (int k = 0; k < SAMPLES; k++)
        chosen->at[k] = hash(k) % count;
    for (int k = 0; k < END_SAMPLES; k++) {
        chosen->at[k] = k % count;
        chosen->at[SAMPLES - 1 - k] = count - 1 - k % count;
    }
    for (int k = 0; k < SAMPLES; k++)
        chosen->expected[k] = entry->expected(chosen->at[k]);
}

static double element_at(sley_array flat, sley_index i)
{
    union {
        uint8_t byte;
        int32_t integer;
        float single;
        double real;
    } element;
    sley_must(sley_get((void *)&element, flat, i));
    switch (flat.type.scalar) {
    case SLEY_UINT8:
        return element.byte;
    case SLEY_INT32:
        return element.integer;
    case SLEY_FLOAT32:
        return element.single;
    case SLEY_FLOAT64:
        return element.real;
    default:
        give_up("a check", "the result must be of uint8_t, int, float or double");
    }
}

static void run_and_sample(const contender *runner, sley_array output, const samples *chosen, double *got)
{
    if (!runner->run) {
        sample_python_peer(runner, chosen->at, SAMPLES, got);
        return;
    }
    const sley_array flat = sley_reshape(output, sley_dims(sley_count(output)));
    sley_must(sley_fill(flat, 0));
    runner->run(runner->work);
    for (int k = 0; k < SAMPLES; k++)
        got[k] = element_at(flat, chosen->at[k]);
}

static void check(const workload_row *entry, const contender *runner, const samples *chosen)
{
    double got[SAMPLES], error = 0, magnitude = 0;
    run_and_sample(runner, *entry->result, chosen, got);
    for (int k = 0; k < SAMPLES; k++) {
        error += fabs(got[k] - chosen->expected[k]);
        magnitude += fabs(chosen->expected[k]);
    }
    if (magnitude > 0 && error <= entry->tolerance * magnitude)
        return;
    (void)fprintf(stderr, "%s errs by %g in a total of %g, for a tolerance of %g\n", runner->name, error, magnitude,
                  entry->tolerance);
    give_up(entry->name, "wrong result");
}

static void run_sley(const void *entry)
{
    ((const workload_row *)entry)->run();
}

contender sley_contender(const workload_row *entry)
{
    return (contender){"Sley", run_sley, .work = entry};
}

double check_and_measure_row(benchmark *bench, const workload_row *entry, const row *work)
{
    samples chosen;
    choose_samples(&chosen, entry);
    for (int k = 0; k < work->count; k++)
        check(entry, &work->contenders[k], &chosen);
    return measure(bench, work);
}

static row gather_contenders(const workload_row *entry, const void *peers_operands, sley_index size, bool on_gpu)
{
    row work = {entry->name, .rounds = on_gpu ? 11 : 7, .count = 1, .contenders = {sley_contender(entry)}};
    char job[NAME_SIZE];
    (void)snprintf(job, sizeof job, "%.*s", (int)strcspn(entry->name, "/"), entry->name);
    if (entry->kind == EVERYDAY)
        work.target = on_gpu ? 0.9 : 0.95;
    for (const peer *const *list = on_gpu ? gpu_peers : cpu_peers; *list; list++)
        add_peers(&work, *list, job, peers_operands);
    add_python_job(&work, job, on_gpu, size);
    return work;
}

static bool is_chosen(const benchmark *bench, const workload_row *entry, row_kind kind)
{
    return entry->kind == kind && is_wanted(bench, entry->name) && (!entry->can_run || entry->can_run());
}

static bool has_chosen_row(const benchmark *bench, const workload *program, row_kind kind)
{
    for (const workload_row *entry = program->rows; entry->name; entry++)
        if (is_chosen(bench, entry, kind))
            return true;
    return false;
}

typedef struct geometric_mean {
    double sum_of_logs;
    int count;
} geometric_mean;

static void run_workload(benchmark *bench, const workload *program, row_kind kind, bool on_gpu, geometric_mean *mean)
{
    const sley_index size = bench->small && !on_gpu ? program->small_size : program->size;
    const void *const peers_operands = program->set_up(size);
    for (const workload_row *entry = program->rows; entry->name; entry++) {
        if (!is_chosen(bench, entry, kind))
            continue;
        const row work = gather_contenders(entry, peers_operands, size, on_gpu);
        const double ratio = check_and_measure_row(bench, entry, &work);
        if (ratio > 0) {
            mean->sum_of_logs += log(ratio);
            mean->count++;
        }
    }
    program->tear_down();
    sley_must(sley_trim());
}

static void run_workload_rows(benchmark *bench, row_kind kind, bool on_gpu)
{
    geometric_mean mean = {0};
    for (const workload *const *program = workloads; *program; program++)
        if (has_chosen_row(bench, *program, kind))
            run_workload(bench, *program, kind, on_gpu, &mean);
    if (kind == EVERYDAY && mean.count > 1)
        printf("geometric mean of %-36d %7.3f\n", mean.count, exp(mean.sum_of_logs / mean.count));
}

void run_everyday_rows(benchmark *bench, bool on_gpu)
{
    run_workload_rows(bench, EVERYDAY, on_gpu);
}

void run_variant_rows(benchmark *bench, bool on_gpu)
{
    run_workload_rows(bench, VARIANT, on_gpu);
    run_optimise_rows(bench);
}
