#ifndef TESTS_SELECT_KERNELS_H
#define TESTS_SELECT_KERNELS_H
#include <sley/sley.h>
SLEY_SOURCE(select_kernels)

typedef struct interval {
    float low, high;
} interval;

static inline bool lies_in(float key, interval bounds)
{
    return key >= bounds.low && key < bounds.high;
}
SLEY_PREDICATE(within, float, lies_in, interval)

SLEY_RECORD(mote, 8, field(uint8_t, kind), field(float, age), field(double, place, 2))

static inline bool has_kind(mote one, uint8_t kind)
{
    return one.kind == kind;
}
SLEY_PREDICATE(of_kind, mote, has_kind, uint8_t)

#endif
