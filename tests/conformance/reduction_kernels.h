#ifndef TESTS_REDUCTION_KERNELS_H
#define TESTS_REDUCTION_KERNELS_H
#include <sley/sley.h>
SLEY_SOURCE(reduction_kernels)

SLEY_KERNEL(dot, (i), in(float, 1, a), in(float, 1, b), sum(float, total))
{
    sley_contribute(total, sley_at(a, i) * sley_at(b, i));
}

SLEY_KERNEL(summarise, (z, y, x), in(int, 3, cells), minimum(int, least), maximum(uint8_t, highest_byte),
            sum(int64_t, total), sum(sley_double3, moments), maximum(double, most))
{
    const int cell = sley_at(cells, z, y, x);
    sley_contribute(least, cell);
    sley_contribute(total, cell);
    sley_contribute(total, 1);
    sley_contribute(moments, (sley_double3){(double)z, (double)y, (double)x});
    if (cell % 2) {
        sley_contribute(highest_byte, (uint8_t)cell);
        sley_contribute(most, cell);
    }
}

typedef struct peak {
    float height;
    sley_index place;
} peak;

static const peak no_peak = {-1e30F, -1};

static inline peak higher(peak a, peak b)
{
    return b.height > a.height || (b.height == a.height && b.place < a.place) ? b : a;
}

SLEY_KERNEL(find_peak, (i), in(float, 1, heights), reduction(peak, higher, no_peak, top), minimum(float, lowest))
{
    sley_contribute(top, (peak){sley_at(heights, i), i});
    sley_contribute(lowest, sley_at(heights, i));
}

SLEY_KERNEL(scale_down, (i), inout(float, 1, cells), in(float, 0, divisor), sum(float, total))
{
    sley_at(cells, i) /= sley_at(divisor);
    sley_contribute(total, sley_at(cells, i));
}

SLEY_RECORD(grain, 8, field(char, tag), field(int64_t, mass))

SLEY_KERNEL(weigh, (i), each_in(grain, one), sum(int64_t, total))
{
    sley_contribute(total, sley_field(one, mass) * i);
}

#endif
