/* Each of the checking device's findings, provoked. conformance/bounds.c has the accesses outside a view, and
 * scripts/exit.sh the leaks. */
#include "findings.h"
#include "faulty_kernels.h"

TEST(two_indices_write_one_element)
{
    sley_array total = sley_zeros(int), terms = sley_create(int, 2);
    assert_ok(sley_fill(terms, 3));
    assert_ok(sley_set_label(total, "sum"));
    assert_finds("writes argument total ('sum'), which index", add_up(terms.extent, total, terms));
    assert_contains(sley_error(), "sley_wait: kernel add_up: ");
    assert_names("faulty_kernels.h", LINE_OF_SUM);
    assert_clean(add_up(sley_dims(1), total, terms));
    assert_ok(sley_destroy(&total));
    assert_ok(sley_destroy(&terms));
}

TEST(an_index_reads_what_another_writes_whichever_runs_first)
{
    sley_array cells = counting(sley_dims(40));
    const sley_array reversed = sley_slice(cells, 0, 38, 13, -3);
    int reader_ran_first = 0;
    for (int round = 0; round < 24; round++) {
        assert_finds("element 7 of argument", gather(reversed.extent, reversed, reversed, 5, 2));
        assert_contains(sley_error(), "index 5 reads");
        assert_contains(sley_error(), "index 7 writes");
        assert_names("faulty_kernels.h", LINE_OF_READ);
        assert_names("faulty_kernels.h", LINE_OF_WRITE);
        reader_ran_first += strstr(sley_error(), "a race: index 7") != NULL;
    }
    assert_in_range(reader_ran_first, 1, 23);
    assert_clean(gather(reversed.extent, reversed, reversed, 5, 0));
    assert_clean(gather(sley_dims(20), sley_slice(cells, 0, 0, 20, 2), sley_slice(cells, 0, 1, 20, 2), 5, 2));
    assert_ok(sley_destroy(&cells));
}

TEST(indices_may_share_a_struct_but_not_a_member)
{
    sley_array bodies = sley_zeros(body, 9), atoms = sley_create_records(atom, 9);
    assert_clean(interact(bodies.extent, bodies, PULL));
    assert_finds("a race: ", interact(bodies.extent, bodies, MOVE));
    assert_finds("writes element 0 of argument bodies", interact(bodies.extent, bodies, COUNT_VISITS));
    assert_clean(attract(atoms.extent, atoms, PULL));
    assert_finds("a field of record ", attract(atoms.extent, atoms, MOVE));
    assert_ok(sley_destroy(&bodies));
    assert_ok(sley_destroy(&atoms));
}

TEST(what_an_out_view_skips_is_as_it_was)
{
    sley_array grid = sley_create(unsigned char, 3, 5);
    unsigned char cell;
    assert_clean(write_some(grid.extent, grid, 7, 0));
    assert_fails(SLEY_ERROR_CHECK, "never written", sley_get(&cell, grid, 1, 2));
    for (int number = 0; number < 256; number++) { /* the poison is among them */
        assert_ok(sley_discard(grid));
        assert_clean(write_some(grid.extent, grid, -1, number));
        assert_clean(write_some(grid.extent, grid, 7, 1));
        assert_ok(sley_get(&cell, grid, 1, 2));
        assert_int_equal(cell, number);
    }
    assert_ok(sley_destroy(&grid));
}

TEST(writes_through_a_pointer_count)
{
    sley_array grid = sley_create(int, 2, 3);
    assert_clean(write_rows(grid.extent, grid, 2));
    assert_fails(SLEY_ERROR_CHECK, "never written", sley_get(&(int){0}, grid, 0, 2));
    assert_clean(write_rows(grid.extent, grid, 3));
    assert_ints(grid, -1, -1, -1, -1, -1, -1);
    assert_ok(sley_destroy(&grid));
}

