/* Arrays and launches beyond 32 bits. It needs 5 GiB, and 9 on the checking device. */
#include "launch_kernels.h"
#include "select_kernels.h"
#include "support.h"

/* clang-format off */
SLEY_CODE(
    SLEY_KERNEL(sum_parts, (part), in(uint8_t, 1, bytes), out(int64_t, 1, sums))
    {
        const sley_index length = sley_size(bytes, 0) / sley_size(sums, 0) + 1;
        const sley_index end = (part + 1) * length < sley_size(bytes, 0) ? (part + 1) * length : sley_size(bytes, 0);
        int64_t sum = 0;
        for (sley_index k = part * length; k < end; k++)
            sum += sley_at(bytes, k);
        sley_at(sums, part) = sum;
    }

    SLEY_KERNEL(mark_a_few, (y, x), inout(int, 1, marks), value(sley_index, columns))
    {
        const sley_index position = y * columns + x;
        if (position % (1LL << 36) == (1LL << 36) - 1)
            sley_at(marks, position >> 36) += 1;
    }
)
/* clang-format on */

static bool on_a_gpu_through_opencl(void)
{
    return on("opencl") && strstr(sley_device_description(), "NVIDIA");
}

static int64_t sum_on_the_host(sley_array bytes)
{
    static uint8_t part[1 << 20];
    int64_t sum = 0;
    for (sley_index first = 0, count; first < sley_count(bytes); first += count) {
        count = sley_count(bytes) - first < LENGTH(part) ? sley_count(bytes) - first : LENGTH(part);
        assert_ok(sley_download(part, count, sley_slice(bytes, 0, first, count, 1)));
        for (sley_index k = 0; k < count; k++)
            sum += part[k];
    }
    return sum;
}

static int64_t sum_of_bytes(sley_array bytes)
{
    if (on("check")) /* which would take minutes to watch each access */
        return sum_on_the_host(bytes);
    enum { PARTS = 1 << 16 };
    static int64_t parts[PARTS];
    int64_t sum = 0;
    sley_array sums = sley_wrap(parts, PARTS);
    assert_ok(sum_parts(sums.extent, bytes, sums));
    assert_ok(sley_destroy(&sums));
    for (int k = 0; k < PARTS; k++)
        sum += parts[k];
    return sum;
}

TEST(a_launch_may_have_more_than_32_bits_of_indices)
{
    if (on("check"))
        skip_because("the checking device would take minutes over so many indices");
    sley_array bytes = sley_create(uint8_t, (1LL << 32) + 3);
    assert_ok(sley_fill(bytes, 254));
    assert_ok(invert(bytes.extent, bytes));
    assert_int_equal(sum_of_bytes(bytes), 4294967299);
    assert_ok(sley_destroy(&bytes));
}

TEST(fills_copies_and_kernels_reach_every_byte)
{
    const sley_index count = (1LL << 32) + 3, half = (1LL << 31) + 1;
    sley_array bytes = sley_create(uint8_t, count);
    uint8_t last;
    assert_ok(sley_fill(bytes, 1));
    assert_ok(sley_launch_at(invert, sley_dims(count - 10), sley_dims(10), bytes));
    assert_int_equal(sum_of_bytes(bytes), 4294967299 + 10 * 253);

    const sley_array first_half = sley_slice(bytes, 0, 0, half, 1);
    assert_ok(sley_fill(first_half, 7));
    assert_int_equal(sum_of_bytes(first_half), 15032385543);

    const sley_array rows = sley_reshape(sley_slice(bytes, 0, 3, 1LL << 32, 1), sley_dims(1 << 16, 1 << 16));
    assert_ok(sley_fill(bytes, 0));
    assert_ok(sley_fill(sley_slice(rows, 1, 1, 1000, 1), 2));
    assert_ok(sley_fill(sley_slice(rows, 1, 65535, 1, 1), 3));
    assert_ok(sley_copy(sley_slice(rows, 1, 2000, 1, 1), sley_slice(rows, 1, 65535, 1, 1)));
    assert_int_equal(sum_of_bytes(bytes), 65536L * 2006);
    assert_ok(sley_get(&last, bytes, count - 1));
    assert_int_equal(last, 3);

    sley_array corners = sley_create(int, 2, 2); /* whose source is more than a tile's offsets can span */
    assert_ok(sley_set(rows, &(uint8_t){9}, 65535, 0));
    assert_ok(sley_copy(corners, sley_transpose(sley_slice(sley_slice(rows, 0, 0, 2, 65535), 1, 0, 2, 65535))));
    assert_ints(corners, 0, 9, 3, 3);
    destroy_all(bytes, corners);
}

