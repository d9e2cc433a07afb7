/* .npz archives on each device. scripts/numpy_archives.py exchanges them with NumPy, and has the damaged ones. */
#include "npy_records.h"
#include "support.h"

#include <unistd.h>

#define OPTIONS(...) (&(sley_npz_options){__VA_ARGS__})

static char file_name[64];
static sley_array numbers;
static sley_npz *opened;

static int start(__attribute__((unused)) void **state)
{
    (void)snprintf(file_name, sizeof file_name, "test-%d.npz", (int)getpid());
    numbers = counting(sley_dims(2, 3));
    return 0;
}

static int finish(__attribute__((unused)) void **state)
{
    sley_close_npz(&opened);
    (void)remove(file_name);
    return (int)sley_destroy(&numbers);
}

static void save_numbers(void)
{
    skip_without_library(sley_save_npz(file_name, NAMED({"numbers", numbers}), NULL));
}

static void check_numbers(void)
{
    sley_array loaded = sley_load_npz(opened, "numbers");
    assert_ints(loaded, 0, 1, 2, 3, 4, 5);
    destroy_all(loaded);
}

static size_t read_file(unsigned char *bytes, size_t capacity)
{
    FILE *const file = fopen(file_name, "rb");
    assert_non_null(file);
    const size_t size = fread(bytes, 1, capacity, file);
    assert_true(size < capacity && fclose(file) == 0);
    return size;
}

TEST(views_come_back_by_name_in_any_order)
{
    save_numbers();
    sley_array triples = sley_create_records(triple, 9), empty = sley_create(float, 3, 0);
    assert_ok(sley_set(triples, &((triple){1, 2.5F, -3}), 8));
    for (int deflate = 0; deflate < 2; deflate++) {
        triple last;
        assert_ok(sley_save_npz(file_name, NAMED({"z", sley_transpose(numbers)}, {"a", triples}, {"m", empty}),
                                OPTIONS(.deflate = deflate)));
        assert_ok(sley_open_npz(&opened, file_name, NULL));
        assert_int_equal(sley_npz_count(opened), 3);
        assert_string_equal(sley_npz_name(opened, 1), "a");
        assert_true(!sley_npz_name(opened, 3) && !sley_npz_name(opened, -1));
        sley_array m = sley_load_npz(opened, "m"), a = sley_load_npz_records(triple, opened, "a"),
                   z = sley_load_npz_as(sley_type_of(int), opened, "z");
        sley_close_npz(&opened);
        assert_null(opened);
        assert_ints(z, 0, 3, 1, 4, 2, 5);
        assert_true(z.extent.size[0] == 3 && m.extent.rank == 2 && m.extent.size[0] == 3 && m.extent.size[1] == 0);
        assert_ok(sley_get(&last, a, 8));
        assert_true(last.a == 1 && last.b == 2.5F && last.c == -3);
        destroy_all(m, a, z);
    }
    destroy_all(triples, empty);
}

TEST(an_archive_can_be_replaced_while_it_is_open)
{
    save_numbers();
    assert_ok(sley_open_npz(&opened, file_name, NULL));
    const sley_status status = sley_save_npz(file_name, NAMED({"other", sley_project(numbers, 1)}), NULL);
    check_numbers();
#ifdef _WIN32
    if (status == SLEY_ERROR_IO && strstr(sley_error(), "open elsewhere"))
        skip_because("this system can't replace a file that is open, as Wine 8 can't");
#endif
    assert_ok(status);
}

TEST(an_archive_holds_no_time_of_day)
{
    enum { TIME_AND_DATE = 10 }; /* in the first member's header */
    unsigned char bytes[1000];
    save_numbers();
    assert_true(read_file(bytes, sizeof bytes) > TIME_AND_DATE + 4);
    assert_memory_equal(bytes + TIME_AND_DATE, "\0\0\x21\0", 4);
}

TEST(the_limit_on_expansion_counts_all_the_arrays)
{
    enum { BYTES = 2 * (128 + 6 * sizeof(int)) };
    skip_without_library(
        sley_save_npz(file_name, NAMED({"numbers", numbers}, {"again", numbers}), OPTIONS(.deflate = 1)));
    assert_fails(SLEY_ERROR_SIZE, "to 304 bytes, and the limit is 303",
                 sley_open_npz(&opened, file_name, OPTIONS(.most_bytes = BYTES - 1)));
    assert_null(opened);
    assert_ok(sley_open_npz(&opened, file_name, OPTIONS(.most_bytes = BYTES)));
    check_numbers();
}

