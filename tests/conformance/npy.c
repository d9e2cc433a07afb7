/* Loading and saving numbers. tests/scripts/numpy_files.py checks against NumPy. */
#include "npy_files.h"

#include <fcntl.h>
#include <signal.h>
#include <sys/stat.h>
#include <sys/time.h>

#ifdef _WIN32
#define NULL_DEVICE "NUL"
#else
#define NULL_DEVICE "/dev/null"
#endif

static sley_array load_bytes(int version, const char *dict, const void *data, size_t size)
{
    (void)write_npy(version, dict, data, size);
    return removing_file(sley_load_npy(path()));
}

static const int six[] = {0, 1, 2, 3, 4, 5};

static sley_array load_six(const char *dict)
{
    return load_bytes(1, dict, six, sizeof six);
}

TEST(headers_of_other_writers_load)
{
    const char *const dicts[] = {"{'descr': '<i4', 'fortran_order': False, 'shape': (2, 3), }        \n",
                                 "{\"shape\":(2L,3L,),\"fortran_order\":False,\"descr\":\"=i4\"}",
                                 " {u'fortran_order' : False ,\r\n\tu'shape' : ( 2 , 3 ) , u'descr' : u'int32'}\r\n",
                                 "{'descr': '<i', 'fortran_order': False, 'shape': (2,3)}\n"};
    for (int k = 0; k < 3 * LENGTH(dicts); k++) {
        sley_array a = load_bytes(1 + k % 3, dicts[k / 3], six, sizeof six);
        assert_ints(sley_project(a, 1), 3, 4, 5);
        assert_ok(sley_destroy(&a));
    }
}

TEST(bytes_need_no_order_and_any_byte_is_a_bool)
{
    uint8_t truths[3];
    sley_array small = load_bytes(1, dict_of("'<i1'", "()"), "\xff", 1);
    sley_array flags = load_bytes(1, dict_of("'>b1'", "(3,)"), "\0\1\x80", 3);
    assert_true(sley_same_type(small.type, sley_type_of(int8_t)) && small.extent.rank == 0);
    assert_ok(sley_download((void *)truths, 3, flags));
    assert_memory_equal(truths, "\0\1\1", 3);
    destroy_all(small, flags);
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

    sley_int3 last;
    sley_array again = sley_load_npy_as(vectors.type, path());
    assert_ok(sley_get(&last, again, 1));
    assert_true(last.x == 1 && last.y == 2 && last.z == 3);
    assert_array_fails(SLEY_ERROR_SIZE, "has shape (2, 3), but sley_int2 needs a last axis of 2",
                       sley_load_npy_as(sley_type_of(sley_int2), path()));
    assert_array_fails(SLEY_ERROR_TYPE, "holds int32_t, not float", sley_load_npy_as(sley_type_of(float), path()));
    assert_int_equal(remove(path()), 0);
    destroy_all(vectors, loaded, again);
}

TEST(bad_files_are_refused_by_name)
{
    static const struct {
        sley_status status;
        const char *text, *descr, *shape;
    } files[] = {
        {SLEY_ERROR_FORMAT, "has 24 bytes of data, but shape (7) of int32_t needs 28", "'<i4'", "(7,)"},
        {SLEY_ERROR_FORMAT, "shape (2147483649) of", "'|u1'", "(2147483649,)"},
        {SLEY_ERROR_FORMAT, "needs 1152921504606846976", "'|u1'", "(1152921504606846976,)"},
        {SLEY_ERROR_FORMAT, "overflows", "'<i4'", "(99999999999999999999999, 2)"},
        {SLEY_ERROR_FORMAT, "a size is expected", "'<i4'", "(-1,)"},
        {SLEY_ERROR_FORMAT, "a comma or a bracket", "'<i4'", "(1 2)"},
        {SLEY_ERROR_FORMAT, "one each of", "'<i4', 'descr': '<i4'", "(1,)"},
        {SLEY_ERROR_RANK, "limit of 8", "'<i4'", "(1,1,1,1,1,1,1,1,1)"},
        {SLEY_ERROR_UNSUPPORTED, "Python objects", "'|O'", "(1,)"},
        {SLEY_ERROR_UNSUPPORTED, "text", "'<U2'", "(1,)"},
        {SLEY_ERROR_UNSUPPORTED, "'<f16'", "'<f16'", "(1,)"},
        {SLEY_ERROR_UNSUPPORTED, "dates or times of type '<M8[s]'", "'<M8[s]'", "(1,)"},
        {SLEY_ERROR_UNSUPPORTED, "structured array, [('a', '<i4')], which", "[('a', '<i4')]", "(1,)"},
        {SLEY_ERROR_FORMAT, "nothing but padding", "'<i4'", "(1,)} 7"},
    };
    for (int k = 0; k < LENGTH(files); k++)
        assert_array_fails(files[k].status, files[k].text, load_six(dict_of(files[k].descr, files[k].shape)));
    assert_array_fails(SLEY_ERROR_FORMAT, "malformed", load_six(""));
    assert_array_fails(SLEY_ERROR_UNSUPPORTED, "version 4", load_bytes(4, "", six, 0));
    assert_array_fails(SLEY_ERROR_FORMAT, "not a .npy file", sley_load_npy(NULL_DEVICE));
    assert_array_fails(SLEY_ERROR_IO, "can't open 'no such.npy'", sley_load_npy("no such.npy"));
    assert_array_fails(SLEY_ERROR_IO, "directory", sley_load_npy("."));
}

