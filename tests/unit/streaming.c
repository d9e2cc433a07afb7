/* The CPU's streamed launches change no result. */
#include "compile/summary.h"
#include "support.h"

__attribute__((constructor)) static void always_stream(void)
{
    setenv("SLEY_CPU_STREAMING", "always", 1);
}

SLEY_CODE(
    SLEY_KERNEL(line, (i), in(int, 1, from), value(int, add), out(int, 1, to)) {
        sley_at(to, i) = sley_at(from, i) + add;
    }

    SLEY_KERNEL(five, (z, y, x), out(uint8_t, 3, bytes), out(sley_int3, 3, triples), in(int, 3, from),
                out(sley_double4, 3, wide), out(int, 3, fourth), out(int, 3, fifth)) {
        const int n = sley_at(from, z, y, x);
        sley_at(bytes, z, y, x) = (uint8_t)n;
        sley_at(triples, z, y, x) = (sley_int3){n, (int)y, (int)z};
        sley_at(wide, z, y, x) = (sley_double4){n, 0, 0, (double)x};
        sley_at(fourth, z, y, x) = n + 4;
        sley_at(fifth, z, y, x) = n + 5;
    })

static uint64_t stored_by(const sley_kernel_ *kernel)
{
    sly_summary summary;
    assert_int_equal(sly_summarise(&summary, kernel, false), SLEY_OK);
    const uint64_t stored = summary.own_stored;
    sly_free_summary(&summary);
    return stored;
}

TEST(a_line_is_whole_at_every_alignment_and_nothing_beside_it_is_written)
{
    assert_int_equal(stored_by(sley_kernel_of_line()), 1 << 2);
    for (int round = 0; round < 64; round++) {
        const sley_index count = round < 16 ? 512 + round : 1 + random_below(200000), size = count + 40;
        const sley_index shift = round % 16, first = random_below(20);
        sley_array from = counting(sley_dims(size)), all = sley_zeros(int, size);
        int *const expected = allocate(size * (sley_index)sizeof(int));
        for (sley_index i = first; i < first + count; i++)
            expected[shift + i] = (int)i + 7;
        assert_ok(sley_launch_at(line, sley_dims(first), sley_dims(count), from, 7,
                                 sley_slice(all, 0, shift, size - shift, 1)));
        check_ints(all, expected, size, __FILE__, __LINE__);
        free(expected);
        destroy_all(from, all);
    }
}

TEST(an_interior_is_right_in_views_of_several_sizes_and_keeps_its_border)
{
    enum { PLANES = 4, ROWS = 7, COLUMNS = 2203, COUNT = PLANES * ROWS * COLUMNS };
    static uint8_t bytes[COUNT];
    static sley_int3 triples[COUNT];
    static sley_double4 wide[COUNT];
    static int fourth[COUNT], fifth[COUNT];
    assert_int_equal(stored_by(sley_kernel_of_five()), 0x3b);
    sley_array from = counting(sley_dims(PLANES, ROWS, COLUMNS));
    sley_array to[] = {sley_wrap(bytes, PLANES, ROWS, COLUMNS), sley_wrap(triples, PLANES, ROWS, COLUMNS),
                       sley_wrap(wide, PLANES, ROWS, COLUMNS), sley_wrap(fourth, PLANES, ROWS, COLUMNS),
                       sley_wrap(fifth, PLANES, ROWS, COLUMNS)};
    assert_ok(sley_launch_at(five, sley_dims(1, 1, 1), sley_dims(PLANES - 2, ROWS - 2, COLUMNS - 2), to[0], to[1], from,
                             to[2], sley_slice(to[3], 1, ROWS - 1, ROWS, -1), to[4]));
    destroy_all(from, to[0], to[1], to[2], to[3], to[4]);
    for (int n = 0; n < COUNT; n++) {
        const int x = n % COLUMNS, y = n / COLUMNS % ROWS, z = n / COLUMNS / ROWS;
        const int inside = x % (COLUMNS - 1) != 0 && y % (ROWS - 1) != 0 && z % (PLANES - 1) != 0;
        assert_int_equal(bytes[n], inside * (uint8_t)n);
        assert_true(triples[n].x == inside * n && triples[n].y == inside * y && triples[n].z == inside * z);
        assert_true(wide[n].x == inside * n && wide[n].w == inside * x);
        assert_int_equal(fourth[n + (ROWS - 1 - 2 * y) * COLUMNS], inside * (n + 4));
        assert_int_equal(fifth[n], inside * (n + 5));
    }
}

RUN_TESTS(CASE(a_line_is_whole_at_every_alignment_and_nothing_beside_it_is_written),
          CASE(an_interior_is_right_in_views_of_several_sizes_and_keeps_its_border))