TEST(a_failed_load_leaves_the_archive_in_use)
{
    save_numbers();
    assert_ok(sley_open_npz(&opened, file_name, NULL));
    assert_array_fails(SLEY_ERROR_ARGUMENT, "no array called 'number', only 'numbers'",
                       sley_load_npz(opened, "number"));
    assert_array_fails(SLEY_ERROR_TYPE, "numbers.npy' holds int32_t, not float",
                       sley_load_npz_as(sley_type_of(float), opened, "numbers"));
    assert_array_fails(SLEY_ERROR_ARGUMENT, "the name is NULL", sley_load_npz(opened, NULL));
    assert_array_fails(SLEY_ERROR_ARGUMENT, "the archive is NULL", sley_load_npz(NULL, "numbers"));
    assert_array_fails(SLEY_ERROR_FORMAT, "for sley_open_npz", sley_load_npy(file_name));
    check_numbers();
}

TEST(a_refused_save_keeps_the_old_archive)
{
    static char long_name[UINT16_MAX];
    const struct {
        const char *name, *message;
    } cases[] = {{NULL, "has no name"},    {"", "has no name"},           {"a", "two arrays"},
                 {"caf\xe9", "byte 0xe9"}, {"bell\a", "byte 0x07"},       {"../up", "leads out"},
                 {"/root", "leads out"},   {"a\\..\\..\\b", "leads out"}, {long_name, "the limit is 65531"}};
    sley_array gone = sley_create(int, 2), copy = gone;
    memset(long_name, 'n', sizeof long_name - 1);
    assert_ok(sley_destroy(&copy));
    save_numbers();
    for (int k = 0; k < LENGTH(cases); k++)
        assert_fails(SLEY_ERROR_ARGUMENT, cases[k].message,
                     sley_save_npz(file_name, NAMED({"a", numbers}, {cases[k].name, numbers}), NULL));
    assert_int_not_equal(sley_save_npz(file_name, NAMED({"a", numbers}, {"gone", gone}), NULL), SLEY_OK);
    assert_contains(sley_error(), "for 'gone', ");
    assert_fails(SLEY_ERROR_ARGUMENT, "count is 0", sley_save_npz(file_name, NULL, 0, NULL));
    assert_fails(SLEY_ERROR_ARGUMENT, "the list of arrays is NULL", sley_save_npz(file_name, NULL, 1, NULL));
    assert_fails(SLEY_ERROR_ARGUMENT, "the path is NULL", sley_save_npz(NULL, NAMED({"a", numbers}), NULL));
    assert_ok(sley_open_npz(&opened, file_name, NULL));
    check_numbers();
}

TEST(opening_explains_its_refusals)
{
    save_numbers();
    assert_fails(SLEY_ERROR_IO, "can't open 'missing.npz'", sley_open_npz(&opened, "missing.npz", NULL));
    assert_fails(SLEY_ERROR_ARGUMENT, "the path is NULL", sley_open_npz(&opened, NULL, NULL));
    assert_fails(SLEY_ERROR_ARGUMENT, "pointer to the archive", sley_open_npz(NULL, file_name, NULL));
    assert_fails(SLEY_ERROR_ARGUMENT, "most_bytes is -1", sley_open_npz(&opened, file_name, OPTIONS(.most_bytes = -1)));
    assert_int_equal(sley_npz_count(opened), 0);
}

#define WITH_FILE(test) cmocka_unit_test_setup_teardown(test, start, finish)
RUN_TESTS(WITH_FILE(views_come_back_by_name_in_any_order), WITH_FILE(an_archive_can_be_replaced_while_it_is_open),
          WITH_FILE(an_archive_holds_no_time_of_day), WITH_FILE(the_limit_on_expansion_counts_all_the_arrays),
          WITH_FILE(a_failed_load_leaves_the_archive_in_use), WITH_FILE(a_refused_save_keeps_the_old_archive),
          WITH_FILE(opening_explains_its_refusals))
