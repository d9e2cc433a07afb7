/* Scenarios for tests/faults/sweep.h on two ranks, of which each in turn meets the faults. A rank that is left waiting
 * shows as the test's time running out. */
#include "inject.h"
#include "sweep.h"

#include <sley/mpi.h>

#ifdef HAS_LEAK_SANITIZER
#include <sanitizer/lsan_interface.h>
#endif
#include <glob.h>
#include <unistd.h>

static int rank, communicators;

/* NOLINTBEGIN(bugprone-reserved-identifier, bugprone-macro-parentheses): the linker's names */
#define WRAP(name, parameters, arguments, ...)      \
    int __real_##name parameters;                   \
    int __wrap_##name parameters;                   \
    int __wrap_##name parameters                    \
    {                                               \
        const int result = __real_##name arguments; \
        return __VA_ARGS__;                         \
    }
#define FILE_ACCESS(pointer) (MPI_File f, MPI_Offset at, pointer p, int n, MPI_Datatype t, MPI_Status *s)
#define OR_FAULT fails(FILE_WRITE) ? MPI_ERR_IO : result
/* clang-format off */
WRAP(MPI_Comm_dup, (MPI_Comm c, MPI_Comm *made), (c, made), communicators++, result)
WRAP(MPI_Cart_create, (MPI_Comm c, int n, const int *sizes, const int *periods, int reorder, MPI_Comm *made),
     (c, n, sizes, periods, reorder, made), communicators++, result)
WRAP(MPI_Comm_split_type, (MPI_Comm c, int type, int key, MPI_Info info, MPI_Comm *made), (c, type, key, info, made),
     communicators++, result)
WRAP(MPI_Comm_free, (MPI_Comm *c), (c), communicators--, result)
WRAP(MPI_File_write_at, FILE_ACCESS(const void *), (f, at, p, n, t, s), OR_FAULT)
WRAP(MPI_File_read_at, FILE_ACCESS(void *), (f, at, p, n, t, s), OR_FAULT)
WRAP(MPI_File_sync, (MPI_File f), (f), OR_FAULT)
/* clang-format on */

#ifdef HAS_LEAK_SANITIZER
/* MPI leaks as it ends. */
const char *__lsan_default_options(void)
{
    return "leak_check_at_exit=0";
}

/* Open MPI's thread that talks to the launcher. */
const char *__lsan_default_suppressions(void)
{
    return "leak:libpmix";
}
#endif
/* NOLINTEND(bugprone-reserved-identifier, bugprone-macro-parentheses) */

/* Six ints that start at 10 times the rank. A piece has four. */
static sley_array own_numbers(void)
{
    const sley_array numbers = sley_create(int, 6);
    assert_ok(
        sley_upload(numbers, (rank ? (const int[]){10, 11, 12, 13, 14, 15} : (const int[]){0, 1, 2, 3, 4, 5}), 6));
    return numbers;
}

static sley_array backwards(sley_array array)
{
    return sley_slice(array, 0, sley_count(array) - 1, sley_count(array), -1);
}

static void sending(void)
{
    sley_mpi_team *team;
    const int other = 10 * !rank;
    held[0] = own_numbers();
    held[1] = sley_zeros(int, 6);
    STEP(0, sley_mpi_choose_device(MPI_COMM_WORLD));
    STEP(0, sley_mpi_create_team(&team, MPI_COMM_WORLD));
    STEP(OUT(1) | MIDWAY, rank ? sley_mpi_receive(backwards(held[1]), 0, team) : sley_mpi_send(held[0], 1, team));
    STEP(OUT(0), sley_mpi_send_receive(held[0], !rank, backwards(held[0]), !rank, team));
    assert_ints(held[0], other + 5, other + 4, other + 3, other + 2, other + 1, other);
    STEP(0, sley_mpi_gather(&held[2], held[1], 0, team));
    if (rank == 0)
        assert_ints(held[2], 0, 0, 0, 0, 0, 0, 5, 4, 3, 2, 1, 0);
    STEP(0, sley_mpi_destroy_team(&team));
}