static int64_t reduced(sley_array source, sley_op op)
{
    int64_t result = 0;
    sley_array wrapped = sley_wrap(&result);
    assert_ok(sley_reduce(wrapped, source, op));
    assert_ok(sley_destroy(&wrapped));
    return result;
}

TEST(reductions_and_histograms_reach_every_byte)
{
    sley_array bytes = sley_create(uint8_t, (1LL << 32) + 3), counts = sley_create(int64_t, 2);
    const sley_array below = sley_slice(bytes, 0, 0, (1LL << 31) - 1, 1),
                     above = sley_slice(bytes, 0, 0, (1LL << 31) + 1, 1);
    int64_t found[2];
    assert_ok(sley_fill(bytes, 1));
    assert_int_equal(reduced(bytes, SLEY_SUM), 4294967299);
    if (on("cuda")) { /* a count that carries into its second word, which takes a CPU too long */
        assert_ok(sley_histogram(counts, bytes, 0, 2));
        assert_ok(sley_download(found, 2, counts));
        assert_true(found[0] == 0 && found[1] == 4294967299);
    }
    assert_ok(sley_fill(above, 7));
    assert_int_equal(reduced(above, SLEY_SUM), 15032385543);
    assert_ok(sley_fill(below, 0));
    assert_ok(sley_set(below, &(uint8_t){1}, (1LL << 31) - 2));
    assert_int_equal(reduced(below, SLEY_ARGMAX), 2147483646);
    destroy_all(bytes, counts);
}

TEST(scans_and_selections_reach_every_byte)
{
    const sley_index count = (1LL << 32) + 3;
    if (!on("cuda"))
        skip_because("it needs 8 GiB, and would take the CPU too long");
    sley_array bytes = sley_create(uint8_t, count), kept = sley_create(uint8_t, count), how_many = sley_create(int64_t);
    uint8_t last = 0;
    int64_t found = 0;
    assert_ok(sley_fill(bytes, 1));
    assert_ok(sley_scan(bytes, bytes, SLEY_SUM));
    assert_ok(sley_select(kept, how_many, bytes, bytes));
    assert_ok(sley_get(&found, how_many));
    assert_int_equal(found, count - count / 256);
    assert_ok(sley_get(&last, kept, found - 1));
    assert_int_equal(last, 3);
    destroy_all(bytes, kept, how_many);
}

static int byte_at(sley_array bytes, sley_index k)
{
    uint8_t value = 0;
    assert_ok(sley_get(&value, bytes, k));
    return value;
}

TEST(merges_and_segmented_scans_reach_every_byte)
{
    const sley_index half = (INT64_C(1) << 31) + 1, count = 2 * half;
    if (!on("cuda"))
        skip_because("it needs 12 GiB, and would take the CPU too long");
    sley_array keys = sley_create(uint8_t, count), merged = sley_create(uint8_t, count),
               totals = sley_create(uint8_t, count), how_many = sley_create(int64_t);
    const sley_array a = sley_slice(keys, 0, 0, half, 1), b = sley_slice(keys, 0, half, half, 1);
    int64_t found = 0;
    assert_ok(sley_fill(keys, 3));
    assert_ok(sley_fill(sley_slice(b, 0, 0, half - 5, 1), 1));
    assert_ok(sley_set_union(merged, how_many, a, b));
    assert_ok(sley_get(&found, how_many));
    assert_int_equal(found, count - 5);
    assert_ok(sley_merge(merged, a, b));
    assert_true(byte_at(merged, half - 6) == 1 && byte_at(merged, half - 5) == 3 && byte_at(merged, count - 1) == 3);
    assert_ok(sley_scan_by_key(totals, merged, merged, SLEY_SUM));
    assert_int_equal(byte_at(totals, count - 1), 18);
    assert_ok(sley_reduce_by_key(keys, totals, how_many, merged, merged, SLEY_SUM));
    assert_true(byte_at(keys, 1) == 3 && byte_at(totals, 0) == 252 && byte_at(totals, 1) == 18);
    destroy_all(keys, merged, totals, how_many);
}

TEST(a_selection_in_the_longest_tiles_is_right)
{
    enum { COUNT = (1 << 26) + 4099 };
    const interval bounds = {0.25F, 0.75F};
    if (!on("cuda"))
        skip_because("only CUDA's tiles grow at this size");
    float *const given = allocate(4L * COUNT), *const got = allocate(4L * COUNT);
    sley_array source = sley_create(float, COUNT), kept = sley_create(float, COUNT), how_many = sley_create(int64_t);
    int64_t found = 0, wanted = 0;
    for (sley_index k = 0; k < COUNT; k++)
        given[k] = (float)random_below(1 << 24) / (1 << 24);
    assert_ok(sley_upload(source, given, COUNT));
    assert_ok(sley_select_if(kept, how_many, source, source, within(bounds)));
    assert_ok(sley_get(&found, how_many));
    assert_ok(sley_download(got, COUNT, kept));
    for (sley_index k = 0; k < COUNT; k++)
        if (lies_in(given[k], bounds))
            given[wanted++] = given[k];
    assert_int_equal(found, wanted);
    assert_memory_equal(got, given, (size_t)(4 * wanted));
    free(given);
    free(got);
    destroy_all(source, kept, how_many);
}

