/* Counts past 2^31 bytes, on two ranks that each hold one such array. */
#include "support.h"

#include <sley/mpi.h>

#include <unistd.h>

static const sley_index size = ((sley_index)1 << 31) + 12345;
static int rank;

/* The bytes are 1, but for marks on each side of 2^31 and at the end. */
static void mark(sley_array bytes)
{
    assert_ok(sley_fill(bytes, 1));
    assert_ok(sley_fill(sley_slice(bytes, 0, INT32_MAX, 2, 1), 5));
    assert_ok(sley_fill(sley_project(bytes, size - 1), 9));
}

static void assert_marked(sley_array bytes)
{
    int64_t got;
    uint8_t byte;
    sley_array sum = sley_create(int64_t);
    assert_ok(sley_reduce(sum, bytes, SLEY_SUM));
    assert_ok(sley_get(&got, sum));
    assert_int_equal(got, size + 16);
    assert_ok(sley_get(&byte, bytes, (sley_index)INT32_MAX + 1));
    assert_int_equal(byte, 5);
    assert_ok(sley_get(&byte, bytes, size - 1));
    assert_int_equal(byte, 9);
    destroy_all(sum);
}

TEST(a_message_and_a_file_pass_2_to_the_31_bytes)
{
    char path[64];
    sley_mpi_grid *grid;
    sley_array bytes = sley_zeros(uint8_t, size);
    assert_ok(sley_mpi_create_grid(&grid, MPI_COMM_WORLD, sley_dims(2 * size), NULL));
    if (rank == 0)
        mark(bytes);
    assert_ok((rank ? sley_mpi_receive : sley_mpi_send)(bytes, !rank, sley_mpi_team_of(grid)));
    assert_marked(bytes);

    (void)snprintf(path, sizeof path, "large-%d.npy", (int)getpid());
    assert_ok(sley_mpi_save_npy(path, bytes, grid));
    assert_ok(sley_fill(bytes, 0));
    const sley_status status = sley_mpi_load_npy(bytes, path, grid);
    assert_true(rank > 0 || remove(path) == 0);
    assert_ok(status);
    assert_marked(bytes);
    destroy_all(bytes);
    assert_ok(sley_mpi_destroy_grid(&grid));
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {CASE(a_message_and_a_file_pass_2_to_the_31_bytes)};
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    sley_must(sley_mpi_choose_device(MPI_COMM_WORLD));
    start_tests();
    const int failures = cmocka_run_group_tests(tests, NULL, NULL);
    MPI_Finalize();
    return failures > 0;
}
