// A block counts some tiles in shared memory, if the bins fit there, and adds that to the result.
typedef struct sley_binning { // histogram/histogram.h explains it
    long scalar, bins;
    unsigned long first, range, whole, fraction;
#if SLEY_TO_REAL && SLEY_TO_IS_WIDE
    double low, high, scale;
    float unused[4];
#define sley_origin low
#else
    long unused[3];
    float low, high, scale, sley_origin;
#endif
} sley_binning;

typedef struct sley_params {
    sley_layout counts, samples;
    sley_binning rule;
    long count, iterations, count_size;
} sley_params;

SLEY_DEFINE_PACK(sley_samples, sley_from_item, SLEY_WIDTH, true)

// A count of 64 bits is two words, as OpenCL needn't have wider atomics.
sley_inline void sley_add_count(sley_global char *counts, const sley_params *params, sley_count bin, unsigned count)
{
    sley_global unsigned *const words =
        (sley_global unsigned *)(counts + sley_byte_of(&params->counts, bin, params->count_size, false));
    if (!SLEY_WIDE || params->count_size == 4)
        (void)sley_add_atomically(words, count);
    else if (sley_add_atomically(words, count) + count < count)
        (void)sley_add_atomically(words + 1, 1U);
}

// It is `bins` for a sample that is left out.
sley_inline sley_count sley_bin_of(const sley_binning *rule, sley_from_item item)
{
    const sley_to_item sample = sley_convert(item);
#if SLEY_TO_REAL
    if (!(sample >= rule->low && sample < rule->high))
        return rule->bins;
    return min((sley_count)((sample - rule->sley_origin) * rule->scale), (sley_count)(rule->bins - 1));
#else
    if (sample - rule->first >= rule->range)
        return rule->bins;
    const unsigned offset = sample - rule->first, carry = sley_high_product(offset, (unsigned)rule->fraction);
    return offset * (sley_count)rule->whole +
           (((unsigned long)offset * (unsigned)(rule->fraction >> 32) + carry) >> 32);
#endif
}

// Bytes are counted by their values, in copies that keep the lanes off each other's banks, and binned at the end.
sley_inline void sley_count_sample(sley_shared unsigned *held, sley_global char *counts, const sley_params *params,
                                   sley_from_item item)
{
#if SLEY_BYTE_COPIES
    (void)sley_add_atomically(&held[(unsigned char)item * SLEY_BYTE_COPIES + sley_thread_x % SLEY_BYTE_COPIES], 1U);
#else
    const sley_count bin = sley_bin_of(&params->rule, item);
    if (SLEY_HELD_BINS) // which has a bin for those left out
        (void)sley_add_atomically(&held[bin], 1U);
    else if (bin < (sley_count)params->rule.bins)
        sley_add_count(counts, params, bin, 1);
#endif
}

sley_inline void sley_add_held(sley_shared const unsigned *held, sley_global char *counts, const sley_params *params)
{
#if SLEY_BYTE_COPIES
    for (int value = sley_thread_x; value < 256; value += SLEY_THREADS) {
        const sley_count bin = sley_bin_of(&params->rule, (sley_from_item)value);
        unsigned count = 0;
        for (int copy = 0; copy < SLEY_BYTE_COPIES; copy++)
            count += held[value * SLEY_BYTE_COPIES + (value + copy) % SLEY_BYTE_COPIES];
        if (count > 0 && bin < (sley_count)params->rule.bins)
            sley_add_count(counts, params, bin, count);
    }
#elif SLEY_HELD_BINS
    for (int bin = sley_thread_x; bin < params->rule.bins; bin += SLEY_THREADS)
        if (held[bin] > 0)
            sley_add_count(counts, params, bin, held[bin]);
#endif
}

sley_entry(SLEY_THREADS)
    sley_histogram_kernel(const sley_params params, sley_global char *counts, sley_global const char *samples)
{
    enum { line = SLEY_THREADS * SLEY_WIDTH, tile = SLEY_LOADS * line };
    sley_shared_storage unsigned held[SLEY_HELD_BINS + 1];
    const int held_bins = SLEY_BYTE_COPIES || !SLEY_HELD_BINS ? SLEY_HELD_BINS : params.rule.bins;
    for (int bin = sley_thread_x; bin < held_bins; bin += SLEY_THREADS)
        held[bin] = 0;
    sley_barrier();

    sley_count first = (sley_count)sley_block_x * params.iterations * tile;
    const sley_count end = min((long)first + params.iterations * tile, params.count);
    for (; first + tile <= end; first += tile) {
        sley_samples packs[SLEY_LOADS];
        SLEY_UNROLL
        for (int load = 0; load < SLEY_LOADS; load++) {
            const sley_count number = first + load * line + sley_thread_x * SLEY_WIDTH;
            packs[load] =
                *(sley_global const sley_samples *)(samples + sley_byte_of(&params.samples, number,
                                                                           sizeof(sley_from_item), SLEY_IS_FLAT));
        }
        SLEY_UNROLL
        for (int k = 0; k < SLEY_LOADS * SLEY_WIDTH; k++)
            sley_count_sample(held, counts, &params, packs[k / SLEY_WIDTH].at[k % SLEY_WIDTH]);
    }
    for (sley_count number = first + sley_thread_x; number < end; number += SLEY_THREADS)
        sley_count_sample(held, counts, &params,
                          SLEY_ELEMENT(const sley_from_item, samples, params.samples, number, SLEY_IS_FLAT));

    sley_barrier();
    sley_add_held(held, counts, &params);
}
