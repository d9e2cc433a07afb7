/* Each part of the kernel language, in what C and C++ have in common. */
#ifndef PACKAGES_KERNELS_H
#define PACKAGES_KERNELS_H
#include <math.h>
#include <sley/sley.h>
SLEY_SOURCE(kernels)
SLEY_IMPORT(GAIN)

static inline float sum_of(sley_in(float, 1) row)
{
    float sum = 0;
    for (sley_index k = 0; k < sley_size(row, 0); k++)
        sum += sley_at(row, k);
    return sum;
}

/* The views in variables must outlive the statements that make them. */
SLEY_KERNEL(sum_tails, (i), inout(float, 2, grid), value(const float, bias))
{
    sley_inout(float, 1) row = sley_row(grid, i);
    sley_in(float, 1) tail = sley_narrow(row, 0, 1, sley_size(row, 0) - 1);
    sley_in(float, 1) last = sley_narrow(sley_row(grid, i), 0, sley_size(row, 0) - 1, 1);
    if (sley_assert(sley_size(tail, 0) > 0))
        sley_at(row, 0) = GAIN * sum_of(tail) + sqrtf(sley_at(last, 0)) + bias;
}

SLEY_KERNEL(survey, (i), in(sley_float2, 1, points), sum(sley_float2, total), maximum(float, longest),
            minimum(unsigned char, least), inout(int, 0, visits), log(sley_index, far))
{
    sley_contribute(total, sley_vscale(2, sley_at(points, i)));
    sley_contribute(longest, sley_length(sley_at(points, i)));
    sley_contribute(least, (unsigned char)(i + 7));
    sley_atomic_add(&sley_at(visits), 1);
    if (sley_dot(sley_at(points, i), sley_at(points, i)) > 100)
        sley_push(far, i);
}

SLEY_TILE_KERNEL(reverse_tiles, (t), (4), inout(int, 1, numbers), shared(int, held, 4), own(int, mine))
{
    sley_phase(x)
        held[x] = sley_mine(mine) = sley_at(numbers, sley_position(0));
    sley_phase(x)
        sley_at(numbers, sley_position(0)) = 10 * held[3 - x] + sley_mine(mine);
}

SLEY_RECORD(point, 4, field(float, pos, 2))
SLEY_RECORD(segment, 8, field(uint8_t, next), nested(point, ends, 2))

static inline float height_of(sley_const_ref(point) end)
{
    return sley_field(end, pos[1]);
}

SLEY_KERNEL(follow, (i), each(segment, to), records_in(segment, all))
{
    sley_const_ref(segment) other = sley_record(all, sley_field(sley_record(all, i), next));
    sley_write(segment, to, sley_read(segment, other));
    sley_unroll
    for (int k = 0; k < 2; k++)
        sley_field(to, ends[k].pos[0]) = height_of(sley_nested(to, ends[1 - k]));
}

static inline int rightmost(int a, int b)
{
    return b ? b : a;
}
SLEY_OPERATOR(last_nonzero, int, rightmost, 0)

static inline bool exceeds(int key, int limit)
{
    return key > limit;
}
SLEY_PREDICATE(above, int, exceeds, int)

#endif
