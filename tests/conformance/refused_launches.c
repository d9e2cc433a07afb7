/* A launch that would surely leave a view is refused on every device, before it writes anything. */
#include "support.h"

enum { FIRST_LINE = __LINE__ };
/* clang-format off */
SLEY_CODE(
    typedef struct range { short pad; int count; } range;
    static inline int pair_sum(const int *p) { return p[0] + p[1]; }
    static inline void set_row(sley_inout(int, 1) row, int count) { for (int k = 0; k < count; k++) sley_at(row, k) = 7; }

    SLEY_KERNEL(add, (i), inout(int, 1, y), in(int, 1, x)) { sley_at(y, i) += sley_at(x, i); }
    SLEY_KERNEL(smooth, (i), out(int, 1, y), in(int, 1, x)) { sley_at(y, i) = sley_at(x, i - 1) + sley_at(x, i + 1); }
    SLEY_KERNEL(set_rows, (y), inout(int, 2, a), value(range, r)) { set_row(sley_row(a, y), r.count); }
    SLEY_KERNEL(add_some, (i), inout(int, 1, y), in(int, 1, x)) { if (i < sley_size(x, 0)) sley_at(y, i) += sley_at(x, i); }
    SLEY_KERNEL(sum_pairs, (y), out(int, 1, to), in(int, 2, a)) { sley_at(to, y) = pair_sum(&sley_at(a, y, 0)); }
    SLEY_TILE_KERNEL(overhang, (t), (4), inout(int, 1, a)) { sley_phase(x) sley_at(a, 4 * t + x) = 7; }
)
/* clang-format on */

static void assert_at_line(int line)
{
    char place[60];
    (void)snprintf(place, sizeof place, "refused_launches.c:%d: ", FIRST_LINE + line);
    assert_contains(sley_error(), place);
}

TEST(a_short_argument_is_named)
{
    sley_array y = sley_zeros(int, 4), x = counting(sley_dims(3));
    assert_fails(SLEY_ERROR_CHECK, "index 3 goes to 3, outside axis 0 of argument x (size 3), so nothing was run",
                 add(y.extent, y, x));
    assert_at_line(7);
    assert_ints(y, 0, 0, 0, 0);
    assert_ok(add_some(y.extent, y, x));
    assert_ints(y, 0, 1, 2, 0);
    assert_ok(sley_destroy(&x));
    assert_ok(sley_destroy(&y));
}

TEST(a_stencil_needs_its_border)
{
    sley_array y = sley_zeros(int, 4), x = counting(y.extent);
    assert_fails(SLEY_ERROR_CHECK, "index 0 goes to -1, outside axis 0 of argument x", smooth(sley_dims(3), y, x));
    assert_fails(SLEY_ERROR_CHECK, "index 3 goes to 4", sley_launch_at(smooth, sley_dims(1), sley_dims(3), y, x));
    assert_ok(sley_launch_at(smooth, sley_dims(1), sley_dims(2), y, x));
    assert_ints(y, 0, 2, 4, 0);
    assert_ok(sley_destroy(&x));
    assert_ok(sley_destroy(&y));
}

TEST(a_loop_in_a_helper_counts_if_it_runs)
{
    sley_array a = sley_zeros(int, 2, 2);
    assert_fails(SLEY_ERROR_CHECK, "goes to 2, outside axis 1 of argument a (size 2)",
                 set_rows(sley_dims(2), a, (range){0, 3}));
    assert_at_line(5);
    assert_ok(set_rows(sley_dims(9), a, (range){0, 0}));
    assert_ok(set_rows(sley_dims(2), a, (range){0, 1}));
    assert_ints(a, 7, 0, 7, 0);
    assert_ok(sley_destroy(&a));
}

TEST(a_tile_that_overhangs_runs_all_its_threads)
{
    sley_array a = sley_zeros(int, 6);
    assert_fails(SLEY_ERROR_CHECK, "tile 1 goes to 7, outside axis 0 of argument a (size 6)", overhang(a.extent, a));
    assert_ok(overhang(sley_dims(3), a));
    assert_ints(a, 7, 7, 7, 7, 0, 0);
    assert_ok(sley_destroy(&a));
}

TEST(a_pointer_walks_only_along_adjacent_elements)
{
    sley_array a = counting(sley_dims(2, 2)), to = sley_zeros(int, 2);
    assert_fails(SLEY_ERROR_ARGUMENT, "moves a pointer along argument a, whose elements are not adjacent",
                 sum_pairs(to.extent, to, sley_transpose(a)));
    assert_ok(sum_pairs(to.extent, to, a));
    assert_ints(to, 1, 5);
    assert_ok(sley_destroy(&a));
    assert_ok(sley_destroy(&to));
}

RUN_TESTS(CASE(a_short_argument_is_named), CASE(a_stencil_needs_its_border), CASE(a_loop_in_a_helper_counts_if_it_runs),
          CASE(a_tile_that_overhangs_runs_all_its_threads), CASE(a_pointer_walks_only_along_adjacent_elements))
