/* VTK files from each device, time series, and refusals. scripts/vtk_files.py has VTK itself read them. */
#include "npy_records.h"
#include "support.h"

#include <dirent.h>
#include <math.h>
#include <sys/stat.h>
#include <unistd.h>

#ifdef _WIN32
#define mkdir(path, mode) mkdir(path)
#endif

#define OPTIONS(...) (&(sley_vtk_options){__VA_ARGS__})

static char folder[32], contents[4096];
static size_t size;
static sley_array numbers;

static int enter_folder(__attribute__((unused)) void **state)
{
    numbers = counting(sley_dims(2, 3));
    (void)snprintf(folder, sizeof folder, "vtk-%d", (int)getpid());
    return mkdir(folder, S_IRWXU) != 0 || chdir(folder) != 0;
}

/* Removes the files, and tells how many there were. */
static size_t remove_files(void)
{
    DIR *const listing = opendir(".");
    size_t count = 0;
    if (!listing)
        return 0;
    for (const struct dirent *entry = readdir(listing); entry; entry = readdir(listing))
        count += entry->d_name[0] != '.' && (remove(entry->d_name) == 0 || rmdir(entry->d_name) == 0);
    assert_int_equal(closedir(listing), 0);
    return count;
}

static int leave_folder(__attribute__((unused)) void **state)
{
    (void)remove_files();
    destroy_all(numbers);
    return chdir("..") || rmdir(folder);
}

static const char *text_of(const char *path)
{
    FILE *const file = fopen(path, "rb");
    assert_non_null(file);
    size = fread(contents, 1, sizeof contents - 1, file);
    contents[size] = '\0';
    assert_int_equal(fclose(file), 0);
    return contents;
}

/* The block of the data array with this name, in the file that was last read. */
static void check_block(const char *name, const void *expected, uint64_t bytes)
{
    char attribute[64];
    (void)snprintf(attribute, sizeof attribute, " Name=\"%s\"", name);
    assert_contains(contents, attribute);
    const long offset = strtol(strstr(strstr(contents, attribute), "offset=") + strlen("offset=\""), NULL, 10);
    const char *const block = strchr(strstr(contents, "<AppendedData"), '_') + 1 + offset;
    assert_true(block + sizeof bytes + bytes < contents + size);
    assert_memory_equal(block, &bytes, sizeof bytes);
    assert_memory_equal(block + sizeof bytes, expected, bytes);
}

#define assert_block(name, T, ...) check_block(name, (const T[]){__VA_ARGS__}, sizeof((const T[]){__VA_ARGS__}))

TEST(a_grid_takes_any_view_with_its_components_first)
{
    const sley_array backwards = sley_slice(sley_project(numbers, 1), 0, 2, 3, -1);
    assert_ok(sley_save_vtk_grid("a.vti", sley_dims(3), NAMED({"pairs", numbers}, {"a&b", backwards}), NULL));
    assert_contains(text_of("a.vti"), "WholeExtent=\"0 3 0 0 0 0\" Origin=\"0 0 0\" Spacing=\"1 1 1\"");
    assert_block("pairs", int, 0, 3, 1, 4, 2, 5);
    assert_block("a&#38;b", int, 5, 4, 3);
}

TEST(particles_take_their_positions_from_fields_of_records)
{
    sley_array triples = sley_create_records(triple, 2);
    assert_ok(sley_set(triples, &((triple){1, 2.5F, -3}), 1));
    assert_ok(sley_save_vtk_particles("a.vtp", NAMED({"t", triples}, {"rows", numbers}),
                                      OPTIONS(.positions = {"t.b", "t.a"})));
    assert_contains(text_of("a.vtp"), "NumberOfPoints=\"2\"");
    assert_block("Points", double, 0, 0, 0, 2.5, 1, 0);
    assert_block("t.c", int64_t, 0, -3);
    assert_block("rows", int, 0, 1, 2, 3, 4, 5);
    assert_block("offsets", int, 1, 2);
    destroy_all(triples);
}

static sley_status add_step(double time)
{
    return sley_save_vtk_grid("run.pvd", numbers.extent, NAMED({"u", numbers}), OPTIONS(.time = time));
}

#define STEP_LINE(time, number) "    <DataSet timestep=\"" time "\" file=\"run_00000" number ".vti\"/>\n"
#define assert_steps(lines) assert_contains(text_of("run.pvd"), "<Collection>\n" lines "  </Collection>")

TEST(a_series_only_goes_forwards_until_it_is_started_again)
{
    for (int step = 0; step < 3; step++)
        assert_ok(add_step(0.5 * step));
    assert_fails(SLEY_ERROR_ARGUMENT, "time is 1, but 'run.pvd' has reached 1", add_step(1));
    assert_steps(STEP_LINE("0", "0") STEP_LINE("0.5", "1") STEP_LINE("1", "2"));
    assert_ok(sley_start_vtk_series("run.pvd", 0.5));
    assert_ok(add_step(0.1 + 0.2));
    assert_steps(STEP_LINE("0", "0") STEP_LINE("0.30000000000000004", "1"));
    assert_ok(sley_start_vtk_series("run.pvd", -INFINITY));
    assert_steps("");
    assert_int_equal(remove_files(), 4);
}

TEST(a_step_that_fails_is_not_listed)
{
    assert_ok(add_step(0));
    assert_int_equal(mkdir("run_000001.vti", S_IRWXU), 0);
    assert_fails(SLEY_ERROR_IO, "'run_000001.vti': it is not a regular file", add_step(1));
    assert_steps(STEP_LINE("0", "0"));
}

