/* .npy files beyond 32 bits. It needs 5 GiB, 9 on the checking device, and 4 GiB of disk. */
#include "npy_files.h"

#include <fcntl.h>
#include <sys/resource.h>
#include <sys/statvfs.h>

/* A sparse file of bytes, whose last is 7. */
static void write_sparse_file(const char *shape, sley_index count)
{
    const sley_index start = write_npy(1, dict_of("'|u1'", shape), "", 0);
    const int file = open(path(), O_WRONLY);
    assert_int_equal(pwrite(file, "\7", 1, start + count - 1), 1);
    assert_int_equal(close(file), 0);
}

static void check_bytes(sley_array bytes, sley_index count)
{
    uint8_t ends[3];
    assert_ok(sley_status_of(bytes));
    assert_true(bytes.extent.rank == 1 && bytes.extent.size[0] == count);
    assert_ok(sley_download(ends, 2, sley_slice(bytes, 0, count - 2, 2, 1)));
    assert_ok(sley_get(&ends[2], bytes, (count - 1) % (1LL << 31))); /* where a position that wrapped would be */
    assert_memory_equal(ends, "\0\7\0", 3);
}

static void release(sley_array *array)
{
    assert_ok(sley_destroy(array));
    assert_ok(sley_wait());
    assert_ok(sley_trim());
}

static sley_index peak_memory(void)
{
    struct rusage usage;
    assert_int_equal(getrusage(RUSAGE_SELF, &usage), 0);
    return usage.ru_maxrss * 1024;
}

TEST(an_extent_may_pass_31_bits)
{
    write_sparse_file("(2147483649,)", 2147483649);
    sley_array bytes = removing_file(sley_load_npy(path()));
    check_bytes(bytes, 2147483649);
    release(&bytes);
}

TEST(a_file_over_4_gib_loads_and_saves_with_no_copy_on_the_host)
{
    const sley_index count = (1LL << 32) + 3, slack = 1LL << 30, before = peak_memory();
    const int devices_own = on("cuda") ? 0 : on("check") ? 2 : 1; /* copies, the checking device's shadow included */
    struct statvfs disk;
    if (statvfs(".", &disk) != 0 || disk.f_bavail * disk.f_frsize < (uint64_t)(count + slack))
        skip_because("the disk has less than 5 GiB free");
    write_sparse_file("(4294967299,)", count);
    sley_array bytes = removing_file(sley_load_npy(path()));
    check_bytes(bytes, count);
    assert_ok(sley_save_npy(path(), bytes));
    release(&bytes);
    bytes = removing_file(sley_load_npy(path()));
    check_bytes(bytes, count);
    release(&bytes);
    assert_in_range(peak_memory() - before, 0, devices_own * count + slack);
}

RUN_TESTS(CASE(a_file_over_4_gib_loads_and_saves_with_no_copy_on_the_host), CASE(an_extent_may_pass_31_bits))
