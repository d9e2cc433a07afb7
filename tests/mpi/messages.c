/* The team's pieces have 100 bytes, so most of these views go in several. */
#include "suite.h"

static sley_array view_for(int sender, sley_array table)
{
    const sley_array plane = sley_project(table, sender);
    return sender % 2 ? sley_slice(sley_transpose(plane), 0, 8, 9, -1) : plane;
}

TEST(views_go_round_a_ring)
{
    const int next = (rank + 1) % ranks, previous = (rank + ranks - 1) % ranks;
    sley_array table = counting(sley_dims(ranks, 9, 9)), room = sley_zeros(int, 9, 18), own = sley_zeros(int, 9, 9);
    const sley_array gappy = sley_slice(room, 1, 1, 9, 2);
    assert_ok(sley_mpi_send_receive(gappy, previous, view_for(rank, table), next, team));
    assert_same(gappy, view_for(previous, table));

    assert_ok(sley_copy(own, view_for(rank, table)));
    assert_ok(sley_mpi_send_receive(sley_transpose(own), previous, own, next, team));
    assert_same(sley_transpose(own), view_for(previous, table));
    destroy_all(table, room, own);
}

TEST(a_call_that_does_both_meets_calls_that_do_one)
{
    sley_array table = counting(sley_dims(2, 9, 9)), got = sley_zeros(int, 9, 9);
    const sley_array nothing = sley_slice(got, 0, 0, 0, 1), one = sley_project(sley_project(got, 0), 0);
    if (rank == 0 && ranks > 1) {
        assert_ok(sley_mpi_send_receive(got, MPI_ANY_SOURCE, view_for(0, table), 1, team));
    } else if (rank == 1) {
        assert_ok(sley_mpi_send(view_for(1, table), 0, team));
        assert_ok(sley_mpi_receive(got, 0, team));
    }
    if (rank < 2 && ranks > 1) {
        assert_same(got, view_for(!rank, table));
        assert_ok(rank ? sley_mpi_send(nothing, 0, team) : sley_mpi_receive(nothing, 1, team));
        assert_ok(rank ? sley_mpi_receive(one, 0, team) : sley_mpi_send(one, 1, team));
        assert_ints(one, 81 + 8);
    }
    assert_ok(sley_mpi_send(got, MPI_PROC_NULL, team));
    destroy_all(table, got);
}

TEST(a_mismatch_fails_both_ends_and_loses_nothing)
{
    sley_array values = counting(sley_dims(4 + rank)), reals = sley_zeros(float, 5);
    assert_fails(SLEY_ERROR_ARGUMENT, "would wait for itself", sley_mpi_send(values, rank, team));
    assert_fails(SLEY_ERROR_RANGE, "from is 7", sley_mpi_receive(values, 7, team));
    assert_fails(SLEY_ERROR_ARGUMENT, "the team is NULL", sley_mpi_send(values, 0, NULL));
    if (rank == 0 && ranks > 1) {
        assert_fails(SLEY_ERROR_SIZE, "sley_mpi_receive: rank 1 sends (5", sley_mpi_receive(values, 1, team));
        assert_fails(SLEY_ERROR_TYPE, "the destination is (5", sley_mpi_receive(reals, 1, team));
        assert_fails(SLEY_ERROR_RANGE, "rank 1: ", sley_mpi_receive(values, 1, team));
        assert_fails(SLEY_ERROR_READ_ONLY, "can't be",
                     sley_mpi_receive(sley_broadcast(values, sley_dims(1, 4)), 1, team));
        assert_ints(values, 0, 1, 2, 3);
    } else if (rank == 1) {
        assert_fails(SLEY_ERROR_SIZE, "sley_mpi_send: rank 0: ", sley_mpi_send(values, 0, team));
        assert_fails(SLEY_ERROR_TYPE, "of float", sley_mpi_send(values, 0, team));
        assert_fails(SLEY_ERROR_RANGE, "sley_project", sley_mpi_send(sley_project(values, 99), 0, team));
        assert_fails(SLEY_ERROR_READ_ONLY, "can't be", sley_mpi_send(values, 0, team));
    }
    destroy_all(values, reals);
}