TEST(a_kernel_reads_memory_that_was_never_written)
{
    const int values[] = {1, 2, 3};
    sley_array from = sley_create(int, 4), to = sley_zeros(int, 4), sums = sley_create(float, 1);
    assert_ok(sley_upload(from, values, 3));
    assert_finds("index 3 reads element 3 of argument from, which was never written",
                 gather(to.extent, to, from, 0, 0));
    assert_names("faulty_kernels.h", LINE_OF_READ);
    assert_clean(gather(to.extent, to, from, 3, -1));
    assert_ok(sley_copy(to, from));
    assert_finds("index 3 reads element 3 of argument cells, which was never", clamp(to.extent, to, 0));
    assert_finds("index 3 reads element 3 of argument from, which was never", pass_on(to.extent, to, from));
    assert_finds("index 0 reads element 0 of argument sums, which was never", accumulate(sums.extent, sums));
    assert_ok(sley_destroy(&from));
    assert_ok(sley_destroy(&to));
    assert_ok(sley_destroy(&sums));
}

TEST(members_and_fields_have_their_own_state)
{
    sley_array bodies = sley_create(body, 5), copies = sley_create(body, 5), result = sley_create(double, 5);
    sley_array atoms = sley_create_as(sley_record_type(atom), sley_dims(1));
    assert_clean(place_bodies(bodies.extent, bodies));
    assert_clean(copy_bodies(bodies.extent, copies, bodies));
    assert_clean(measure(result.extent, result, copies, false));
    assert_finds("of argument bodies, part of which was never written", measure(result.extent, result, copies, true));
    assert_ok(sley_fill(sley_field_view(atoms, atom, place), 1));
    assert_finds("index 0 reads a field of record 0 of argument one, which was never", nudge(atoms.extent, atoms));
    assert_ok(sley_destroy(&bodies));
    assert_ok(sley_destroy(&copies));
    assert_ok(sley_destroy(&result));
    assert_ok(sley_destroy(&atoms));
}

TEST(the_host_reads_memory_that_was_never_written)
{
    int host[3] = {7, 7, 7};
    sley_array cells = sley_create(int, 3);
    assert_ok(sley_set(cells, host, 0));
    assert_fails(SLEY_ERROR_CHECK, "sley_get: what is read from the array was never written", sley_get(host, cells, 1));
    assert_ok(sley_download(host, 3, cells));
    assert_true(host[0] == 7 && host[2] == -1);
    assert_ok(sley_destroy(&cells));
}

TEST(discarded_values_are_gone)
{
    int host[4] = {0};
    sley_array cells = resident(sley_wrap(host, 4));
    assert_clean(clamp(cells.extent, cells, 1));
    assert_ok(sley_discard(sley_slice(cells, 0, 2, 1, 1)));
    assert_finds("index 2 reads element 2", clamp(cells.extent, cells, 1));
    assert_ok(sley_destroy(&cells));
}

TEST(wrapped_memory_changes_unannounced)
{
    int host[4] = {1, 2, 3, 4};
    sley_array from = resident(sley_wrap(host, 4)), to = sley_zeros(int, 4);
    host[0] = 10; /* before any use, and so in time */
    assert_clean(gather(to.extent, to, from, 0, 0));
    host[2] = 30;
    assert_ok(sley_set_label(from, "input"));
    assert_fails(SLEY_ERROR_CHECK,
                 "gather: argument from: the program has changed element 2 of the memory that 'input' wraps",
                 gather(to.extent, to, from, 0, 0));
    assert_clean(gather(sley_dims(2), to, sley_slice(from, 0, 0, 2, 1), 0, 0));
    assert_ok(sley_host_changed(from));
    assert_clean(gather(to.extent, to, from, 0, 0));
    assert_ints(to, 11, 3, 31, 5);

    assert_clean(clamp(from.extent, from, 3));
    host[1] = 20;
    assert_fails(SLEY_ERROR_CHECK,
                 "element 1 of the memory that 'input' wraps, and a device's results would overwrite it",
                 sley_update_host(from));
    assert_int_equal(host[1], 20);
    assert_ok(sley_host_changed(sley_project(from, 1)));
    assert_ok(sley_update_host(from));
    host[3] = 40; /* after the last use */
    assert_ok(sley_destroy(&from));
    assert_ok(sley_destroy(&to));
}

