#include "suite.h"

static void assert_cut(sley_extent extent, const int *wanted, const int *expected)
{
    sley_mpi_grid *grid;
    const sley_mpi_grid_options options = {.ranks = {wanted[0], wanted[1], wanted[2]}};
    assert_ok(sley_mpi_create_grid(&grid, communicator, extent, &options));
    const sley_mpi_block block = own_block(grid);
    assert_memory_equal(block.ranks, expected, sizeof block.ranks);
    assert_ok(sley_mpi_destroy_grid(&grid));
    assert_null(grid);
}

TEST(the_cut_follows_the_extent_and_the_options)
{
    const int any[3] = {0};
    assert_cut(sley_dims(3, 1000), any, (const int[]){1, ranks, 1});
    assert_cut(sley_dims(1, 1, 4), any, (const int[]){1, 1, ranks});
    assert_cut(sley_dims(50, 50), any, ranks == 4 ? (const int[]){2, 2, 1} : (const int[]){ranks, 1, 1});
    assert_cut(sley_dims(4, 1000), (const int[]){0, 1, 0}, (const int[]){ranks, 1, 1});
}

TEST(uneven_blocks_cover_the_box_once)
{
    sley_mpi_grid *grid = make_grid(sley_dims(7, 5), 0);
    int owners[7][5] = {{0}};
    for (int other = 0; other < ranks; other++) {
        sley_mpi_block block;
        assert_ok(sley_mpi_get_block(&block, grid, other));
        assert_in_range(block.extent.size[0], 7 / block.ranks[0], 7 / block.ranks[0] + 1);
        assert_int_equal(block.above[0], block.place[0] + 1 < block.ranks[0] ? other + block.ranks[1] : MPI_PROC_NULL);
        assert_int_equal(block.below[1], block.place[1] > 0 ? other - 1 : MPI_PROC_NULL);
        for (sley_index k = 0; k < block.extent.size[0] * block.extent.size[1]; k++)
            owners[block.origin.size[0] + k / block.extent.size[1]][block.origin.size[1] + k % block.extent.size[1]]++;
    }
    for (int k = 0; k < 7 * 5; k++)
        assert_int_equal(owners[k / 5][k % 5], 1);
    assert_fails(SLEY_ERROR_RANGE, "the rank is 9", sley_mpi_get_block(&(sley_mpi_block){0}, grid, 9));
    assert_ok(sley_mpi_destroy_grid(&grid));
}

TEST(a_cartesian_communicator_gives_the_defaults)
{
    MPI_Comm cartesian;
    sley_mpi_grid *grid;
    MPI_Cart_create(communicator, 2, (const int[]){1, ranks}, (const int[]){0, 1}, 0, &cartesian);
    assert_ok(sley_mpi_create_grid(&grid, cartesian, sley_dims(1000, 4), NULL));
    MPI_Comm_free(&cartesian);
    assert_int_equal(own_block(grid).above[1], (rank + 1) % ranks);
    assert_int_equal(own_block(grid).above[0], MPI_PROC_NULL);
    assert_ok(sley_mpi_destroy_grid(&grid));
}

static sley_status try_grid(sley_extent extent, const void *options)
{
    sley_mpi_grid *grid;
    const sley_status status = sley_mpi_create_grid(&grid, communicator, extent, options);
    assert_true((status == SLEY_OK) == (grid != NULL));
    assert_ok(sley_mpi_destroy_grid(&grid));
    return status;
}

TEST(bad_grids_are_refused_on_every_rank)
{
    assert_fails(SLEY_ERROR_RANK, "sley_mpi_create_grid: the extent has 4 axes", try_grid(sley_dims(9, 9, 9, 9), NULL));
    assert_fails(SLEY_ERROR_SIZE, "extent (0", try_grid(sley_dims(rank == ranks - 1 ? 0 : 9), NULL));
    assert_fails(SLEY_ERROR_SIZE, "with (5", try_grid(sley_dims(9), &(sley_mpi_grid_options){.ranks = {5}}));
    assert_fails(SLEY_ERROR_RANK, "axis 1", try_grid(sley_dims(9), &(sley_mpi_grid_options){.periodic = {0, 1}}));
    limit_pieces(rank == 0 ? "many" : NULL);
    assert_fails(SLEY_ERROR_ARGUMENT, "SLEY_MPI_PIECE is 'many'", try_grid(sley_dims(9), NULL));
    limit_pieces(NULL);
    if (ranks > 1) {
        assert_fails(SLEY_ERROR_SIZE, "can't be cut", try_grid(sley_dims(1, 1), NULL));
        assert_fails(SLEY_ERROR_ARGUMENT, "but rank 1 has extent (9, 10)", try_grid(sley_dims(9, 9 + rank), NULL));
    }
}

TEST(a_grid_owns_its_team)
{
    sley_mpi_grid *grid = make_grid(sley_dims(9), 0);
    sley_mpi_team *its = sley_mpi_team_of(grid);
    assert_fails(SLEY_ERROR_NOT_OWNER, "destroy the grid", sley_mpi_destroy_team(&its));
    assert_fails(SLEY_ERROR_ARGUMENT, "MPI_COMM_NULL", sley_mpi_create_team(&its, MPI_COMM_NULL));
    assert_ok(sley_mpi_destroy_grid(&grid));
}

TEST(devices_are_dealt_out_in_turn)
{
    int count = 0;
    char kind[16] = "", expected[32];
    memcpy(kind, sley_device_name(), strcspn(sley_device_name(), ":"));
    for (int k = 0; sley_list_device(k); k++)
        count += strncmp(sley_list_device(k), kind, strlen(kind)) == 0;
    (void)snprintf(expected, sizeof expected, on("cuda") ? "%s:%d" : "%s", kind, count ? rank % count : 0);
    assert_ok(sley_mpi_choose_device(communicator));
    assert_contains(sley_device_name(), expected);

    assert_int_equal(setenv("SLEY_DEVICE", rank == 0 ? "abacus" : on("cpu") ? "check" : "cpu", 1), 0);
    assert_fails(SLEY_ERROR_NO_DEVICE, "'abacus' is no device", sley_mpi_choose_device(communicator));
    assert_contains(sley_device_name(), expected);
    assert_int_equal(setenv("SLEY_DEVICE", kind, 1), 0);
}

GROUP(test_grids, CASE(the_cut_follows_the_extent_and_the_options), CASE(uneven_blocks_cover_the_box_once),
      CASE(a_cartesian_communicator_gives_the_defaults), CASE(bad_grids_are_refused_on_every_rank),
      CASE(a_grid_owns_its_team), CASE(devices_are_dealt_out_in_turn))