TEST(a_rank_never_waits_for_itself)
{
    const int next = (rank + 1) % ranks;
    sley_array values = counting(sley_dims(3)), got = sley_zeros(int, 3);
    assert_fails(SLEY_ERROR_ARGUMENT, "for itself", sley_mpi_send_receive(got, rank, values, MPI_PROC_NULL, team));
    assert_fails(SLEY_ERROR_ARGUMENT, "for itself", sley_mpi_send_receive(got, MPI_PROC_NULL, values, rank, team));
    if (ranks == 1) {
        assert_fails(SLEY_ERROR_ARGUMENT, "for itself", sley_mpi_receive(got, MPI_ANY_SOURCE, team));
        assert_ok(sley_mpi_send_receive(got, MPI_ANY_SOURCE, values, rank, team));
    } else if (rank == 0) { /* its other end still works */
        assert_fails(SLEY_ERROR_ARGUMENT, "for itself", sley_mpi_send_receive(got, rank, values, next, team));
    } else if (rank == 1) {
        assert_ok(sley_mpi_receive(got, 0, team));
        assert_ints(got, 0, 1, 2);
    }
    destroy_all(values, got);
}

TEST(records_reach_other_ranks)
{
    const int next = (rank + 1) % ranks, previous = (rank + ranks - 1) % ranks;
    sley_array ids = counting(sley_dims(ranks, 19)), motes = sley_create_records(mote, 19), all;
    sley_array plain = sley_zeros(mote, 19);
    assert_ok(sley_copy(sley_field_view(motes, mote, id), sley_project(ids, rank)));
    assert_ok(sley_mpi_gather(&all, motes, 0, team));
    if (rank == 0)
        assert_same(sley_field_view(all, mote, id), sley_reshape(ids, sley_dims(19 * ranks)));
    assert_ok(sley_mpi_send_receive(motes, previous, motes, next, team));
    assert_same(sley_field_view(motes, mote, id), sley_project(ids, previous));
    assert_fails(SLEY_ERROR_TYPE, "of record mote", sley_mpi_send_receive(plain, previous, motes, next, team));
    destroy_all(ids, motes, all, plain);
}

TEST(an_element_too_large_for_mpi_is_refused)
{
    sley_array none = sley_create_as((sley_type){1U << 31, 1, SLEY_STRUCT, .lanes = 1}, sley_dims(0)), all = none;
    assert_fails(SLEY_ERROR_UNSUPPORTED, "has 2147483648 bytes", sley_mpi_gather(&all, none, 0, team));
    destroy_all(none);
}

TEST(gather_joins_uneven_rows)
{
    const int root = ranks - 1;
    sley_array table = counting(sley_dims(ranks * (ranks - 1) / 2 + 1, 30)), all;
    assert_ok(sley_mpi_gather(&all, sley_slice(table, 0, rank * (rank - 1) / 2, rank, 1), root, team));
    if (rank == root)
        assert_same(all, sley_slice(table, 0, 0, ranks * (ranks - 1) / 2, 1));
    assert_true(sley_valid(all) == (rank == root));
    assert_ok(sley_destroy(&all));

    assert_ok(sley_mpi_gather(&all, sley_project(sley_project(table, 0), rank), 0, team));
    if (rank == 0)
        assert_same(all, sley_slice(sley_project(table, 0), 0, 0, ranks, 1));
    assert_ok(sley_destroy(&all));

    assert_fails(SLEY_ERROR_RANGE, "the root is -1", sley_mpi_gather(&all, table, rank == 0 ? -1 : 0, team));
    all = table;
    assert_fails(SLEY_ERROR_ARGUMENT, "the team is NULL", sley_mpi_gather(&all, table, 0, NULL));
    assert_false(sley_valid(all));
    if (ranks > 1)
        assert_fails(SLEY_ERROR_ARGUMENT, "disagree", sley_mpi_gather(&all, sley_slice(table, 1, 0, rank, 1), 0, team));
    destroy_all(table);
}

