/* euler.py has NumPy read what several ranks wrote. */
#include "suite.h"

#include <sys/resource.h>

#include <glob.h>
#include <signal.h>
#include <unistd.h>

static char path[64];

/* MPICH would take the colon for the end of a file system's name. */
static void choose_path(void)
{
    (void)snprintf(path, sizeof path, "ranks-12:30-%d.npy", (int)getpid());
    MPI_Bcast(path, sizeof path, MPI_CHAR, 0, communicator);
}

/* No draft is left beside it. */
static void remove_file(void)
{
    glob_t found;
    char pattern[sizeof path + 1];
    MPI_Barrier(communicator);
    if (rank > 0)
        return;
    (void)snprintf(pattern, sizeof pattern, "%s*", path);
    assert_int_equal(remove(path), 0);
    assert_int_equal(glob(pattern, 0, NULL, &found), GLOB_NOMATCH);
}

static size_t read_file(char *bytes, size_t capacity)
{
    FILE *const file = fopen(path, "rb");
    assert_non_null(file);
    const size_t size = fread(bytes, 1, capacity, file);
    assert_true(size < capacity && fclose(file) == 0);
    return size;
}

static void assert_saved_alike(sley_array whole)
{
    static char together[4096], alone[sizeof together];
    if (rank == 0) {
        const size_t size = read_file(together, sizeof together);
        assert_ok(sley_save_npy(path, whole));
        assert_int_equal(read_file(alone, sizeof alone), size);
        assert_memory_equal(together, alone, size);
    }
}

static void check_round_trip(sley_array whole, sley_extent box)
{
    sley_mpi_grid *grid = make_grid(box, 0);
    const sley_array part = own_part(whole, grid);
    sley_array loaded = sley_zeros_as(part.type, part.extent);
    assert_ok(sley_mpi_save_npy(path, part, grid));
    assert_ok(sley_mpi_load_npy(loaded, path, grid));
    assert_same(loaded, part);
    assert_saved_alike(whole);
    destroy_all(loaded);
    assert_ok(sley_mpi_destroy_grid(&grid));
}

TEST(the_file_is_the_one_that_a_single_rank_saves)
{
    sley_array whole = counting(sley_dims(5, 7, 6));
    choose_path();
    for (int k = 0; k < 2; k++) {
        limit_pieces(k ? "20" : NULL);
        check_round_trip(whole, whole.extent);
        check_round_trip(whole, sley_dims(6));
        check_round_trip(sley_reinterpret(sley_int2, whole), sley_dims(7, 3));
    }
    limit_pieces(NULL);
    remove_file();
    destroy_all(whole);
}

TEST(records_are_saved_and_loaded)
{
    sley_mpi_grid *grid = make_grid(sley_dims(10), 0);
    sley_array motes = sley_create_records(mote, 10), ids = counting(sley_dims(10));
    choose_path();
    assert_ok(sley_copy(sley_field_view(motes, mote, id), ids));
    sley_array loaded = sley_create_records(mote, own_block(grid).extent.size[0]);
    assert_ok(sley_mpi_save_npy(path, own_part(motes, grid), grid));
    assert_ok(sley_mpi_load_npy(loaded, path, grid));
    assert_same(sley_field_view(loaded, mote, id), own_part(ids, grid));
    assert_fails(SLEY_ERROR_UNSUPPORTED, "structured", sley_mpi_load_npy(own_part(ids, grid), path, grid));
    assert_saved_alike(motes);
    remove_file();
    destroy_all(motes, ids, loaded);
    assert_ok(sley_mpi_destroy_grid(&grid));
}

static void write_file(const char *dict, const void *data, size_t size)
{
    if (rank > 0)
        return;
    FILE *const file = fopen(path, "wb");
    assert_non_null(file);
    assert_true(fprintf(file, "\x93NUMPY\1%c%c%c%s", 0, (int)strlen(dict), 0, dict) > 0);
    assert_true(fwrite(data, 1, size, file) == size && fclose(file) == 0);
}

