/* Accesses outside a view: on the checking device, and on a GPU with SLEY_CHECK_BOUNDS. */
#include "support.h"

__attribute__((constructor)) static void check_bounds(void)
{
    setenv("SLEY_CHECK_BOUNDS", "1", 1);
}

enum { FIRST_LINE = __LINE__ };
/* clang-format off */
SLEY_CODE(
    SLEY_KERNEL(shift, (y, x), inout(int, 2, to), in(int, 2, from), value(sley_index, down), value(sley_index, across))
    {
        const bool strays = y == 1 && x == 2;
        sley_at(to, y, x) = sley_at(from, y + strays * down, x + strays * across);
    }

    static inline void set_first(sley_inout(double, 1) row, double value)
    {
        sley_at(row, 0) = value;
    }

    SLEY_KERNEL(mark_next_row, (y), inout(double, 3, volume), value(bool, is_careful))
    {
        sley_inout(double, 1) next = sley_row(sley_row(volume, 0), y + 1);
        if (!is_careful || y + 1 < sley_size(volume, 1))
            set_first(next, 5);
    }

    SLEY_RECORD(bead, 8, field(char, tag), field(double, mass, 40))

    SLEY_KERNEL(weigh_next, (i), records(bead, beads), value(sley_index, step))
    {
        sley_field(sley_record(beads, i + llabs(step)), mass[39]) = 2;
    }

    SLEY_KERNEL(reach, (i), inout(double, 1, cells), value(sley_index, target))
    {
        sley_at(cells, target > 0 ? target + i : target) = 1;
    }

    SLEY_KERNEL(reach_in_section, (i), inout(int, 2, cells), value(sley_index, start), value(sley_index, x))
    {
        sley_at(sley_narrow(cells, 1, start, 2), i, llabs(x)) = 1;
    }
)
/* clang-format on */

static sley_status finished(sley_status launch)
{
    return launch == SLEY_OK ? sley_wait() : launch;
}

static void assert_at_line(int line)
{
    char place[40];
    (void)snprintf(place, sizeof place, "bounds.c:%d: ", FIRST_LINE + line);
    assert_contains(sley_error(), place);
}

TEST(each_axis_is_checked_though_the_element_is_in_the_buffer)
{
    sley_array all = counting(sley_dims(6, 6)), to = sley_zeros(int, 2, 3);
    const sley_array from = sley_section(all, sley_dims(2, 1), to.extent);
    assert_ok(sley_set_label(all, "field"));
    assert_fails(SLEY_ERROR_CHECK, "index (1, 2) goes to 3, outside axis 1 of argument from ('field') (size 3)",
                 finished(shift(to.extent, to, from, 0, 1)));
    assert_contains(sley_error(), "shift: ");
    assert_at_line(6);
    assert_fails(SLEY_ERROR_CHECK, "goes to -1, outside axis 0 of argument from",
                 finished(shift(to.extent, to, from, -2, 0)));
    assert_fails(SLEY_ERROR_CHECK, "goes to 4294967298, outside axis 1",
                 finished(shift(to.extent, to, from, 0, 1LL << 32)));

    assert_ok(shift(to.extent, to, from, -1, -2));
    assert_ints(to, 13, 14, 15, 19, 20, 13);
    assert_ok(sley_destroy(&all));
    assert_ok(sley_destroy(&to));
}

TEST(a_row_outside_its_view_is_a_mistake_once_it_is_used)
{
    sley_array volume = sley_zeros(double, 2, 3, 1);
    double host[6];
    assert_ok(finished(mark_next_row(sley_dims(3), volume, true)));
    assert_fails(SLEY_ERROR_CHECK, "index 2 goes to 3, outside axis 1 of argument volume (size 3)",
                 finished(mark_next_row(sley_dims(3), volume, false)));
    assert_at_line(11);
    assert_ok(sley_download(host, 6, volume));
    assert_true(host[0] == 0 && host[1] == 5 && host[2] == 5 && host[3] == 0);
    assert_ok(sley_destroy(&volume));
}

TEST(records_and_their_fields_are_checked)
{
    sley_array beads = sley_create_records(bead, 5);
    assert_fails(SLEY_ERROR_CHECK, "index 4 goes to 5, outside axis 0 of argument beads (size 5)",
                 finished(weigh_next(beads.extent, beads, 1)));
    assert_at_line(25);
    assert_fails(SLEY_ERROR_CHECK, "goes to 5, outside axis 0 of argument cells",
                 finished(reach(sley_dims(1), sley_field_view(beads, bead, mass[2]), 5)));
    assert_ok(finished(weigh_next(beads.extent, beads, 0)));
    assert_ok(sley_destroy(&beads));
}

TEST(a_section_has_its_own_bounds)
{
    sley_array cells = sley_zeros(int, 1, 5);
    assert_fails(SLEY_ERROR_CHECK, "goes to 2, outside axis 1 of argument cells (size 2)",
                 finished(reach_in_section(sley_dims(1), cells, 1, 2)));
    assert_fails(SLEY_ERROR_CHECK, "goes to 5, outside axis 1 of argument cells (size 5)",
                 finished(reach_in_section(sley_dims(1), cells, 4, 0)));
    assert_ok(reach_in_section(sley_dims(1), cells, 3, 1));
    assert_ints(cells, 0, 0, 0, 0, 1);
    assert_ok(sley_destroy(&cells));
}

TEST(a_wild_write_harms_nothing_and_the_device_lives_on)
{
    double host[4] = {0};
    sley_array cells = sley_wrap(host, 4), empty = sley_create(double, 0);
    assert_fails(SLEY_ERROR_CHECK, "outside axis 0", finished(reach(sley_dims(1000), cells, 1LL << 45)));
    assert_fails(SLEY_ERROR_CHECK, "(size 0)", finished(reach(sley_dims(1), empty, 0)));
    assert_ok(reach(sley_dims(2), cells, 2));
    assert_ok(sley_destroy(&cells));
    assert_ok(sley_destroy(&empty));
    assert_true(host[0] == 0 && host[1] == 0 && host[2] == 1 && host[3] == 1);
}

RUN_TESTS(CASE(each_axis_is_checked_though_the_element_is_in_the_buffer),
          CASE(a_row_outside_its_view_is_a_mistake_once_it_is_used), CASE(records_and_their_fields_are_checked),
          CASE(a_section_has_its_own_bounds), CASE(a_wild_write_harms_nothing_and_the_device_lives_on))