static void reducing(void)
{
    sley_mpi_team *team;
    const sley_queue queue = sley_current_queue();
    held[0] = own_numbers();
    held[1] = sley_zeros(int);
    assert_ok(sley_mpi_create_team(&team, MPI_COMM_WORLD));
    STEP(OUT(0), sley_mpi_combine(backwards(held[0]), SLEY_SUM, team));
    assert_ints(held[0], 10, 12, 14, 16, 18, 20);
    STEP(OUT(1) | MIDWAY, sley_mpi_reduce(held[1], sley_slice(held[0], 0, 1, rank * 5, 1), SLEY_MIN, team));
    assert_ints(held[1], 12);
    assert_true(sley_current_queue().id == queue.id);
    assert_ok(sley_mpi_destroy_team(&team));
}

static sley_status begin_and_end(sley_mpi_halo *halo)
{
    assert_ok(sley_mpi_begin_halo(halo));
    (void)sley_mpi_poll_halo(halo);
    return sley_mpi_end_halo(halo);
}

/* A periodic line of eight cells, with a ghost on each side of a rank's four. */
static void exchanging(void)
{
    sley_mpi_grid *grid;
    sley_mpi_halo *halo;
    const sley_mpi_grid_options options = {.periodic = {true}};
    const int own = 10 * rank, other = 10 * !rank;
    held[0] = own_numbers();
    held[1] = sley_zeros(int, 8);
    STEP(0, sley_mpi_create_grid(&grid, MPI_COMM_WORLD, sley_dims(8), &options));
    STEP(0, sley_mpi_create_halo(&halo, grid, &held[0], 1, NULL));
    STEP(OUT(0) | UNEVEN, sley_mpi_exchange_halo(halo));
    assert_ints(held[0], other + 4, own + 1, own + 2, own + 3, own + 4, other + 1);
    STEP(OUT(1) | MIDWAY, sley_mpi_gather_parts(held[1], sley_mpi_interior(held[0], grid), 1, grid));
    STEP(OUT(0) | MIDWAY, sley_mpi_scatter_parts(sley_mpi_interior(held[0], grid), backwards(held[1]), 1, grid));
    STEP(OUT(0) | UNEVEN, begin_and_end(halo));
    assert_ints(held[0], own + 1, other + 4, other + 3, other + 2, other + 1, own + 4);
    STEP(0, sley_mpi_destroy_halo(&halo));
    STEP(0, sley_mpi_destroy_grid(&grid));
}

/* A ring of length 4. Each rank starts with one particle of its own and one of the other's. */
static void moving_particles(void)
{
    sley_mpi_grid *grid;
    sley_mpi_ghosts *ghosts = NULL;
    const sley_box ring = {.high = {4}, .periodic = {true}};
    held[0] = sley_create(float, 2);
    held[1] = sley_create(int, 2);
    assert_ok(sley_upload(held[0], (rank ? (const float[]){2.5F, 5.5F} : (const float[]){3.5F, 0.5F}), 2));
    assert_ok(sley_iota(held[1], 10 * rank, 1));
    assert_ok(sley_mpi_create_grid(&grid, MPI_COMM_WORLD, sley_dims(4), &(sley_mpi_grid_options){.periodic = {true}}));
    STEP(0, sley_mpi_migrate(held, 2, (sley_coordinates){1, {held[0]}}, &ring, grid));
    assert_ints(held[1], rank ? 10 : 1, rank ? 0 : 11);
    STEP(0, sley_mpi_add_ghosts(&ghosts, held, 2, (sley_coordinates){1, {held[0]}}, &ring, 1, grid));
    STEP(OUT(0) | OUT(1) | MIDWAY, sley_mpi_update_ghosts(ghosts, &held[1], 1, grid));
    assert_ints(sley_slice(held[1], 0, 2, 2, 1), rank ? 1 : 10, rank ? 11 : 0);
    assert_ok(sley_mpi_remove_ghosts(&ghosts, held, 2));
    assert_ok(sley_mpi_destroy_grid(&grid));
}

static const char path[] = "swept.npy";

