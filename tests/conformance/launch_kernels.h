#ifndef TESTS_LAUNCH_KERNELS_H
#define TESTS_LAUNCH_KERNELS_H
#include <sley/sley.h>
SLEY_SOURCE(launch_kernels)

/* Each adds 1 to the element at its index, less the shift that the launch's origin has in every axis. */
#define VISIT(rank, indices, ...)                                                         \
    SLEY_KERNEL(visit##rank, indices, inout(int, rank, visits), value(sley_index, shift)) \
    {                                                                                     \
        sley_at(visits, __VA_ARGS__) += 1;                                                \
    }
VISIT(1, (a), a - shift)
VISIT(2, (a, b), a - shift, b - shift)
VISIT(3, (a, b, c), a - shift, b - shift, c - shift)
VISIT(4, (a, b, c, d), a - shift, b - shift, c - shift, d - shift)
VISIT(5, (a, b, c, d, e), a - shift, b - shift, c - shift, d - shift, e - shift)
VISIT(6, (a, b, c, d, e, f), a - shift, b - shift, c - shift, d - shift, e - shift, f - shift)
VISIT(7, (a, b, c, d, e, f, g), a - shift, b - shift, c - shift, d - shift, e - shift, f - shift, g - shift)
VISIT(8, (a, b, c, d, e, f, g, h), a - shift, b - shift, c - shift, d - shift, e - shift, f - shift, g - shift,
      h - shift)

SLEY_KERNEL(mix, (i), inout(uint8_t, 1, bytes), in(short, 1, shorts), out(double, 1, doubles))
{
    sley_at(doubles, i) = sley_at(bytes, i) + 0.5 * sley_at(shorts, i);
    sley_at(bytes, i) ^= (uint8_t)i;
}

SLEY_KERNEL(invert, (i), inout(uint8_t, 1, bytes))
{
    sley_at(bytes, i) = (uint8_t)~sley_at(bytes, i);
}

SLEY_KERNEL(cross, (y, x), inout(int, 2, next), in(int, 2, u), in(int, 1, row_weight))
{
    sley_at(next, y, x) = sley_at(row_weight, y) * sley_at(u, y, x) + 2 * sley_at(u, y, x - 1) +
                          3 * sley_at(u, y, x + 1) + 5 * sley_at(u, y - 1, x) + 7 * sley_at(u, y + 1, x);
}

SLEY_KERNEL(write_then_read, (i), inout(int, 1, a), in(int, 1, b))
{
    const int old = sley_at(b, i);
    sley_at(a, i) = old + 1;
    sley_at(a, i) = 10 * sley_at(b, i) + old;
}

static inline int sum_of(sley_in(int, 1) row)
{
    int sum = 0;
    for (sley_index k = 0; k < sley_size(row, 0); k++)
        sum += sley_at(row, k);
    return sum;
}

sley_inline void subtract_from(sley_inout(int, 1) row, int amount)
{
    for (sley_index k = 0; k < sley_size(row, 0); k++) {
        sley_global int *const cell = &sley_at(row, k);
        *cell -= amount;
    }
}

SLEY_KERNEL(subtract_row_sums, (z), inout(int, 3, volume), in(int, 0, scale))
{
    sley_inout(int, 2) plane = sley_row(volume, z);
    for (sley_index y = 0; y < sley_size(plane, 0); y++)
        subtract_from(sley_row(plane, y), sley_at(scale) * sum_of(sley_row(sley_row(volume, z), y)));
}

typedef struct lookup {
    char tag;
    double entries[9];
} lookup;

typedef struct body {
    sley_float3 position;
    bool alive;
} body;

SLEY_KERNEL(use_values, (i), inout(body, 1, bodies), value(bool, flag), value(lookup, table),
            value(unsigned char, byte), value(sley_float4, scale), value(long long, countdown))
{
    if (i == 1)
        return;
    countdown -= i; /* a value is each index's own */
    const sley_float3 position = {scale.x * (float)table.entries[i], scale.w * byte, (float)countdown};
    sley_at(bodies, i).position = position;
    sley_at(bodies, i).alive = flag && table.tag == 'k';
}

static inline float height_of(body whole)
{
    return whole.position.z;
}

SLEY_KERNEL(pass_structs, (i), out(int, 1, result), in(body, 1, bodies), in(body, 0, one))
{
    sley_global const body *const last = &sley_at(bodies, 8);
    sley_at(result, i) = (int)(height_of(sley_at(bodies, i)) + height_of(sley_at(one)) + height_of(*last));
}

typedef struct ledger {
    bool is_open;
    int entries[1500];
} ledger;

SLEY_KERNEL(use_a_large_value, (i), value(char, first), value(ledger, book), out(int, 1, result), value(short, last))
{
    sley_at(result, i) = book.is_open ? book.entries[1499 - i] + first + last : 0;
}

#define EIGHT(p)                                                                                                \
    in(int, 1, p##0), in(int, 1, p##1), in(int, 1, p##2), in(int, 1, p##3), value(int, p##4), value(int, p##5), \
        value(int, p##6), value(int, p##7)
#define WITH_PARAMETERS(name, ...) SLEY_KERNEL(name, (i), __VA_ARGS__)
WITH_PARAMETERS(take_32, EIGHT(a), EIGHT(b), EIGHT(c), in(int, 1, d0), value(int, d1), value(int, d2), value(int, d3),
                value(int, d4), value(int, d5), value(int, d6), out(int, 1, result))
{
    sley_at(result, i) = sley_at(a0, i) + a7 + sley_at(c3, i) + sley_at(d0, i) + d6;
}

#endif
