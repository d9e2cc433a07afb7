/* Rows of the algorithms on sorted and keyed data. Each peer's result must equal Sley's. */
#include "peers/keyed.h"
#include "everyday/inputs.h"
#include "everyday/workload.h"
#include "python_peer.h"

/* clang-format off */
SLEY_CODE(
    /* The steps from each key to the next: 1 to 4 for sets, or else 1 at the start of a run. */
    SLEY_KERNEL(draw_inputs, (i), out(uint32_t, 1, steps), out(uint32_t, 1, values), value(uint32_t, run))
    {
        const uint32_t draw = hash(i) >> 8;
        sley_at(steps, i) = run == 0 ? 1 + draw % 4 : (uint32_t)(i == 0 || draw % run == 0);
        sley_at(values, i) = hash(i + sley_size(values, 0)) % (uint32_t)sley_size(values, 0);
    }

    SLEY_KERNEL(fingerprint, (i), in(uint32_t, 1, keys), in(uint32_t, 1, results), sum(uint64_t, total))
    {
        sley_contribute(total, ((uint64_t)sley_at(keys, i) << 32 | sley_at(results, i)) * (2 * (uint64_t)i + 1));
    }
)
/* clang-format on */

enum { GPU_LOG = 28, CPU_LOG = 24, SMALL_LOG = 16, SAMPLES = 64 };

static struct {
    sley_array results, result_keys, found, keys, values, offsets;
    sley_array a, b, a_values, b_values; /* the halves */
    sley_index count, columns;
} on;

static sley_array part_of(sley_array array, sley_index first, sley_index count)
{
    return sley_slice(array, 0, first, count, 1);
}

static sley_array as_positions(sley_array array)
{
    return sley_reinterpret(int32_t, array);
}

static sley_status search(void)
{
    const sley_index wanted = on.count / KEYS_FOR_EACH_WANTED;
    return sley_upper_bound(as_positions(part_of(on.results, 0, wanted)), on.keys, part_of(on.values, 0, wanted));
}

static sley_status merge(void)
{
    return sley_merge(on.results, on.a, on.b);
}

static sley_status merge_pairs(void)
{
    return sley_merge_pairs(on.result_keys, on.results, on.a, on.a_values, on.b, on.b_values);
}

static sley_status unite(void)
{
    return sley_set_union(on.results, on.found, on.a, on.b);
}

static sley_status intersect(void)
{
    return sley_set_intersection(on.results, on.found, on.a, on.b);
}

static sley_status subtract(void)
{
    return sley_set_difference(on.results, on.found, on.a, on.b);
}

static sley_status count_runs(void)
{
    return sley_run_lengths(on.result_keys, as_positions(on.results), on.found, on.keys);
}

static sley_status reduce_runs(void)
{
    return sley_reduce_by_key(on.result_keys, on.results, on.found, on.keys, on.values, SLEY_SUM);
}

static sley_status scan_runs(void)
{
    return sley_scan_by_key(on.results, on.keys, on.values, SLEY_SUM);
}

static sley_status scan_segments(void)
{
    return sley_scan_segments(on.results, on.values, on.offsets, SLEY_SUM);
}

static sley_status scan_table(int axis)
{
    const sley_extent extent = sley_dims(on.count / on.columns, on.columns);
    return sley_scan_axis(sley_reshape(on.results, extent), sley_reshape(on.values, extent), axis, SLEY_SUM);
}

static sley_status scan_rows(void)
{
    return scan_table(1);
}

static sley_status scan_columns(void)
{
    return scan_table(0);
}

typedef struct keyed_job {
    const char *name;
    sley_status (*call)(void);
    int run; /* the mean length of a run of equal keys; 0 for two sets */
} keyed_job;

static const keyed_job jobs[] = {
    {"upper_bound", search, 1},          {"merge", merge, 0},
    {"merge_pairs", merge_pairs, 0},     {"union", unite, 0},
    {"intersection", intersect, 0},      {"difference", subtract, 0},
    {"run_lengths", count_runs, 8},      {"run_lengths", count_runs, 512},
    {"reduce_by_key", reduce_runs, 8},   {"reduce_by_key", reduce_runs, 512},
    {"scan_by_key", scan_runs, 8},       {"scan_by_key", scan_runs, 512},
    {"scan_segments", scan_segments, 8}, {"scan_segments", scan_segments, 512},
    {"scan_rows", scan_rows, 1},         {"scan_columns", scan_columns, 1},
};

static void run_job(const void *job)
{
    sley_must(((const keyed_job *)job)->call());
}