TEST(a_resident_wraps_stale_memory_is_uploaded)
{
    int host[2][2] = {{0}};
    sley_array cells = resident(sley_wrap(host, 2, 2)), copy = sley_create(int, 2);
    assert_clean(clamp(copy.extent, sley_project(cells, 1), 3));
    assert_ok(sley_upload(copy, host[0], 2));
    assert_fails(SLEY_ERROR_CHECK, "call sley_update_host", sley_upload(copy, host[1], 2));
    assert_ok(sley_update_host(cells));
    assert_ok(sley_upload(copy, host[1], 2));
    assert_ints(copy, 3, 3);
    destroy_all(cells, copy);
}

TEST(a_comparison_does_not_hide_a_read_nor_a_restored_value_a_write)
{
    for (int how = IF_ZERO; how <= ATOMIC_AND_PLAIN; how++) {
        sley_array cells = how < BORROW ? sley_create(float, 4) : sley_zeros(float, 4);
        assert_finds(how < BORROW ? "which was never written" : "a race: ", meddle(cells.extent, cells, how));
        assert_ok(sley_destroy(&cells));
    }
}

TEST(a_tiles_threads_race_within_a_phase)
{
    sley_array cells = sley_zeros(int, 16);
    assert_clean(cooperate(cells.extent, cells, NO_MISTAKE));
    assert_finds("both write element 8 of shared array slots", cooperate(cells.extent, cells, ADD_TO_SHARED));
    assert_names("faulty_kernels.h", LINE_OF_PHASE);
    assert_finds("depends on the order of its threads", cooperate(cells.extent, cells, READ_EARLY));
    assert_names("faulty_kernels.h", LINE_OF_PHASE);
    assert_finds("a shared array starts without values", cooperate(cells.extent, cells, READ_UNWRITTEN));
    assert_finds(" of tile 0 writes element 0 of argument cells", cooperate(sley_dims(8), cells, WRITE_ONE_ELEMENT));
    assert_finds("a race: ", cooperate(cells.extent, cells, READ_OTHER_TILE));
    assert_ok(sley_destroy(&cells));
}

TEST(work_waits_until_something_needs_it)
{
    sley_array cells = sley_create(int, 2);
    sley_span span;
    assert_ok(sley_fill(cells, 4));
    assert_ok(clamp(cells.extent, cells, 6));
    assert_ok(sley_access(&span, cells, SLEY_READ));
    assert_int_equal(*(const int *)span.data, -1);
    assert_ok(sley_wait());
    assert_int_equal(*(const int *)span.data, 6);
    assert_ok(sley_destroy(&cells));
}

TEST(a_finding_is_heard_once_and_costs_other_arrays_nothing)
{
    int host[2] = {0};
    sley_array innocent = resident(sley_wrap(host, 2)), sums = sley_create(float, 3);
    assert_ok(clamp(innocent.extent, innocent, 5));
    assert_ok(accumulate(sums.extent, sums));
    assert_ok(sley_destroy(&sums));
    assert_fails(SLEY_ERROR_CHECK, "sley_destroy: kernel accumulate: ", sley_destroy(&innocent));
    assert_int_equal(host[1], 5);
    assert_ok(sley_wait());
}

RUN_TESTS(CASE(two_indices_write_one_element), CASE(an_index_reads_what_another_writes_whichever_runs_first),
          CASE(indices_may_share_a_struct_but_not_a_member), CASE(what_an_out_view_skips_is_as_it_was),
          CASE(writes_through_a_pointer_count), CASE(a_kernel_reads_memory_that_was_never_written),
          CASE(members_and_fields_have_their_own_state), CASE(the_host_reads_memory_that_was_never_written),
          CASE(discarded_values_are_gone), CASE(wrapped_memory_changes_unannounced),
          CASE(a_resident_wraps_stale_memory_is_uploaded),
          CASE(a_comparison_does_not_hide_a_read_nor_a_restored_value_a_write),
          CASE(a_tiles_threads_race_within_a_phase), CASE(work_waits_until_something_needs_it),
          CASE(a_finding_is_heard_once_and_costs_other_arrays_nothing))
