/* Rows of the sorts in parts and by a comparison, and of the k largest. Each peer's result must equal Sley's. */
#include "peers/sorting.h"
#include "everyday/inputs.h"
#include "everyday/workload.h"
#include "python_peer.h"

#include <math.h>

/* clang-format off */
SLEY_CODE(
    SLEY_KERNEL(draw_keys, (i), out(float, 1, keys), out(int32_t, 1, numbers), value(int32_t, length))
    {
        sley_at(keys, i) = noise_at(i, 0);
        sley_at(numbers, i) = (int32_t)i % length;
    }

    /* Each inner offset moves on by less than `jitter`. */
    SLEY_KERNEL(draw_offsets, (i), out(int32_t, 1, offsets), value(int32_t, length), value(uint32_t, jitter))
    {
        const bool is_inner = i > 0 && i < sley_size(offsets, 0) - 1;
        sley_at(offsets, i) = (int32_t)i * length + (is_inner ? (int32_t)((hash(i) >> 8) % jitter) : 0);
    }

    SLEY_KERNEL(fingerprint_pairs, (i), in(uint32_t, 1, keys), in(int32_t, 1, values), sum(uint64_t, total))
    {
        sley_contribute(total, ((uint64_t)sley_at(keys, i) << 32 | (uint32_t)sley_at(values, i)) * (2 * (uint64_t)i + 1));
    }

    static inline bool is_smaller(float a, float b)
    {
        return fabsf(a) < fabsf(b);
    }
    SLEY_COMPARISON(by_size, float, is_smaller)
)
/* clang-format on */

enum { GPU_LOG = 28, CPU_LOG = 24, SMALL_LOG = 16, SAMPLES = 64, SHORTEST_FOR_A_BLOCK = 1024 };

static struct {
    sley_array keys, values, top, positions, source, numbers, offsets;
    sley_index rows;
} on;

static sley_array in_rows(sley_array array)
{
    return sley_reshape(array, sley_dims(on.rows, sley_count(array) / on.rows));
}

static sley_status sort_rows(void)
{
    return sley_sort_axis(in_rows(on.keys), 1, SLEY_DESCENDING);
}

static sley_status sort_pairs_rows(void)
{
    return sley_sort_pairs_axis(in_rows(on.keys), in_rows(on.values), 1, SLEY_DESCENDING);
}

static sley_status sort_segments(void)
{
    return sley_sort_segments(on.keys, on.offsets, SLEY_DESCENDING);
}

static sley_status top_k(void)
{
    return sley_top_k(on.top, on.positions, on.source, SLEY_DESCENDING);
}

static sley_status top_k_rows(void)
{
    return sley_top_k_axis(in_rows(on.top), in_rows(on.positions), in_rows(on.source), 1, SLEY_DESCENDING);
}

static sley_status sort_by(void)
{
    return sley_sort_by(on.keys, by_size());
}

static sley_status sort_pairs_by(void)
{
    return sley_sort_pairs_by(on.keys, on.values, by_size());
}

typedef struct sorting_job {
    const char *name;
    sley_status (*call)(void);
    int length; /* of a row, or of the mean segment; 0 for all the keys */
    int k;
} sorting_job;

static const sorting_job jobs[] = {
    {"sort_rows", sort_rows, 32, 0},
    {"sort_rows", sort_rows, 1024, 0},
    {"sort_rows", sort_rows, 16384, 0},
    {"sort_rows", sort_rows, 1 << 20, 0},
    {"sort_pairs_rows", sort_pairs_rows, 256, 0},
    {"sort_pairs_rows", sort_pairs_rows, 4096, 0},
    {"sort_segments", sort_segments, 8, 0},
    {"sort_segments", sort_segments, 128, 0},
    {"sort_segments", sort_segments, 4096, 0},
    {"top_k", top_k, 0, 1000},
    {"top_k_rows", top_k_rows, 256, 8},
    {"top_k_rows", top_k_rows, 1 << 17, 50},
    {"sort_by", sort_by, 0, 0},
    {"sort_pairs_by", sort_pairs_by, 0, 0},
};

static void run_job(const void *job)
{
    sley_must(((const sorting_job *)job)->call());
}

