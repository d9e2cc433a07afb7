/* The CPU's loops for short rows and segments against the checking device's plain ones, bit for bit. */
#include "support.h"

#include <math.h>

enum { ROWS = 150, LONGEST = 70, MOST = ROWS * LONGEST };

static uint64_t source[MOST];

/* Ties, both zeros and NaN are common. Sums and products have no NaN, as its bits would be the processor's choice. */
static void fill_source(sley_type type, sley_op op)
{
    static const float specials[] = {0.0F, -0.0F, 0.0F, -0.0F, -1, 1, -INFINITY, INFINITY};
    random_bytes(source, sizeof source);
    for (int k = 0; type.scalar >= SLEY_FLOAT32 && k < MOST; k++) {
        double real = 0.5 + (double)random_below(1000) / 999;
        if (op >= SLEY_MIN && k / 100 % 3 > 0)
            real = random_below(200) == 0 ? NAN : specials[random_below(k / 100 % 3 * 4)];
        if (type.size == 4)
            memcpy((char *)source + 4L * k, &(float){(float)real}, sizeof(float));
        else
            memcpy(&source[k], &real, sizeof real);
    }
}

/* With no offsets, it reduces rows. */
static void reduce_on(const char *device, void *results, sley_type type, sley_op op, sley_index length, int *offsets)
{
    assert_ok(sley_use_device(device));
    const sley_extent extent = offsets ? sley_dims(offsets[ROWS]) : sley_dims(ROWS, length);
    sley_array from = sley_wrap_as(type, source, extent, SLEY_READ);
    sley_array to = sley_wrap_as(op >= SLEY_ARGMIN ? sley_type_of(int64_t) : type, results, sley_dims(ROWS),
                                 SLEY_READ | SLEY_WRITE);
    if (offsets) {
        sley_array starts = sley_wrap(offsets, ROWS + 1);
        assert_ok(sley_reduce_segments(to, from, starts, op));
        assert_ok(sley_destroy(&starts));
    } else {
        assert_ok(sley_reduce_axes(to, from, sley_dims(1), op));
    }
    destroy_all(from, to);
}

static void compare(sley_type type, sley_op op, sley_index length, int *offsets)
{
    uint64_t found[ROWS] = {0}, expected[ROWS] = {0};
    reduce_on("cpu", found, type, op, length, offsets);
    reduce_on("check", expected, type, op, length, offsets);
    if (memcmp(found, expected, sizeof found) != 0)
        fail_msg("operator %d differs on %s of up to %jd %s", op, offsets ? "segments" : "rows", length,
                 sley_type_name(type));
}

TEST(every_length_has_the_bits_of_the_tree)
{
    static const sley_index lengths[] = {1, 2, 3, 4, 5, 7, 8, 9, 15, 16, 17, 31, 33, 64, 65, LONGEST};
    const sley_type types[] = {sley_type_of(int8_t),   sley_type_of(uint8_t),  sley_type_of(int16_t),
                               sley_type_of(uint16_t), sley_type_of(int32_t),  sley_type_of(uint32_t),
                               sley_type_of(int64_t),  sley_type_of(uint64_t), sley_type_of(float),
                               sley_type_of(double)};
    for (int type = 0; type < LENGTH(types); type++) {
        for (sley_op op = SLEY_SUM; op <= SLEY_ARGMAX; op++) {
            fill_source(types[type], op);
            for (int k = 0; k < LENGTH(lengths); k++) {
                int offsets[ROWS + 1] = {0};
                for (int row = 0; row < ROWS; row++)
                    offsets[row + 1] = offsets[row] + (int)random_below(lengths[k] + 1);
                compare(types[type], op, lengths[k], NULL);
                compare(types[type], op, lengths[k], offsets);
            }
        }
    }
}

RUN_TESTS(CASE(every_length_has_the_bits_of_the_tree))
