/* Sorts of millions of keys, at the sizes where the CPU and CUDA change their ways. */
#include "sort_reference.h"

/* They are sorted in several portions on CUDA, and with streaming stores on the CPU. */
TEST(tens_of_millions_of_bytes_sort)
{
    if (on("opencl") || on("check"))
        skip_because("it is for the sizes at which the CPU and CUDA change their ways");
    enum { COUNT = 20000003 };
    uint16_t *const keys = allocate(COUNT * sizeof *keys);
    static int counts[1 << 16];
    random_bytes(keys, COUNT * sizeof *keys);
    for (int k = 0; k < COUNT; k++)
        counts[keys[k]]++;
    sley_array wrapped = sley_wrap(keys, COUNT);
    assert_ok(sley_sort(wrapped));
    assert_ok(sley_destroy(&wrapped));
    for (int k = 0; k < COUNT; k++)
        if (counts[keys[k]]-- == 0 || (k > 0 && keys[k] < keys[k - 1]))
            fail_msg("element %d is %d", k, keys[k]);
    free(keys);
}

static uint64_t word_at(const void *words, sley_index k, sley_type type)
{
    return type.size == 4 ? ((const uint32_t *)words)[k] : ((const uint64_t *)words)[k];
}

/* Too many for qsort. The values are positions, so pairs that are in order and name their keys are a stable sort. */
static void check_many_pairs(const void *given, sley_index count, sley_type type, sley_type value_type,
                             sley_order order)
{
    void *const sorted = allocate(8 * count), *const other = allocate(8 * count);
    sley_array keys = sley_create_as(type, sley_dims(count)), values = sley_create_as(value_type, sley_dims(count));
    assert_ok(sley_upload(keys, given, count));
    assert_ok(sley_iota(values, 0, 1));
    assert_ok(sley_sort_pairs(keys, values, order));
    assert_ok(sley_download(sorted, count, keys));
    assert_ok(sley_download(other, count, values));
    entry last = {0};
    for (sley_index k = 0; k < count; k++) {
        const uint64_t bits = word_at(sorted, k, type), from = word_at(other, k, value_type);
        const entry here = {(order == SLEY_DESCENDING ? -1 : 1) * number_of(type, bits), (int32_t)from};
        if (from >= (uint64_t)count || bits != word_at(given, (sley_index)from, type) ||
            (k > 0 && compare(&last, &here) > 0))
            fail_msg("pair %ld of %ld is wrong", k, count);
        last = here;
    }
    if (on("cuda")) { /* where keys alone have tiles of their own */
        assert_ok(sley_upload(keys, given, count));
        assert_ok(order == SLEY_DESCENDING ? sley_sort_descending(keys) : sley_sort(keys));
        assert_ok(sley_download(other, count, keys));
        assert_int_equal(memcmp(other, sorted, (size_t)(count * type.size)), 0);
    }
    destroy_all(keys, values);
    free(sorted);
    free(other);
}

TEST(each_shape_of_tile_sorts)
{
    if (!on("cuda"))
        skip_because("it is for CUDA's table of tiles");
    const sley_type narrow = sley_type_of(uint32_t), wide = sley_type_of(uint64_t);
    for (sley_index count = (1 << 20) + 77; count < 1 << 26; count *= 6) {
        void *const keys = allocate(8 * count);
        random_bytes(keys, (size_t)(8 * count));
        check_many_pairs(keys, count, narrow, narrow, SLEY_ASCENDING);
        check_many_pairs(keys, count, wide, narrow, SLEY_ASCENDING);
        check_many_pairs(keys, count, wide, wide, SLEY_ASCENDING);
        free(keys);
    }
}

/* One key in sixteen is of the given kind, and the others are reals near 1 or -1, or integers with the same bits. */
static void check_uneven_keys(sley_type type, spread rest, sley_order order)
{
    enum { COUNT = (1 << 23) + 5 };
    const uint64_t high_bits = type.size == 4 ? 0x7e000000 : 0x7ff8ffff00000000,
                   near_one = high_bits & (high_bits >> 1);
    char *const keys = allocate((sley_index)COUNT * type.size);
    for (sley_index k = 0; k < COUNT; k++) {
        const uint64_t bits =
            k % 16 ? (random_key(type, RANDOM, k) & ~high_bits) | near_one : random_key(type, rest, k);
        memcpy(keys + k * type.size, &bits, type.size);
    }
    check_many_pairs(keys, COUNT, type, sley_type_of(uint32_t), order);
    free(keys);
}

TEST(millions_of_keys_with_few_highest_bytes_sort)
{
    if (on("opencl"))
        skip_because("it is for the CPU's first split, and OpenCL may be slow");
    check_uneven_keys(sley_type_of(float), FEW_VALUES, SLEY_DESCENDING);
    if (on("check"))
        return;
    check_uneven_keys(sley_type_of(double), RANDOM, SLEY_ASCENDING);
    check_uneven_keys(sley_type_of(int32_t), CONSTANT, SLEY_ASCENDING);
}

RUN_TESTS(CASE(tens_of_millions_of_bytes_sort), CASE(each_shape_of_tile_sorts),
          CASE(millions_of_keys_with_few_highest_bytes_sort))