static sorting_operands set_up(const sorting_job *job, sley_index count, int length)
{
    on.rows = count / length;
    on.keys = sley_zeros(float, count);
    on.values = sley_zeros(int32_t, count);
    on.top = sley_zeros(float, on.rows *(job->k ? job->k : 1));
    on.positions = sley_zeros(int32_t, sley_count(on.top));
    on.source = sley_create(float, count);
    on.numbers = sley_create(int32_t, count);
    on.offsets = sley_create(int32_t, on.rows + 1);
    sley_must(draw_keys(on.source.extent, on.source, on.numbers, length));
    sley_must(draw_offsets(on.offsets.extent, on.offsets, length, job->call == sort_segments ? (uint32_t)length : 1));
    sley_span keys;
    sley_must(sley_access(&keys, on.keys, SLEY_READ | SLEY_WRITE));
    return (sorting_operands){keys.data,
                              address_of(on.top),
                              address_of(on.values),
                              address_of(on.positions),
                              address_of(on.source),
                              address_of(on.numbers),
                              address_of(on.offsets),
                              (int)count,
                              (int)on.rows,
                              job->k,
                              keys.stream};
}

static void tear_down(void)
{
    sley_array *const all[] = {&on.keys, &on.values, &on.top, &on.positions, &on.source, &on.numbers, &on.offsets};
    for (size_t k = 0; k < sizeof all / sizeof(sley_array *); k++)
        sley_destroy(all[k]);
}

static void reset(const void *unused)
{
    (void)unused;
    sley_must(sley_copy(on.keys, on.source));
    sley_must(sley_copy(on.values, on.numbers));
    sley_must(sley_fill(on.top, 0));
    sley_must(sley_fill(on.positions, 0));
}

static uint64_t fingerprint_of(const contender *runner, const sorting_job *job)
{
    const sley_array keys = job->k ? on.top : on.keys, values = job->k ? on.positions : on.values;
    sley_array total = sley_zeros(uint64_t);
    uint64_t value;
    reset(NULL);
    runner->run(runner->work);
    sley_must(fingerprint_pairs(keys.extent, sley_reinterpret(uint32_t, keys), values, total));
    sley_must(sley_get(&value, total));
    sley_destroy(&total);
    return value;
}

/* Sley's results are in place. NumPy's fastest forms are not stable, so they may order x and -x otherwise. */
static bool samples_agree(const contender *python, const sorting_job *job)
{
    const sley_array keys = job->k ? on.top : on.keys;
    sley_index places[SAMPLES];
    double expected[SAMPLES];
    for (int k = 0; k < SAMPLES; k++)
        places[k] = (sley_count(keys) - 1) * k / (SAMPLES - 1);
    sample_python_peer(python, places, SAMPLES, expected);
    bool agree = true;
    for (int k = 0; k < SAMPLES; k++) {
        float got;
        sley_must(sley_get(&got, keys, places[k]));
        agree &= job->length == 0 && job->k == 0 ? fabsf(got) == fabs(expected[k]) : got == expected[k];
    }
    return agree;
}

static void run_row(benchmark *bench, const char *name, const sorting_job *job, bool on_gpu, sley_index count)
{
    const int length = job->length ? job->length : (int)count;
    const sorting_operands raw = set_up(job, count, length);
    row work = {name, .target = on_gpu ? 0.9 : 1, on_gpu ? 5 : 3, 1, {{"Sley", run_job, .work = job}}};
    if (on_gpu)
        add_peers(&work, cuda_sorting_peers, job->name, &raw);
    if (on_gpu && length >= SHORTEST_FOR_A_BLOCK)
        add_peers(&work, cuda_long_sorting_peers, job->name, &raw);
    if (!on_gpu)
        add_numpy_sorting(&work, job->name, count, length, job->k);
    const uint64_t expected = fingerprint_of(&work.contenders[0], job);
    for (const contender *rival = work.contenders + 1; rival < work.contenders + work.count; rival++)
        if (on_gpu ? fingerprint_of(rival, job) != expected : !samples_agree(rival, job))
            give_up(name, "Sley and a peer disagree");
    measure_with_reset(bench, work, reset, NULL);
    tear_down();
}

void run_sorting_rows(benchmark *bench, bool on_gpu)
{
    const int cpu_log = bench->small ? SMALL_LOG : CPU_LOG;
    const sley_index count = INT64_C(1) << (on_gpu ? GPU_LOG : cpu_log);
    for (const sorting_job *job = jobs; job < jobs + sizeof jobs / sizeof *jobs; job++) {
        char name[64];
        (void)snprintf(name, sizeof name, job->length ? "%s/%d" : "%s", job->name, job->length);
        if (is_wanted(bench, name) && job->length <= count)
            run_row(bench, name, job, on_gpu, count);
    }
    sley_must(sley_trim());
}
