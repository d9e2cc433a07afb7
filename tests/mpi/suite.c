#include "suite.h"

MPI_Comm communicator;
sley_mpi_team *team;
int rank, ranks;

sley_mpi_grid *make_grid(sley_extent extent, int periodic)
{
    sley_mpi_grid *grid;
    const sley_mpi_grid_options options = {.periodic = {periodic & 1, periodic & 2, periodic & 4}};
    assert_ok(sley_mpi_create_grid(&grid, communicator, extent, &options));
    return grid;
}

sley_mpi_block own_block(const sley_mpi_grid *grid)
{
    sley_mpi_block block;
    assert_ok(sley_mpi_get_block(&block, grid, rank));
    return block;
}

sley_array own_part(sley_array whole, const sley_mpi_grid *grid)
{
    const sley_mpi_block block = own_block(grid);
    for (int axis = 0; axis < block.extent.rank; axis++)
        whole = sley_slice(whole, whole.extent.rank - block.extent.rank + axis, block.origin.size[axis],
                           block.extent.size[axis], 1);
    return whole;
}

void limit_pieces(const char *bytes)
{
    assert_int_equal(bytes ? setenv("SLEY_MPI_PIECE", bytes, 1) : unsetenv("SLEY_MPI_PIECE"), 0);
}

void assert_same(sley_array got, sley_array expected)
{
    const sley_index count = sley_count(expected), bytes = count * expected.type.size;
    void *const hosts[] = {allocate(bytes), allocate(bytes)};
    assert_true(sley_same_type(got.type, expected.type));
    assert_int_equal(got.extent.rank, expected.extent.rank);
    assert_memory_equal(got.extent.size, expected.extent.size, (size_t)got.extent.rank * sizeof(sley_index));
    assert_ok(sley_download(hosts[0], count, got));
    assert_ok(sley_download(hosts[1], count, expected));
    assert_memory_equal(hosts[0], hosts[1], (size_t)bytes);
    free(hosts[0]);
    free(hosts[1]);
}

static int test_split(bool is_in_first)
{
    MPI_Comm_split(MPI_COMM_WORLD, is_in_first, 0, &communicator);
    MPI_Comm_rank(communicator, &rank);
    MPI_Comm_size(communicator, &ranks);
    limit_pieces("100");
    sley_must(sley_mpi_create_team(&team, communicator));
    limit_pieces(NULL);
    printf("rank %d of %d on %s, %s\n", rank, ranks, sley_device_name(),
           sley_mpi_is_direct(team) ? "direct" : "staged");
    const int failures =
        test_grids() + test_halos() + test_messages() + test_reductions() + test_files() + test_particles();
    sley_must(sley_mpi_destroy_team(&team));
    MPI_Comm_free(&communicator);
    return failures;
}

int main(int argc, char **argv)
{
    int world_rank, world_size, failures = 0;
    sley_must(sley_mpi_choose_device(MPI_COMM_WORLD)); /* by the launcher's variable */
    start_tests();
    assert_fails(SLEY_ERROR_ARGUMENT, "between MPI_Init and", sley_mpi_create_team(&team, MPI_COMM_WORLD));
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &world_rank);
    MPI_Comm_size(MPI_COMM_WORLD, &world_size);
    for (int first = world_size; 2 * first >= world_size; first--)
        failures += test_split(world_rank < first);
    MPI_Finalize();
    return failures > 0;
}
