#include "algorithm/sort/prefixes.h"

enum { SAMPLES = 32 * SLY_DIGITS, FEWEST_KEYS = 1 << 23, PREFIX_BITS = 16 };

/* The prefixes that share their first few bits, and the samples that have one of them. */
typedef struct bucket {
    int shared_bits, first, count;
} bucket;

/* Returns whether one value of the highest byte is common. Uneven steps keep clear of any period in the keys. */
static bool take_samples(uint16_t samples[SAMPLES], const sly_sides *sides, sley_index count)
{
    const sley_index size = sides->size[SLY_KEYS], step = count / SAMPLES;
    int tally[SLY_DIGITS] = {0};
    bool is_uneven = false;
    for (sley_index k = 0; k < SAMPLES; k++) {
        const uint64_t bits = sly_bits_at(sides->memory[0][SLY_KEYS], k * step + k * k % 127, size);
        samples[k] = (uint16_t)(sly_key_of(bits, &sides->order) >> (8 * size - PREFIX_BITS));
        is_uneven |= ++tally[samples[k] >> 8] > SAMPLES / 16;
    }
    return is_uneven;
}

/* Leaves the lower half in its place, and returns the upper. */
static bucket halve(bucket *whole, uint16_t *samples)
{
    const int bit = PREFIX_BITS - ++whole->shared_bits, end = whole->first + whole->count;
    int middle = whole->first;
    for (int k = whole->first; k < end; k++) {
        const uint16_t sample = samples[k];
        samples[k] = samples[middle];
        samples[middle] = sample;
        middle += !(sample >> bit & 1);
    }
    whole->count = middle - whole->first;
    return (bucket){whole->shared_bits, middle, end - middle};
}

/* Of those that can be halved, which some always can: there are more prefixes than digits. */
static int fullest(const bucket *buckets, int count)
{
    int best = 0, most = -1;
    for (int k = 0; k < count; k++)
        if (buckets[k].shared_bits < PREFIX_BITS && buckets[k].count > most)
            most = buckets[best = k].count;
    return best;
}

sly_prefixes *sly_choose_prefixes(const sly_sides *sides, sley_index count)
{
    uint16_t samples[SAMPLES];
    if (count < FEWEST_KEYS || sides->size[SLY_KEYS] < 4 || !take_samples(samples, sides, count))
        return NULL;
    sly_prefixes *const prefixes = malloc(sizeof *prefixes);
    if (!prefixes)
        return NULL;
    bucket buckets[SLY_DIGITS] = {{0, 0, SAMPLES}};
    for (int made = 1; made < SLY_DIGITS; made++) {
        bucket *const whole = &buckets[fullest(buckets, made)];
        memmove(whole + 1, whole, (size_t)(buckets + made - whole) * sizeof *whole);
        whole[1] = halve(whole, samples);
    }
    uint8_t *next = prefixes->digit;
    for (int digit = 0; digit < SLY_DIGITS; digit++) {
        const size_t length = sizeof prefixes->digit >> buckets[digit].shared_bits;
        memset(next, digit, length);
        next += length;
        prefixes->shared_bytes[digit] = (uint8_t)(buckets[digit].shared_bits / 8);
    }
    return prefixes;
}