TEST(another_programs_series_is_left_alone)
{
    FILE *const file = fopen("run.pvd", "w");
    assert_true(file && fputs("<VTKFile/>", file) >= 0 && fclose(file) == 0);
    assert_fails(SLEY_ERROR_FORMAT, "is left as it is", add_step(0));
    assert_fails(SLEY_ERROR_FORMAT, "is left as it is", sley_start_vtk_series("run.pvd", 0));
    assert_string_equal(text_of("run.pvd"), "<VTKFile/>");
    assert_int_equal(truncate("run.pvd", (64 << 20) + 1), 0);
    assert_fails(SLEY_ERROR_SIZE, "the limit is 64 MiB", add_step(0));
    assert_int_equal(remove_files(), 1);
}

static sley_status save_grid(sley_extent extent, const char *name, sley_array array, const sley_vtk_options *options)
{
    return sley_save_vtk_grid("a.vti", extent, NAMED({name, array}), options);
}

TEST(a_bad_grid_is_explained_and_makes_no_file)
{
    const sley_extent extent = numbers.extent;
    sley_array triples = sley_create_records(triple, 2, 3);
    assert_fails(SLEY_ERROR_SIZE, "for 'u', the extent (2, 3) must end with the grid's (2): put the components first",
                 save_grid(sley_dims(2), "u", numbers, NULL));
    assert_fails(SLEY_ERROR_RANK, "must end with", save_grid(sley_dims(1, 2, 3), "u", numbers, NULL));
    assert_fails(SLEY_ERROR_RANK, "1 to 3 axes", save_grid(sley_dims(1, 1, 2, 3), "u", numbers, NULL));
    assert_fails(SLEY_ERROR_SIZE, "sizes are from 1", save_grid(sley_dims(0, 3), "u", numbers, NULL));
    assert_fails(SLEY_ERROR_SIZE, "0 components", save_grid(sley_dims(3), "u", sley_slice(numbers, 0, 0, 0, 1), NULL));
    assert_fails(SLEY_ERROR_RANK, "records take no axes", save_grid(sley_dims(3), "u", triples, NULL));
    assert_fails(SLEY_ERROR_ARGUMENT, "byte 0x01", save_grid(extent, "\1", numbers, NULL));
    assert_fails(SLEY_ERROR_ARGUMENT, "along y", save_grid(extent, "u", numbers, OPTIONS(.spacing = {1, -1})));
    assert_fails(SLEY_ERROR_ARGUMENT, "along x", save_grid(extent, "u", numbers, OPTIONS(.origin = {NAN})));
    assert_fails(SLEY_ERROR_ARGUMENT, "is for a series", save_grid(extent, "u", numbers, OPTIONS(.time = 1)));
    assert_fails(SLEY_ERROR_ARGUMENT, "time is inf", add_step(INFINITY));
    assert_fails(SLEY_ERROR_ARGUMENT, "saved as 't.a'",
                 sley_save_vtk_grid("a.vti", extent, NAMED({"t", triples}, {"t.a", numbers}), NULL));
    assert_fails(SLEY_ERROR_ARGUMENT, "must end in .vti",
                 sley_save_vtk_grid("a.vtk", extent, NAMED({"u", numbers}), NULL));
    assert_fails(SLEY_ERROR_ARGUMENT, "the path is NULL",
                 sley_save_vtk_grid(NULL, extent, NAMED({"u", numbers}), NULL));
    assert_fails(SLEY_ERROR_ARGUMENT, "must end in .pvd", sley_start_vtk_series("a.vti", 0));
    assert_int_equal(remove_files(), 0);
    destroy_all(triples);
}

static sley_status save_particles(sley_array first, const sley_vtk_options *options)
{
    return sley_save_vtk_particles("a.vtp", NAMED({"first", first}, {"rows", numbers}), options);
}

TEST(bad_particles_are_explained_and_make_no_file)
{
    const sley_array column = sley_project(sley_transpose(numbers), 0);
    assert_fails(SLEY_ERROR_SIZE, "but the first array has 3 particles", save_particles(sley_transpose(numbers), NULL));
    assert_fails(SLEY_ERROR_RANK, "the rank is 0", save_particles(sley_project(column, 0), NULL));
    assert_fails(SLEY_ERROR_SIZE, "2 or 3 coordinates and not 1", save_particles(column, NULL));
    assert_fails(SLEY_ERROR_SIZE, "4 coordinates", save_particles(column, OPTIONS(.positions = {"first", "rows"})));
    assert_fails(SLEY_ERROR_ARGUMENT, "has 'x', but no array", save_particles(column, OPTIONS(.positions = {"x"})));
    assert_fails(SLEY_ERROR_ARGUMENT, "after a NULL", save_particles(numbers, OPTIONS(.positions = {NULL, "rows"})));
    assert_int_equal(remove_files(), 0);
}

#define IN_FOLDER(test) cmocka_unit_test_setup_teardown(test, enter_folder, leave_folder)
RUN_TESTS(IN_FOLDER(a_grid_takes_any_view_with_its_components_first),
          IN_FOLDER(particles_take_their_positions_from_fields_of_records),
          IN_FOLDER(a_series_only_goes_forwards_until_it_is_started_again), IN_FOLDER(a_step_that_fails_is_not_listed),
          IN_FOLDER(another_programs_series_is_left_alone), IN_FOLDER(a_bad_grid_is_explained_and_makes_no_file),
          IN_FOLDER(bad_particles_are_explained_and_make_no_file))
