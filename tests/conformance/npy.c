/* .npy files, made byte by byte from the format's description. tests/scripts/numpy_files.py checks against NumPy. */
#include "support.h"

#include <sys/resource.h>
#include <sys/stat.h>

#include <signal.h>
#include <unistd.h>

static const char *path(void)
{
    static char name[64];
    (void)snprintf(name, sizeof name, "test-%d.npy", (int)getpid());
    return name;
}

static sley_array load_bytes(int version, const char *dict, const void *data, size_t size)
{
    const uint32_t length = (uint32_t)strlen(dict);
    FILE *const file = fopen(path(), "wb");
    assert_non_null(file);
    assert_int_equal(fprintf(file, "\x93NUMPY%c%c", version, 0), 8);
    assert_int_equal(fwrite(&length, version == 1 ? 2 : 4, 1, file), 1);
    assert_true(fputs(dict, file) >= 0);
    assert_int_equal(fwrite(data, 1, size, file), size);
    assert_int_equal(fclose(file), 0);
    const sley_array array = sley_load_npy(path());
    assert_int_equal(remove(path()), 0);
    return array;
}

static const int six[] = {0, 1, 2, 3, 4, 5};

static sley_array load_six(const char *dict)
{
    return load_bytes(1, dict, six, sizeof six);
}

TEST(headers_of_other_writers_load)
{
    const char *const dicts[] = {"{'descr': '<i4', 'fortran_order': False, 'shape': (2, 3), }        \n",
                                 "{\"shape\":(2L,3L,),\"fortran_order\":False,\"descr\":\"=i4\"}"};
    for (int k = 0; k < 3 * LENGTH(dicts); k++) {
        sley_array a = load_bytes(1 + k % 3, dicts[k / 3], six, sizeof six);
        assert_ints(sley_project(a, 1), 3, 4, 5);
        assert_ok(sley_destroy(&a));
    }
}

TEST(other_orders_become_native_and_row_major)
{
    sley_array fortran = load_six("{'descr': '<i4', 'fortran_order': True, 'shape': (2, 3)}");
    sley_array big = load_six("{'descr': '>i4', 'fortran_order': False, 'shape': (2,)}");
    assert_ints(sley_reshape(fortran, sley_dims(6)), 0, 2, 4, 1, 3, 5);
    assert_ints(big, 0, 1 << 24);
    assert_ok(sley_destroy(&fortran));
    assert_ok(sley_destroy(&big));
}

TEST(any_view_survives_saving_and_loading)
{
    const sley_extent extents[] = {sley_dims(), sley_dims(0, 3), sley_dims(7), sley_dims(1500, 1501)};
    for (int k = 0; k < LENGTH(extents); k++) {
        sley_array array = counting(extents[k]);
        const sley_array view = sley_transpose(array);
        int *const expected = allocate(sley_count(view) * (sley_index)sizeof(int));
        for (sley_index at = 0; at < sley_count(view); at++)
            expected[at] = (int)position_of(view, at);
        assert_ok(sley_save_npy(path(), view));
        sley_array loaded = sley_load_npy(path());
        assert_int_equal(loaded.extent.rank, view.extent.rank);
        assert_memory_equal(loaded.extent.size, view.extent.size, sizeof view.extent.size);
        check_ints(loaded, expected, sley_count(view), __FILE__, __LINE__);
        free(expected);
        assert_ok(sley_destroy(&array));
        assert_ok(sley_destroy(&loaded));
    }
    assert_int_equal(remove(path()), 0);
}

TEST(a_short_vectors_lanes_become_an_axis)
{
    sley_array vectors = sley_create(sley_int3, 2);
    assert_ok(sley_fill_with(vectors, &(sley_int3){1, 2, 3}));
    assert_ok(sley_save_npy(path(), vectors));
    sley_array loaded = sley_load_npy(path());
    assert_ints(sley_transpose(loaded), 1, 1, 2, 2, 3, 3);
    assert_int_equal(remove(path()), 0);
    assert_ok(sley_destroy(&vectors));
    assert_ok(sley_destroy(&loaded));
}