/* It is always the file of the last save that worked, whose numbers start at `first`, and has no draft beside it. */
static sley_status save(sley_array part, sley_mpi_grid *grid, int old_first, int first)
{
    glob_t found;
    const sley_status status = sley_mpi_save_npy(path, part, grid);
    injected.is_armed = false;
    sley_array saved = sley_load_npy(path);
    assert_ints(sley_project(saved, 0), status == SLEY_OK ? first : old_first);
    assert_ok(sley_destroy(&saved));
    assert_int_equal(glob("swept.npy?*", 0, NULL, &found), GLOB_NOMATCH);
    return status;
}

static void saving(void)
{
    sley_mpi_grid *grid;
    sley_type type;
    sley_extent extent;
    held[0] = own_numbers();
    held[1] = sley_zeros(int, 6);
    assert_ok(sley_mpi_create_grid(&grid, MPI_COMM_WORLD, sley_dims(12), NULL));
    assert_ok(sley_mpi_save_npy(path, held[0], grid));
    STEP(0, save(backwards(held[0]), grid, 0, 5));
    STEP(0, sley_mpi_describe_npy(&type, &extent, path, MPI_COMM_WORLD));
    assert_true(type.scalar == SLEY_INT32 && extent.size[0] == 12);
    STEP(OUT(1) | MIDWAY, sley_mpi_load_npy(held[1], path, grid));
    assert_ints(sley_slice(held[1], 0, 0, 2, 5), 10 * rank + 5, 10 * rank);
    assert_ok(sley_mpi_destroy_grid(&grid));
}

static void plotting(void)
{
    sley_mpi_grid *grid;
    if (!on("cpu"))
        skip_because("each run waits for the disk many times, so VTK files are swept on the CPU alone");
    held[0] = own_numbers();
    const sley_named_array parts[] = {{"numbers", held[0]}};
    assert_ok(sley_mpi_create_grid(&grid, MPI_COMM_WORLD, sley_dims(12), NULL));
    if (rank == 0)
        assert_ok(sley_start_vtk_series("swept.pvd", 0));
    STEP(0, sley_mpi_save_vtk_grid("swept.pvd", parts, 1, &(sley_vtk_options){.on_points = true}, grid));
    assert_ok(sley_mpi_destroy_grid(&grid));
}

static void add_up(int *numbers, int count)
{
    MPI_Allreduce(MPI_IN_PLACE, numbers, count, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
}

#define SWEPT(scenario)                                   \
    TEST(scenario##_survives_a_fault_on_either_rank)      \
    {                                                     \
        for (int victim = 0; victim < 2; victim++) {      \
            together = (company){rank != victim, add_up}; \
            sweep(scenario);                              \
        }                                                 \
        assert_int_equal(communicators, 0);               \
    }
SWEPT(sending)
SWEPT(reducing)
SWEPT(exchanging)
SWEPT(moving_particles)
SWEPT(saving)
SWEPT(plotting)

TEST(no_host_memory_has_leaked)
{
#ifdef HAS_LEAK_SANITIZER
    assert_int_equal(__lsan_do_recoverable_leak_check(), 0);
#else
    skip_because("this build has no LeakSanitizer");
#endif
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {CASE(sending_survives_a_fault_on_either_rank),
                                       CASE(reducing_survives_a_fault_on_either_rank),
                                       CASE(moving_particles_survives_a_fault_on_either_rank),
                                       CASE(exchanging_survives_a_fault_on_either_rank),
                                       CASE(saving_survives_a_fault_on_either_rank),
                                       CASE(plotting_survives_a_fault_on_either_rank),
                                       CASE(no_host_memory_has_leaked)};
#ifdef HAS_LEAK_SANITIZER
    __lsan_disable();
    MPI_Init(&argc, &argv);
    __lsan_enable();
#else
    MPI_Init(&argc, &argv);
#endif
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    setenv("SLEY_MPI_PIECE", "16", 1);
    sley_must(sley_mpi_choose_device(MPI_COMM_WORLD));
    start_tests();
    take_over_devices();
    const int failures = cmocka_run_group_tests(tests, NULL, NULL);
    MPI_Finalize();
    return failures > 0;
}