/* The keys count their runs from 1. */
static void find_offsets(void)
{
    uint32_t runs;
    sley_must(sley_get(&runs, on.keys, on.count - 1));
    const sley_array numbers = part_of(on.results, 0, runs + 1);
    on.offsets = sley_create(int32_t, runs + 1);
    sley_must(sley_iota(numbers, 0, 1));
    sley_must(sley_upper_bound(on.offsets, on.keys, numbers));
}

static keyed_operands set_up(const keyed_job *job, int log)
{
    const sley_index count = on.count = INT64_C(1) << log, half = count / 2;
    on.columns = INT64_C(1) << log / 2;
    on.results = sley_zeros(uint32_t, count);
    on.result_keys = sley_zeros(uint32_t, count);
    on.found = sley_zeros(int64_t);
    on.keys = sley_create(uint32_t, count);
    on.values = sley_create(uint32_t, count);
    on.a = part_of(on.keys, 0, half);
    on.b = part_of(on.keys, half, half);
    on.a_values = part_of(on.values, 0, half);
    on.b_values = part_of(on.values, half, half);
    sley_must(draw_inputs(on.keys.extent, on.keys, on.values, (uint32_t)job->run));
    const sley_array inputs = sley_reshape(on.keys, job->run == 0 ? sley_dims(2, half) : sley_dims(1, count));
    sley_must(sley_scan_axis(inputs, inputs, 1, SLEY_SUM));
    if (job->call == scan_segments)
        find_offsets();
    sley_span found;
    sley_must(sley_access(&found, on.found, SLEY_READ | SLEY_WRITE));
    return (keyed_operands){address_of(on.results),
                            address_of(on.result_keys),
                            found.data,
                            address_of(on.keys),
                            address_of(on.values),
                            (int)count,
                            (int)on.columns,
                            found.stream};
}

static void tear_down(void)
{
    sley_array *const all[] = {&on.results, &on.result_keys, &on.found, &on.keys, &on.values, &on.offsets};
    for (size_t k = 0; k < sizeof all / sizeof(sley_array *); k++)
        sley_destroy(all[k]);
}

static uint64_t fingerprint_of(const contender *runner)
{
    sley_array total = sley_zeros(uint64_t);
    uint64_t value;
    sley_must(sley_fill(on.results, 0));
    sley_must(sley_fill(on.result_keys, 0));
    runner->run(runner->work);
    sley_must(fingerprint(on.results.extent, on.result_keys, on.results, total));
    sley_must(sley_get(&value, total));
    sley_destroy(&total);
    return value;
}

/* Sley's results are in place. */
static bool samples_agree(const contender *python, const keyed_job *job)
{
    sley_index places[SAMPLES], length;
    double values[SAMPLES];
    sley_must(sley_get(&length, on.found));
    if (length == 0)
        length = job->call == search ? on.count / KEYS_FOR_EACH_WANTED : on.count;
    for (int k = 0; k < SAMPLES; k++)
        places[k] = (length - 1) * k / (SAMPLES - 1);
    sample_python_peer(python, places, SAMPLES, values);
    for (int k = 0; k < SAMPLES; k++) {
        uint32_t got;
        sley_must(sley_get(&got, on.results, places[k]));
        if (got != values[k])
            return false;
    }
    return true;
}

void run_keyed_rows(benchmark *bench, bool on_gpu)
{
    const int cpu_log = bench->small ? SMALL_LOG : CPU_LOG, log = on_gpu ? GPU_LOG : cpu_log;
    for (const keyed_job *job = jobs; job < jobs + sizeof jobs / sizeof *jobs; job++) {
        char name[64];
        (void)snprintf(name, sizeof name, job->run > 1 ? "%s/%d" : "%s", job->name, job->run);
        if (!is_wanted(bench, name))
            continue;
        const keyed_operands raw = set_up(job, log);
        row work = {name, .target = on_gpu ? 0.9 : 1, on_gpu ? 11 : 3, 1, {{"Sley", run_job, .work = job}}};
        if (on_gpu)
            add_peers(&work, cuda_keyed_peers, job->name, &raw);
        else
            add_numpy_keyed(&work, job->name, on.count, job->run);
        const uint64_t expected = fingerprint_of(&work.contenders[0]);
        for (const contender *rival = work.contenders + 1; rival < work.contenders + work.count; rival++)
            if (on_gpu ? fingerprint_of(rival) != expected : !samples_agree(rival, job))
                give_up(name, "Sley and a peer disagree");
        measure(bench, &work);
        tear_down();
    }
    sley_must(sley_trim());
}