TEST(parts_scatter_and_gather)
{
    const int root = ranks / 2;
    sley_mpi_grid *grid = make_grid(sley_dims(7, 5), 0);
    const sley_extent block = own_block(grid).extent;
    sley_array whole = counting(sley_dims(2, 7, 5)), again = sley_zeros(int, 2, 7, 5);
    sley_array field = sley_zeros(int, 2, block.size[0] + 2, block.size[1] + 4);
    const sley_array part = sley_mpi_interior(field, grid), none = {0};
    assert_ok(sley_mpi_scatter_parts(part, rank == root ? whole : none, root, grid));
    assert_same(part, own_part(whole, grid));
    assert_ok(sley_mpi_gather_parts(rank == root ? again : none, part, root, grid));
    if (rank == root)
        assert_same(again, whole);

    assert_fails(SLEY_ERROR_SIZE, "use sley_mpi_interior", sley_mpi_gather_parts(again, rank ? part : field, 0, grid));
    assert_fails(SLEY_ERROR_SIZE, "the parts make (2, 7, 5)",
                 sley_mpi_gather_parts(sley_transpose(again), part, 0, grid));
    if (ranks > 1)
        assert_fails(SLEY_ERROR_ARGUMENT, "rank 1 has root 1", sley_mpi_scatter_parts(part, whole, rank, grid));
    destroy_all(whole, again, field);
    assert_ok(sley_mpi_destroy_grid(&grid));
}

TEST(only_staging_crosses_the_bus)
{
    sley_array values = counting(sley_dims(50)), got = sley_zeros(int, 50);
    const char *const forced = getenv("SLEY_MPI_DIRECT");
    if (forced || !on("cuda"))
        assert_true(sley_mpi_is_direct(team) == (forced ? *forced == '1' : on("cpu")));
    forget_moves();
    assert_ok(sley_mpi_send_receive(got, (rank + 1) % ranks, values, (rank + ranks - 1) % ranks, team));
    assert_moved(sley_mpi_is_direct(team) ? 0 : 200, sley_mpi_is_direct(team) ? 0 : 200);
    destroy_all(values, got);
}

TEST(the_route_can_be_forced)
{
    if (getenv("SLEY_MPI_DIRECT") || on("cuda"))
        skip_because("the route is already forced, or MPI may not take CUDA's memory");
    sley_mpi_team *other;
    sley_array values = counting(sley_dims(3));
    assert_int_equal(setenv("SLEY_MPI_DIRECT", on("cpu") ? "0" : "1", 1), 0);
    assert_ok(sley_mpi_create_team(&other, communicator));
    assert_int_equal(unsetenv("SLEY_MPI_DIRECT"), 0);
    assert_true(sley_mpi_is_direct(other) != sley_mpi_is_direct(team));
    const sley_array back = sley_slice(values, 0, 2, 3, -1);
    if (on("opencl")) {
        assert_fails(SLEY_ERROR_UNSUPPORTED, "no MPI takes", sley_mpi_send_receive(back, rank, values, rank, other));
    } else {
        assert_ok(sley_mpi_send_receive(back, rank, values, rank, other));
        assert_ints(values, 2, 1, 0);
    }
    assert_ok(sley_mpi_destroy_team(&other));
    destroy_all(values);
}

TEST(plain_wraps_are_sent_received_and_combined_as_the_program_has_them)
{
    int mine[2], theirs[2] = {0};
    const int below = (rank + ranks - 1) % ranks;
    sley_array source = sley_wrap(mine, 2), destination = sley_wrap(theirs, 2);
    for (int round = 1; round <= 2; round++) {
        mine[0] = rank;
        mine[1] = round;
        assert_ok(sley_mpi_send_receive(destination, below, source, (rank + 1) % ranks, team));
        assert_true(theirs[0] == below && theirs[1] == round);
        assert_ok(sley_mpi_combine(source, SLEY_SUM, team));
        assert_int_equal(mine[1], ranks * round);
    }
    destroy_all(source, destination);
}

GROUP(test_messages, CASE(plain_wraps_are_sent_received_and_combined_as_the_program_has_them),
      CASE(the_route_can_be_forced), CASE(views_go_round_a_ring), CASE(a_call_that_does_both_meets_calls_that_do_one),
      CASE(a_mismatch_fails_both_ends_and_loses_nothing), CASE(a_rank_never_waits_for_itself),
      CASE(records_reach_other_ranks), CASE(an_element_too_large_for_mpi_is_refused), CASE(gather_joins_uneven_rows),
      CASE(parts_scatter_and_gather), CASE(only_staging_crosses_the_bus))
