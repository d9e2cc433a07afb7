#ifndef TESTS_RECORD_KERNELS_H
#define TESTS_RECORD_KERNELS_H
#include <sley/sley.h>
SLEY_SOURCE(record_kernels)

SLEY_RECORD(part, 4, field(int16_t, code), field(float, grid, 2, 3))

#define ITEM(R, width)                                                                                             \
    SLEY_RECORD(R, width, field(uint8_t, flag), field(int32_t, id), nested(part, parts, 2), field(double, weight)) \
    SLEY_KERNEL(work_on_##R, (i), each(R, item))                                                                   \
    {                                                                                                              \
        sley_field(item, id) += (int32_t)i + sley_field(item, flag);                                               \
        sley_field(item, weight) = swap_corners(sley_nested(item, parts[i % 2]));                                  \
    }

static inline float corner(sley_const_ref(part) of)
{
    return sley_field(of, grid[1][2]);
}

static inline float swap_corners(sley_ref(part) of)
{
    part whole = sley_read(part, of);
    whole.grid[1][2] = whole.grid[0][0];
    whole.grid[0][0] = corner(of);
    sley_write(part, of, whole);
    return whole.grid[0][0];
}

ITEM(item1, 1)
ITEM(item8, 8)
ITEM(item32, 32)
ITEM(item1024, 1024)

SLEY_KERNEL(gather, (i), each(item8, to), records_in(item32, from), each_in(item1, order))
{
    sley_field(to, id) = sley_field(sley_record(from, sley_size(from, 0) - 1 - sley_field(order, id)), id);
}

SLEY_KERNEL(scatter, (i), records(item32, to), each_in(item32, from))
{
    sley_write(item32, sley_record(to, 2 * i), sley_read(item32, from));
}

SLEY_KERNEL(take_plain, (i), inout(item32, 1, items))
{
    sley_at(items, i).id = 0;
}

#endif