TEST(bad_files_are_refused_by_name)
{
    static const struct {
        sley_status status;
        const char *text, *descr, *shape;
    } files[] = {
        {SLEY_ERROR_FORMAT, "has 24 bytes of data, but shape (7) of int32_t needs 28", "'<i4'", "(7,)"},
        {SLEY_ERROR_FORMAT, "shape (2147483649) of", "'|u1'", "(2147483649,)"},
        {SLEY_ERROR_FORMAT, "overflows", "'<i4'", "(99999999999999999999999, 2)"},
        {SLEY_ERROR_FORMAT, "a size is expected", "'<i4'", "(-1,)"},
        {SLEY_ERROR_FORMAT, "a comma or a bracket", "'<i4'", "(1 2)"},
        {SLEY_ERROR_FORMAT, "one each of", "'<i4', 'descr': '<i4'", "(1,)"},
        {SLEY_ERROR_RANK, "limit of 8", "'<i4'", "(1,1,1,1,1,1,1,1,1)"},
        {SLEY_ERROR_UNSUPPORTED, "Python objects", "'|O'", "(1,)"},
        {SLEY_ERROR_UNSUPPORTED, "text", "'<U2'", "(1,)"},
        {SLEY_ERROR_UNSUPPORTED, "'<f16'", "'<f16'", "(1,)"},
        {SLEY_ERROR_UNSUPPORTED, "structured", "[('a', '<i4')]", "(1,)"},
    };
    for (int k = 0; k < LENGTH(files); k++) {
        char dict[200];
        (void)snprintf(dict, sizeof dict, "{'descr': %s, 'fortran_order': False, 'shape': %s}", files[k].descr,
                       files[k].shape);
        assert_array_fails(files[k].status, files[k].text, load_six(dict));
    }
    assert_array_fails(SLEY_ERROR_FORMAT, "malformed", load_six(""));
    assert_array_fails(SLEY_ERROR_UNSUPPORTED, "version 4", load_bytes(4, "", six, 0));
    assert_array_fails(SLEY_ERROR_FORMAT, "not a .npy file", sley_load_npy("/dev/null"));
    assert_array_fails(SLEY_ERROR_IO, "can't open 'no such.npy'", sley_load_npy("no such.npy"));
    assert_array_fails(SLEY_ERROR_IO, "directory", sley_load_npy("."));
}

TEST(a_failed_save_keeps_the_old_file)
{
    sley_array old = counting(sley_dims(2)), large = sley_zeros(int, 100000);
    struct rlimit limit;
    assert_ok(sley_save_npy(path(), old));
    assert_fails(SLEY_ERROR_IO, "no such folder/a.npy", sley_save_npy("no such folder/a.npy", old));

    assert_true(signal(SIGXFSZ, SIG_IGN) != SIG_ERR);
    assert_int_equal(getrlimit(RLIMIT_FSIZE, &limit), 0);
    assert_int_equal(setrlimit(RLIMIT_FSIZE, &(struct rlimit){100000, limit.rlim_max}), 0);
    const sley_status status = sley_save_npy(path(), large);
    assert_int_equal(setrlimit(RLIMIT_FSIZE, &limit), 0);
    assert_int_equal(status, SLEY_ERROR_IO);

    sley_array loaded = sley_load_npy(path());
    assert_ints(loaded, 0, 1);
    assert_int_equal(remove(path()), 0);
    assert_ok(sley_destroy(&old));
    assert_ok(sley_destroy(&large));
    assert_ok(sley_destroy(&loaded));
}

RUN_TESTS(CASE(headers_of_other_writers_load), CASE(other_orders_become_native_and_row_major),
          CASE(any_view_survives_saving_and_loading), CASE(a_short_vectors_lanes_become_an_axis),
          CASE(bad_files_are_refused_by_name), CASE(a_failed_save_keeps_the_old_file))
