#ifndef TESTS_SORT_BY_KERNELS_H
#define TESTS_SORT_BY_KERNELS_H
#include <sley/sley.h>
SLEY_SOURCE(sort_by_kernels)

static inline bool has_lesser_remainder(uint32_t a, uint32_t b, uint32_t divisor)
{
    return a % divisor < b % divisor;
}
SLEY_COMPARISON(by_remainder, uint32_t, has_lesser_remainder, uint32_t)

/* It is no order if there is a NaN. */
static inline bool is_less(float a, float b)
{
    return a < b;
}
SLEY_COMPARISON(by_value, float, is_less)

SLEY_RECORD(runner, 16, field(int16_t, heat), field(int16_t, lane), field(float, time), field(int32_t, id))

static inline bool finishes_before(runner a, runner b)
{
    return a.heat != b.heat ? a.heat < b.heat : a.time < b.time;
}
SLEY_COMPARISON(by_result, runner, finishes_before)

typedef struct title {
    bool is_read;
    unsigned char letters[127];
} title;

static inline bool is_earlier_title(title a, title b)
{
    for (int k = 0; k < 127; k++)
        if (a.letters[k] != b.letters[k])
            return a.letters[k] < b.letters[k];
    return false;
}
SLEY_COMPARISON(by_title, title, is_earlier_title)

#endif
