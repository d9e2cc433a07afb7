/* What the checking device finds through pointers. */
#include "findings.h"
#include "pointer_kernels.h"

enum { COUNT = 8 };

/* The two arguments are the halves of one array, so an access outside one is inside the other. */
static sley_status try_case(sley_array both, int how, int n)
{
    const sley_array to = sley_slice(both, 0, COUNT, COUNT, 1), from = sley_slice(both, 0, 0, COUNT, 1);
    return use_pointers(sley_dims(COUNT), to, from, how, n);
}

static void assert_case_finds(int how, int n, const char *text)
{
    sley_array both = counting(sley_dims(2 * COUNT));
    assert_finds(text, try_case(both, how, n));
    assert_names("pointer_kernels.h", how == THROUGH_STRUCT ? LINE_OF_LAST : LINE_OF_CASES + how);
    assert_ok(sley_destroy(&both));
}

/* `last` is what the last element of `to` should be. */
static void assert_case_gives(int how, int n, int last)
{
    sley_array both = counting(sley_dims(2 * COUNT));
    assert_clean(try_case(both, how, n));
    assert_ints(sley_slice(both, 0, 2 * COUNT - 1, 1, 1), last);
    assert_ok(sley_destroy(&both));
}

TEST(a_pointer_stays_in_the_argument_that_it_came_from)
{
    assert_case_gives(COPY_OWN, 0, 7);
    assert_case_gives(READ_AT, 7, 7);
    assert_case_finds(READ_AT, 8, "index 2 goes to 8, outside axis 0 of argument from (size 8)");
    assert_case_finds(WRITE_AT, -1, "index 2 goes to -1, outside axis 0 of argument to (size 8)");
    assert_case_finds(WRITE_AT, 1 << 30, "goes to 1073741824, outside axis 0 of argument to");
    assert_case_gives(THROUGH_STRUCT, 7, 7);
    assert_case_finds(THROUGH_STRUCT, 8, "goes to 8, outside axis 0 of argument from");
    assert_case_gives(THROUGH_INTEGER, 6, 6);
    assert_case_finds(THROUGH_INTEGER, 9, "goes to 9, outside axis 0 of argument from");
    assert_case_gives(UP_TO_END, 8, 28);
    assert_case_gives(ATOMIC_ONLY, 7, 15 + 28);
    assert_case_finds(ATOMIC_ONLY, 8, "goes to 8, outside axis 0 of argument to");
    assert_case_gives(COPY_BYTES, 7, 15);
    assert_case_finds(COPY_BYTES, 8, "index 0 goes to 8, outside axis 0 of argument from");
    assert_case_gives(ROWS, 3, 3);
    assert_case_finds(ROWS, 4, "goes to element 4, outside an array of size 4 in argument from");
}

TEST(a_pointer_from_a_view_stays_in_its_elements)
{
    sley_array grid = sley_zeros(int, 3, 6);
    const sley_array middle = sley_section(grid, sley_dims(0, 1), sley_dims(3, 4));
    assert_clean(walk_row(sley_dims(3), middle, 0, 4));
    assert_clean(walk_row(sley_dims(3), middle, 4, 0));
    assert_ints(sley_project(grid, 2), 0, 1, 1, 1, 1, 0);
    assert_finds("follows a pointer outside argument grid", walk_row(sley_dims(1), middle, 1, 4));
    assert_clean(walk_row(sley_dims(1), grid, 0, 18));
    assert_finds("follows a pointer outside argument grid", walk_row(sley_dims(1), grid, 0, 19));
    assert_finds("a race: ", walk_row(sley_dims(2), grid, 0, 7));
    assert_ok(sley_destroy(&grid));
}

TEST(a_bundles_member_has_its_name)
{
    sley_array to = sley_create(int, 2), values = counting(sley_dims(5));
    assert_clean(read_field(to.extent, to, (field){values, 5}));
    assert_ints(to, 4, 4);
    assert_finds("goes to 5, outside axis 0 of argument all.values", read_field(to.extent, to, (field){values, 6}));
    destroy_all(to, values);
}

TEST(variables_and_tables_have_bounds)
{
    assert_case_gives(LOCAL_AT, 3, 4);
    assert_case_finds(LOCAL_AT, 4, "goes to element 4, outside an array of size 4 in variable local");
    assert_case_gives(LOCAL_THROUGH, 2, 5);
    assert_case_finds(LOCAL_THROUGH, -2, "goes to element -1, outside variable local (size 4)");
    assert_case_gives(TABLE_AT, 4, 11);
    assert_case_finds(TABLE_AT, 5, "outside an array of size 5 in table primes");
    assert_case_gives(TABLE_THROUGH, 1, 11);
    assert_case_finds(TABLE_THROUGH, 2, "follows a pointer to none of its arguments or variables");
    assert_case_gives(STRING_LENGTH, 0, 3);
    assert_case_finds(STRING_LENGTH, 'd', "goes to element 4, outside variable text (size 4)");
}

TEST(what_a_gpu_would_fault_on_is_named)
{
    assert_case_finds(WRITE_CONSTANT, 0, "of argument from, which the kernel may only read");
    assert_case_finds(FOLLOW_NULL, 3, "follows a null pointer");
    assert_case_finds(FOLLOW_DEAD, 3, "follows a pointer to variable kept, whose function has returned");
    assert_case_gives(MISALIGN, 8, 2);
    assert_case_finds(MISALIGN, 6, "not aligned to 4 bytes");
    assert_case_gives(DIVIDE, 2, 3);
    assert_case_finds(DIVIDE, 0, "divides an integer by 0");
    assert_case_gives(MOVE_OVERLAPPING, 7, 14);
    assert_case_gives(COPY_OVERLAPPING, 1, 15);
    assert_case_finds(COPY_OVERLAPPING, 2, "gives memcpy bytes that overlap");
}