/* The CPU writes these past its caches. */
TEST(a_large_transpose_and_fill_are_right)
{
    enum { ROWS = 3001, COLUMNS = 2999 };
    int *const host = allocate(4L * ROWS * COLUMNS);
    sley_array a = counting(sley_dims(COLUMNS, ROWS)), b = sley_create(int, ROWS, COLUMNS);
    assert_ok(sley_copy(b, sley_transpose(a)));
    assert_ok(sley_download(host, sley_count(b), b));
    for (sley_index k = 0; k < sley_count(b); k++)
        assert_true(host[k] == k % COLUMNS * ROWS + k / COLUMNS);
    assert_ok(sley_fill(sley_slice(a, 1, 1, ROWS - 1, 1), -2));
    assert_ok(sley_download(host, sley_count(a), a));
    for (sley_index k = 0; k < sley_count(a); k++)
        assert_true(host[k] == (k % ROWS ? -2 : k));
    free(host);
    destroy_all(a, b);
}

TEST(a_launch_may_need_several_grids)
{
    if (!on("cuda") && !on_a_gpu_through_opencl())
        skip_because("it is about a GPU's grid, and would take the CPU hours");
    enum { MARKS = 33 };
    int expected[MARKS];
    sley_array marks = sley_zeros(int, MARKS);
    for (int k = 0; k < MARKS; k++)
        expected[k] = 1;
    assert_ok(mark_a_few(sley_dims(1, MARKS * (1LL << 36)), marks, 0));
    check_ints(marks, expected, MARKS, __FILE__, __LINE__);
    assert_ok(sley_destroy(&marks));
}

TEST(a_full_opencl_gpu_refuses_an_array_and_keeps_the_others)
{
    static sley_array arrays[1024];
    uint8_t byte = 0;
    int count = 0;
    if (!on_a_gpu_through_opencl())
        skip_because("it fills the memory of a GPU, through OpenCL");
    while (count < LENGTH(arrays) - 1 && sley_valid(arrays[count] = sley_create(uint8_t, 1LL << 29)))
        assert_ok(sley_fill(arrays[count++], 7));
    assert_int_equal(arrays[count].status, SLEY_ERROR_MEMORY);
    while (count-- > 0) {
        assert_ok(sley_get(&byte, arrays[count], (1LL << 29) - 1));
        assert_int_equal(byte, 7);
        assert_ok(sley_destroy(&arrays[count]));
    }
}

TEST(an_array_that_fills_most_of_a_gpu_can_still_grow)
{
    const sley_index gib = 1LL << 30;
    if (!on("cuda"))
        skip_because("it fills a GPU's memory, which only CUDA can map piece by piece");
    sley_array bytes = sley_zeros(uint8_t, gib / 4);
    uint8_t byte = 9;
    assert_ok(sley_set(bytes, &byte, 12345));
    while (sley_resize(&bytes, sley_count(bytes) + gib / 4) == SLEY_OK)
        continue;
    assert_contains(sley_error(), "out of GPU memory");
    const sley_index most = sley_count(bytes);
    assert_array_fails(SLEY_ERROR_MEMORY, "out of GPU memory", sley_create(uint8_t, most / 10 + gib));
    assert_ok(sley_get(&byte, bytes, 12345));
    assert_int_equal(byte, 9);
    assert_int_equal(sum_of_bytes(sley_slice(bytes, 0, most - gib / 4, gib / 4, 1)), 0);
    assert_ok(sley_destroy(&bytes));
}

RUN_TESTS(CASE(a_full_opencl_gpu_refuses_an_array_and_keeps_the_others),
          CASE(an_array_that_fills_most_of_a_gpu_can_still_grow), CASE(fills_copies_and_kernels_reach_every_byte),
          CASE(a_launch_may_have_more_than_32_bits_of_indices), CASE(a_large_transpose_and_fill_are_right),
          CASE(a_launch_may_need_several_grids), CASE(reductions_and_histograms_reach_every_byte),
          CASE(scans_and_selections_reach_every_byte), CASE(merges_and_segmented_scans_reach_every_byte),
          CASE(a_selection_in_the_longest_tiles_is_right))