TEST(other_orders_and_types_load)
{
    unsigned char columns[5][7][2] = {{{0}}};
    for (int k = 0; k < 7 * 5; k++)
        columns[k % 5][k / 5][1] = (unsigned char)k;
    choose_path();
    write_file("{'descr': '>i2', 'fortran_order': True, 'shape': (7, 5)}", columns, sizeof columns);

    sley_type type;
    sley_extent extent;
    assert_ok(sley_mpi_describe_npy(&type, &extent, rank ? NULL : path, communicator));
    assert_true(sley_same_type(type, sley_type_of(int16_t)) && extent.rank == 2 && extent.size[0] == 7);
    sley_mpi_grid *grid = make_grid(extent, 0);
    sley_array whole = counting(extent), part = sley_zeros_as(sley_type_of(int), own_block(grid).extent);
    assert_ok(sley_mpi_load_npy(part, path, grid));
    assert_same(part, own_part(whole, grid));

    write_file("{'descr': '>i2', 'fortran_order': False, 'shape': (5, 7)}", columns, sizeof columns);
    assert_fails(SLEY_ERROR_SIZE, "has shape (5, 7), but the parts make (7, 5)", sley_mpi_load_npy(part, path, grid));
    write_file("{'descr': '>i2', 'fortran_order': False, 'shape': (7, 5)}", columns, sizeof columns - 1);
    assert_fails(SLEY_ERROR_FORMAT, "has 69 bytes of data", sley_mpi_load_npy(part, path, grid));
    assert_fails(SLEY_ERROR_IO, "'no such.npy'", sley_mpi_load_npy(part, "no such.npy", grid));
    assert_same(part, own_part(whole, grid));
    remove_file();
    destroy_all(whole, part);
    assert_ok(sley_mpi_destroy_grid(&grid));
}

TEST(a_write_that_fails_on_one_rank_keeps_the_old_file)
{
    enum { SIZE = 40000 };
    struct rlimit limit;
    sley_mpi_grid *grid = make_grid(sley_dims(SIZE), 0);
    sley_array old = counting(sley_dims(SIZE)), part = sley_zeros_as(old.type, own_block(grid).extent);
    choose_path();
    assert_ok(sley_mpi_save_npy(path, own_part(old, grid), grid));
    assert_fails(SLEY_ERROR_IO, "no such folder", sley_mpi_save_npy("no such folder/a.npy", part, grid));

    assert_true(signal(SIGXFSZ, SIG_IGN) != SIG_ERR && getrlimit(RLIMIT_FSIZE, &limit) == 0);
    if (rank == ranks - 1)
        assert_int_equal(setrlimit(RLIMIT_FSIZE, &(struct rlimit){SIZE * sizeof(int), limit.rlim_max}), 0);
    const sley_status status = sley_mpi_save_npy(path, part, grid);
    assert_int_equal(setrlimit(RLIMIT_FSIZE, &limit), 0);
    assert_int_equal(status, SLEY_ERROR_IO);

    assert_ok(sley_mpi_load_npy(part, path, grid));
    assert_same(part, own_part(old, grid));
    remove_file();
    destroy_all(old, part);
    assert_ok(sley_mpi_destroy_grid(&grid));
}

TEST(a_path_that_would_abort_open_mpi_4_is_refused)
{
#if defined(OPEN_MPI) && OMPI_MAJOR_VERSION < 5
    char name[256];
    sley_mpi_grid *grid = make_grid(sley_dims(ranks), 0);
    sley_array whole = counting(sley_dims(ranks));
    const sley_array part = own_part(whole, grid);
    assert_non_null(getcwd(name, sizeof name));
    for (int length = 238, folder = (int)strlen(name) + 1; length <= 250; length += 12) {
        (void)snprintf(name, sizeof name, "%0*d", length - folder, (int)getpid());
        assert_fails(SLEY_ERROR_IO, "a full path of at most 238", sley_mpi_save_npy(name, part, grid));
        if (rank == 0)
            assert_ok(sley_save_npy(name, whole));
        assert_int_equal(sley_mpi_load_npy(part, name, grid), length == 238 ? SLEY_OK : SLEY_ERROR_IO);
        assert_true(rank > 0 || remove(name) == 0);
    }
    destroy_all(whole);
    assert_ok(sley_mpi_destroy_grid(&grid));
#else
    skip_because("this is another MPI");
#endif
}

GROUP(test_files, CASE(a_path_that_would_abort_open_mpi_4_is_refused),
      CASE(the_file_is_the_one_that_a_single_rank_saves), CASE(records_are_saved_and_loaded),
      CASE(other_orders_and_types_load), CASE(a_write_that_fails_on_one_rank_keeps_the_old_file))