TEST(indices_race_through_pointers)
{
    for (int round = 0; round < 8; round++) { /* each has another order */
        assert_case_finds(SAME_ELEMENT, 6, "writes element 6 of argument to, which index ");
        assert_contains(sley_error(), "index 3 writes");
        assert_contains(sley_error(), "index 5 writes");
        assert_case_finds(READ_NEXT, 1, "element 4 of argument to");
        assert_contains(sley_error(), "index 3 reads");
        assert_contains(sley_error(), "index 4 writes");
        assert_case_finds(BYTES_OF_NEXT, 0, "writes element 3 of argument to");
        assert_case_finds(ATOMIC_AND_PLAIN, 0, "atomically writes");
        assert_contains(sley_error(), "index 0 reads");
    }
    assert_case_gives(READ_NEXT, 0, 100);
    assert_case_gives(BYTES_OF_OWN, 0, 15);
    assert_case_gives(SAME_VALUE, COUNT, 15);
    assert_case_finds(SAME_VALUE, 0, "a race: ");
}

TEST(a_race_names_the_right_index_among_many)
{
    sley_array to = sley_zeros(int, 5000), from = sley_zeros(int, 1);
    assert_finds("element 4321 of argument to", use_pointers(to.extent, to, from, WRITE_AT, 4321));
    assert_contains(sley_error(), "index 2 writes");
    assert_contains(sley_error(), "index 4321 writes");
    destroy_all(to, from);
}

TEST(a_value_that_was_never_written_may_be_read_but_not_used)
{
    sley_array to = sley_create(int, COUNT), from = sley_create(int, COUNT);
    assert_ok(sley_fill(sley_slice(from, 0, 0, COUNT - 1, 1), 1));
    assert_clean(use_pointers(to.extent, to, from, READ_UNUSED, 0));
    assert_finds("index 7 reads element 7 of argument from, which was never written",
                 use_pointers(to.extent, to, from, COPY_OWN, 0));
    assert_names("pointer_kernels.h", LINE_OF_CASES + COPY_OWN);
    for (int how = READ_UNUSED; how <= ADD_TO_OWN; how++) {
        assert_ok(sley_discard(sley_slice(to, 0, 3, 1, 1)));
        assert_finds("index 3 reads element 3 of argument to, which was never written",
                     use_pointers(to.extent, to, from, how, 1));
    }
    destroy_all(to, from);
    assert_case_gives(LOCAL_UNSET, 1, 8);
    assert_case_finds(LOCAL_UNSET, 2, "uses a value from variable unset that was never written");
}

TEST(each_member_of_a_struct_counts_by_itself)
{
    sley_array bodies = sley_create(body, COUNT), copies = sley_create(body, COUNT), bits = sley_create(flags, COUNT);
    const sley_extent all = bodies.extent;
    assert_clean(use_bodies(all, bodies, copies, bits, SET_PLACE, COUNT));
    assert_clean(use_bodies(all, bodies, copies, bits, COPY_WHOLE, COUNT));
    assert_clean(use_bodies(all, bodies, copies, bits, PULL, COUNT));
    body last;
    assert_ok(sley_get(&last, bodies, COUNT - 1));
    assert_true(last.place == COUNT - 1 && last.pull == 1);
    assert_clean(use_bodies(all, bodies, copies, bits, SET_BITS, COUNT));
    assert_finds("of argument copies, part of which was never written",
                 use_bodies(all, bodies, copies, bits, USE_PULL, COUNT));
    assert_finds("a race: ", use_bodies(all, bodies, copies, bits, MOVE, COUNT));
    destroy_all(bodies, copies, bits);
}

TEST(a_tile_with_pointers_is_checked_to_the_element)
{
    sley_array cells = counting(sley_dims(16));
    assert_clean(reverse_tiles(cells.extent, cells, STAGE));
    assert_ints(cells, 7, 6, 5, 4, 3, 2, 1, 0, 15, 14, 13, 12, 11, 10, 9, 8);
    assert_finds("goes to element 8, outside an array of size 8 in shared array slots",
                 reverse_tiles(cells.extent, cells, STAGE_OUTSIDE));
    assert_finds("a race in this phase: ", reverse_tiles(cells.extent, cells, STAGE_WITHOUT_BARRIER));
    assert_contains(sley_error(), "writes element 5 of shared array slots");
    assert_contains(sley_error(), "index 2 of tile ");
    assert_contains(sley_error(), "index 5 of tile ");
    assert_finds("a shared array starts without values", reverse_tiles(cells.extent, cells, STAGE_TOO_FEW));
    assert_finds(", which tile ", reverse_tiles(cells.extent, cells, STAGE_ACROSS_TILES));
    assert_ok(sley_destroy(&cells));
}

RUN_TESTS(CASE(a_pointer_stays_in_the_argument_that_it_came_from), CASE(a_pointer_from_a_view_stays_in_its_elements),
          CASE(a_bundles_member_has_its_name), CASE(variables_and_tables_have_bounds),
          CASE(what_a_gpu_would_fault_on_is_named), CASE(indices_race_through_pointers),
          CASE(a_race_names_the_right_index_among_many), CASE(a_value_that_was_never_written_may_be_read_but_not_used),
          CASE(each_member_of_a_struct_counts_by_itself), CASE(a_tile_with_pointers_is_checked_to_the_element))
