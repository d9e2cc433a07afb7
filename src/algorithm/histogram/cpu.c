/* Histograms on the CPU. Each thread counts in bins of its own, unless there are too many. */
#include "algorithm/histogram/histogram.h"
#include "backend/cpu/threads.h"

enum { MOST_OWN_BINS = 1 << 16, FEWEST_SHARED = 1 << 15 };

typedef struct job {
    sly_access counts, samples;
    sly_binning rule;
} job;

static void add_count(const job *work, sley_index bin, sley_index count)
{
    void *const element = sly_address_of(&work->counts, bin);
    if (work->counts.type.size == sizeof(int32_t))
        __atomic_fetch_add((int32_t *)element, (int32_t)count, __ATOMIC_RELAXED);
    else
        __atomic_fetch_add((int64_t *)element, count, __ATOMIC_RELAXED);
}

/* `own` has one more bin, for the samples that are left out. */
#define DEFINE_COUNTER(T)                                                                       \
    static void count_##T(const job *work, sley_index *own, const T *samples, sley_index count) \
    {                                                                                           \
        const sly_binning rule = work->rule;                                                    \
        for (sley_index k = 0; k < count; k++) {                                                \
            const sley_index bin = sly_bin_of_##T(&rule, samples[k]);                           \
            if (own)                                                                            \
                own[bin]++;                                                                     \
            else if (bin < rule.bins)                                                           \
                add_count(work, bin, 1);                                                        \
        }                                                                                       \
    }
DEFINE_COUNTER(int64_t)
DEFINE_COUNTER(float)
DEFINE_COUNTER(double)

/* Without memory for its own bins it is only slower. */
static void count_some(const void *shared, sly_range numbers)
{
    const job *const work = shared;
    const sley_index bins = work->rule.bins, batch = sly_batch_length(sizeof(double));
    sley_index *const own =
        bins <= sly_min(MOST_OWN_BINS, numbers.end - numbers.begin) ? calloc((size_t)bins + 1, sizeof *own) : NULL;
    sly_batch buffer;
    for (; numbers.begin < numbers.end; numbers.begin += batch) {
        const sly_range part = {numbers.begin, sly_min(numbers.begin + batch, numbers.end)};
        const void *const samples =
            sly_view_elements(buffer.bytes, &work->samples, part, (sley_scalar)work->rule.scalar);
        if (work->rule.scalar == SLEY_INT64)
            count_int64_t(work, own, samples, part.end - part.begin);
        else if (work->rule.scalar == SLEY_FLOAT32)
            count_float(work, own, samples, part.end - part.begin);
        else
            count_double(work, own, samples, part.end - part.begin);
    }
    for (sley_index bin = 0; own && bin < bins; bin++)
        if (own[bin] > 0)
            add_count(work, bin, own[bin]);
    free(own);
}

sley_status sly_histogram_on_cpu(const sly_computation *computation)
{
    const job work = {sly_access_of(&computation->operands[SLY_COUNTS], 0),
                      sly_access_of(&computation->operands[SLY_SAMPLES], 0), sly_binning_of(computation)};
    const sly_range all = {0, sly_length(&computation->operands[SLY_SAMPLES])};
    if (all.end >= FEWEST_SHARED && sley_cpu_threads() > 1)
        sly_share_equally(count_some, &work, sizeof work, all);
    else
        count_some(&work, all);
    return SLEY_OK;
}
