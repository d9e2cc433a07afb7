#include "algorithm_jobs.h"

#include <math.h>
#include <string.h>

/* clang-format off */
SLEY_CODE(
    static inline bool is_below(float x, float limit)
    {
        return x < limit;
    }
    SLEY_PREDICATE(below, float, is_below, float)
)
/* clang-format on */

enum { SEED = 11 };

static void *address_of(sley_array array, operands *raw)
{
    sley_span span = {0};
    if (sley_valid(array)) {
        sley_must(sley_access(&span, array, SLEY_READ | SLEY_WRITE));
        raw->stream = span.stream;
    }
    return span.data;
}

void set_up_instance(instance *on, const algorithm_job *job, sley_index count)
{
    const sley_extent all = sley_dims(count);
    *on = (instance){job, sley_create_as(job->type, all), .raw = {.count = count, .is_in_spare = &on->is_in_spare}};
    on->result = job->kind == SUM         ? sley_zeros(float, 1)
                 : job->kind == HISTOGRAM ? sley_zeros(int32_t, BIN_COUNT)
                                          : sley_zeros_as(job->type, all);
    sley_must(sley_fill_random(on->source, SEED));
    if (job->kind == SELECT_FLAGGED)
        sley_must(sley_fill_random(on->flags = sley_create(bool, count), SEED + 1));
    if (job->kind == SELECT_IF || job->kind == SELECT_FLAGGED)
        on->more[0] = sley_zeros(int64_t, 1);
    for (int k = 0; k < 3; k++) {
        if (job->kind == SORT_PAIRS || (job->kind == SORT && k == 1))
            on->more[k] = sley_zeros_as(job->type, all);
        on->raw.more[k] = address_of(on->more[k], &on->raw);
    }
    on->raw.a = address_of(on->result, &on->raw);
    on->raw.b = address_of(on->source, &on->raw);
    on->raw.c = address_of(on->flags, &on->raw);
}

void tear_down_instance(instance *on)
{
    sley_array *const all[] = {&on->source, &on->result, &on->flags, &on->more[0], &on->more[1], &on->more[2]};
    for (size_t k = 0; k < sizeof all / sizeof(sley_array *); k++)
        sley_destroy(all[k]);
}

void reset_instance(const instance *on)
{
    *on->raw.is_in_spare = 0;
    sley_must(on->job->kind >= SORT ? sley_copy(on->result, on->source) : sley_fill(on->result, 0));
    if (sley_valid(on->more[0]))
        sley_must(sley_iota(on->more[0], 0, 1));
}

void run_instance(const void *data)
{
    const instance *const on = data;
    switch (on->job->kind) {
    case SUM:
        sley_must(sley_reduce(on->result, on->source, SLEY_SUM));
        break;
    case SCAN:
        sley_must(sley_scan(on->result, on->source, SLEY_SUM));
        break;
    case SELECT_IF:
        sley_must(sley_select_if(on->result, on->more[0], on->source, on->source, below(SELECTED_SHARE)));
        break;
    case SELECT_FLAGGED:
        sley_must(sley_select(on->result, on->more[0], on->source, on->flags));
        break;
    case HISTOGRAM:
        sley_must(sley_histogram(on->result, on->source, 0, on->source.type.size == 1 ? BIN_COUNT : 1));
        break;
    case SORT:
        sley_must(sley_sort(on->result));
        break;
    case SORT_PAIRS:
        sley_must(sley_sort_pairs(on->result, on->more[0], SLEY_ASCENDING));
        break;
    }
}

typedef struct outcome {
    const void *source, *result, *flags, *more;
    sley_index count;
} outcome;

/* A peer may add floats in any order. */
static bool sums_are_right(const instance *on, const outcome *got)
{
    const float *const reals = got->source, *const sums = got->result;
    const uint32_t *const wholes = got->source, *const whole_sums = got->result;
    const bool are_whole = on->source.type.scalar != SLEY_FLOAT32;
    double sum = 0;
    bool is_right = true;
    for (sley_index k = 0; are_whole && k < got->count; k++)
        is_right &= whole_sums[k] == wholes[k] + (k > 0 ? whole_sums[k - 1] : 0);
    for (sley_index k = 0; !are_whole && k < got->count; k++) {
        sum += reals[k];
        if (on->job->kind == SCAN || k == got->count - 1)
            is_right &= fabs(sums[on->job->kind == SCAN ? k : 0] - sum) <= 1e-4 * sum;
    }
    return is_right;
}

static bool selection_is_right(const outcome *got)
{
    const float *const source = got->source, *const kept = got->result;
    sley_index next = 0;
    bool is_right = true;
    for (sley_index k = 0; k < got->count; k++) {
        const bool is_chosen = got->flags ? ((const bool *)got->flags)[k] : source[k] < SELECTED_SHARE;
        is_right &= (kept[next] == source[k]) >= is_chosen;
        next += is_chosen;
    }
    return is_right && next == *(const int64_t *)got->more;
}

static bool histogram_is_right(const instance *on, const outcome *got)
{
    int32_t counts[BIN_COUNT] = {0};
    for (sley_index k = 0; k < got->count; k++)
        counts[on->source.type.size == 1 ? ((const uint8_t *)got->source)[k]
                                         : (int)(((const float *)got->source)[k] * BIN_COUNT)]++;
    return memcmp(counts, got->result, sizeof counts) == 0;
}

/* The floats are not negative, so their bits are in their order. */
static uint64_t key_at(const instance *on, const void *keys, sley_index k)
{
    return on->source.type.size == 4 ? ((const uint32_t *)keys)[k] : ((const uint64_t *)keys)[k];
}

static uint64_t scrambled(uint64_t key, uint64_t value)
{
    key = (key + (value << 32)) * 0x9e3779b97f4a7c15U;
    return (key ^ key >> 29) * 0xbf58476d1ce4e5b9U;
}

/* Sums of hashes show that the pairs are those that it was given. */
static bool order_is_right(const instance *on, const outcome *got)
{
    const uint32_t *const values = got->more;
    uint64_t balance = 0;
    int is_right = true;
#pragma omp parallel for reduction(+ : balance) reduction(&& : is_right)
    for (sley_index k = 0; k < got->count; k++) {
        const uint64_t key = key_at(on, got->result, k), last = key_at(on, got->result, k - (k > 0));
        balance +=
            scrambled(key, values ? values[k] : 0) - scrambled(key_at(on, got->source, k), values ? (uint64_t)k : 0);
        is_right &= last < key || (last == key && (!values || values[k - (k > 0)] <= values[k]));
    }
    return is_right && balance == 0;
}

bool is_instance_right(const instance *on)
{
    void *const copies[] = {download_all(on->source), download_all(on->is_in_spare ? on->more[1] : on->result),
                            download_all(on->flags), download_all(on->more[on->is_in_spare ? 2 : 0])};
    const outcome got = {copies[0], copies[1], copies[2], copies[3], sley_count(on->source)};
    const job_kind kind = on->job->kind;
    const bool is_right = kind <= SCAN             ? sums_are_right(on, &got)
                          : kind <= SELECT_FLAGGED ? selection_is_right(&got)
                          : kind == HISTOGRAM      ? histogram_is_right(on, &got)
                                                   : order_is_right(on, &got);
    for (size_t k = 0; k < sizeof copies / sizeof *copies; k++)
        free(copies[k]);
    return is_right;
}