TEST(a_header_may_have_one_mib)
{
    enum { LIMIT = 1 << 20 };
    char *const dict = allocate(LIMIT + 2);
    (void)snprintf(dict, LIMIT + 2, "%-*s", LIMIT + 1, dict_of("'<i4'", "(2,)"));
    assert_array_fails(SLEY_ERROR_FORMAT, "has 1048577 bytes, and the limit is 1 MiB", load_bytes(2, dict, six, 8));
    dict[LIMIT] = '\0';
    sley_array loaded = load_bytes(2, dict, six, 8);
    assert_ints(loaded, 0, 1);
    assert_ok(sley_destroy(&loaded));
    free(dict);
}

TEST(a_file_cut_anywhere_is_refused)
{
    for (sley_index size = write_npy(2, dict_of("'<i4'", "(6,)"), six, sizeof six) + (int)sizeof six; size-- > 0;) {
        assert_int_equal(truncate(path(), (off_t)size), 0);
        assert_array_fails(SLEY_ERROR_FORMAT, path(), sley_load_npy(path()));
    }
    assert_int_equal(remove(path()), 0);
}

#ifdef _WIN32
SKIPPED_TEST(a_pipe_loads, "it needs /proc; tests/windows loads from a named pipe")
SKIPPED_TEST(a_signal_does_not_end_the_wait_for_a_fifo, "Windows has no such signals")
#else
/* Its length can't be known beforehand. */
static sley_array load_from_pipe(const char *shape)
{
    char name[32], contents[200];
    int ends[2];
    const char *const dict = dict_of("'<i4'", shape);
    const int size = snprintf(contents, sizeof contents, "\x93NUMPY\1%c%c%c%s", 0, (int)strlen(dict), 0, dict);
    assert_int_equal(pipe(ends), 0);
    assert_true(write(ends[1], contents, (size_t)size) == size && write(ends[1], six, sizeof six) == sizeof six);
    assert_int_equal(close(ends[1]), 0);
    (void)snprintf(name, sizeof name, "/proc/self/fd/%d", ends[0]);
    const sley_array array = sley_load_npy(name);
    assert_int_equal(close(ends[0]), 0);
    return array;
}

TEST(a_pipe_loads)
{
    sley_array loaded = load_from_pipe("(6,)");
    assert_ints(loaded, 0, 1, 2, 3, 4, 5);
    assert_array_fails(SLEY_ERROR_FORMAT, "ends too early", load_from_pipe("(7,)"));
    assert_ok(sley_destroy(&loaded));
}

static const char *fifo_path;
static char fifo_bytes[256];
static size_t fifo_size;
static volatile sig_atomic_t ticks;

/* The first few signals only interrupt. The FIFO's writer then comes, and stays. */
static void tick(__attribute__((unused)) int number)
{
    if (++ticks == 3)
        (void)!write(open(fifo_path, O_RDWR), fifo_bytes, fifo_size);
}

TEST(a_signal_does_not_end_the_wait_for_a_fifo)
{
    char name[40];
    (void)snprintf(name, sizeof name, "fifo-%d.npy", (int)getpid());
    sley_array saved = counting(sley_dims(2));
    assert_ok(sley_save_npy(fifo_path = name, saved));
    FILE *const file = fopen(name, "rb");
    assert_non_null(file);
    fifo_size = fread(fifo_bytes, 1, sizeof fifo_bytes, file);
    assert_true(fclose(file) == 0 && remove(name) == 0 && mkfifo(name, 0600) == 0);
    assert_int_equal(sigaction(SIGALRM, &(struct sigaction){.sa_handler = tick}, NULL), 0);
    assert_int_equal(setitimer(ITIMER_REAL, &(struct itimerval){{0, 5000}, {0, 5000}}, NULL), 0);
    sley_array loaded = sley_load_npy(name);
    assert_true(setitimer(ITIMER_REAL, &(struct itimerval){0}, NULL) == 0 && remove(name) == 0);
    assert_ints(loaded, 0, 1);
    destroy_all(saved, loaded);
}
#endif

RUN_TESTS(CASE(a_signal_does_not_end_the_wait_for_a_fifo), CASE(headers_of_other_writers_load),
          CASE(bytes_need_no_order_and_any_byte_is_a_bool), CASE(other_orders_become_native_and_row_major),
          CASE(any_view_survives_saving_and_loading), CASE(a_short_vectors_lanes_become_an_axis),
          CASE(bad_files_are_refused_by_name), CASE(a_header_may_have_one_mib), CASE(a_file_cut_anywhere_is_refused),
          CASE(a_pipe_loads))
