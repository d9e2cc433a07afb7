#include "algorithm/sort/split.h"

#include "algorithm/sort/key_bytes.h"
#include "backend/cpu/stream.h"

enum { BATCH = 1024, RUN = 2 * SLY_LINE, FEWEST_BYTES_COMBINED = 1 << 20, FEWEST_COMBINED = 32 * SLY_DIGITS };

/* Takes the next batch of the range, and returns its length. */
static sley_index find_digits(uint8_t *restrict digits, const sly_split *split, sly_range numbers)
{
    const sly_sides *const sides = split->sides;
    const sley_index size = sides->size[SLY_KEYS], count = sly_min(BATCH, numbers.end - numbers.begin);
    const char *const keys = sides->memory[split->from][SLY_KEYS] + numbers.begin * size;
    sly_find_key_bytes(digits, keys, count, size, split->byte, &sides->order);
    if (split->prefixes) {
        uint8_t lower[BATCH];
        sly_find_key_bytes(lower, keys, count, size, split->byte - 1, &sides->order);
#pragma GCC unroll 4
        for (sley_index k = 0; k < count; k++)
            digits[k] = split->prefixes->digit[digits[k] << 8 | lower[k]];
    }
    return count;
}

void sly_count_digits(sley_index counts[SLY_DIGITS], const sly_split *split, sly_range numbers)
{
    uint8_t digits[BATCH];
    memset(counts, 0, SLY_DIGITS * sizeof *counts);
    for (sley_index count; numbers.begin < numbers.end; numbers.begin += count) {
        count = find_digits(digits, split, numbers);
#pragma GCC unroll 4
        for (sley_index k = 0; k < count; k++)
            counts[digits[k]]++;
    }
}

/* Where each digit's elements go in one array. */
typedef struct cursors {
    char *first[SLY_DIGITS], *next[SLY_DIGITS];
} cursors;

/* Hundreds of streams of stores defeat the caches, so each is gathered here until it fills whole lines. A byte lies in
 * its run as its address does in one of memory. */
typedef struct runs {
    _Alignas(RUN) char of[SLY_DIGITS][RUN];
} runs;

SLEY_INLINE_ void scatter(char **restrict next, const char *from, const uint8_t *digits, sley_index count,
                          sley_index size)
{
#pragma GCC unroll 4
    for (sley_index k = 0; k < count; k++) {
        char *const at = next[digits[k]];
        next[digits[k]] = at + size;
        memcpy(at, from + k * size, (size_t)size);
    }
}

/* The last `bytes` before a digit's cursor, less those that are another thread's or another digit's. */
static void flush(const cursors *to, const runs *held, int digit, sley_index bytes)
{
    const sley_index own = sly_min(bytes, to->next[digit] - to->first[digit]);
    memcpy(to->next[digit] - own, held->of[digit] + bytes - own, (size_t)own);
}

SLEY_INLINE_ void combine(cursors *restrict to, runs *restrict held, bool streams, const char *from,
                          const uint8_t *digits, sley_index count, sley_index size)
{
#pragma GCC unroll 2
    for (sley_index k = 0; k < count; k++) {
        const int digit = digits[k];
        char *const at = to->next[digit], *const next = at + size;
        to->next[digit] = next;
        memcpy(held->of[digit] + (uintptr_t)at % RUN, from + k * size, (size_t)size);
        if (__builtin_expect((uintptr_t)next % RUN != 0, 1))
            continue;
        if (streams && next - to->first[digit] >= RUN)
            sly_stream_lines(next - RUN, held->of[digit], RUN);
        else
            flush(to, held, digit, RUN);
    }
}

void sly_move_by_digits(const sley_index starts[SLY_DIGITS], const sly_split *split, sly_range numbers)
{
    const sly_sides *const sides = split->sides;
    const bool is_large = split->bytes_moved >= FEWEST_BYTES_COMBINED && numbers.end - numbers.begin >= FEWEST_COMBINED;
    runs *const held =
        is_large ? sly_allocate_aligned(RUN, sizeof *held) : NULL; /* without it the move is only slower */
    const bool streams = sly_is_worth_streaming(split->bytes_moved);
    uint8_t digits[BATCH];
    cursors to;
    for (int array = 0; array < sides->array_count; array++) {
        const sley_index size = sides->size[array];
        for (int digit = 0; digit < SLY_DIGITS; digit++)
            to.first[digit] = to.next[digit] = sides->memory[!split->from][array] + starts[digit] * size;
        for (sley_index first = numbers.begin, count; first < numbers.end; first += count) {
            const char *const from = sides->memory[split->from][array] + first * size;
            count = find_digits(digits, split, (sly_range){first, numbers.end});
            if (held)
                SLY_FOR_SIZE(size, combine, &to, held, streams, from, digits, count);
            else
                SLY_FOR_SIZE(size, scatter, to.next, from, digits, count);
        }
        for (int digit = 0; held && digit < SLY_DIGITS; digit++)
            flush(&to, held, digit, (sley_index)((uintptr_t)to.next[digit] % RUN));
    }
    if (streams)
        sly_finish_streaming();
    sly_free_aligned(held);
}
