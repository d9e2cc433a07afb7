/* The sorts, against qsort with ties broken by position. */
#include "sort_reference.h"

/* clang-format off */
SLEY_CODE(
    SLEY_RECORD(parcel, 32, field(int16_t, zone), field(double, weight), field(int32_t, id))
)
/* clang-format on */

static const sley_type half = {2, 2, SLEY_FLOAT16, 1, 0};

/* `values` may be NULL. */
static void check_views(sley_array keys, const sley_array *values, spread kind, sley_order order)
{
    const sley_index count = sley_count(keys);
    char *const given = random_keys(keys.type, count, kind);
    int32_t *const expected = expected_order(keys.type, given, count, order);
    assert_ok(sley_upload(keys, (const void *)given, count));
    if (values) {
        char *const payload = allocate(count * values->type.size + 1);
        random_bytes(payload, (size_t)count * values->type.size);
        assert_ok(sley_upload(*values, (const void *)payload, count));
        assert_ok(sley_sort_pairs(keys, *values, order));
        assert_moved_in_order(*values, payload, expected);
        free(payload);
    } else {
        assert_ok((order == SLEY_ASCENDING ? sley_sort : sley_sort_descending)(keys));
    }
    assert_moved_in_order(keys, given, expected);
    free(given);
    free(expected);
}

static void check_sort(sley_type type, const sley_type *value_type, sley_index count, spread kind, sley_order order)
{
    sley_array keys = sley_create_as(type, sley_dims(count)),
               values = sley_create_as(value_type ? *value_type : type, keys.extent);
    check_views(keys, value_type ? &values : NULL, kind, order);
    destroy_all(keys, values);
}

/* Each form of a kernel takes a second to compile for these. */
static bool is_slow_to_compile(void)
{
    return on("opencl") || on("check");
}

TEST(every_type_sorts_both_ways)
{
    const sley_type types[] = {sley_type_of(int8_t),   half,
                               sley_type_of(float),    sley_type_of(int64_t),
                               sley_type_of(uint32_t), sley_type_of(uint8_t),
                               sley_type_of(bool),     sley_type_of(int16_t),
                               sley_type_of(uint16_t), sley_type_of(int32_t),
                               sley_type_of(uint64_t), sley_type_of(double)};
    for (int type = 0; type < (is_slow_to_compile() ? 6 : LENGTH(types)); type++) {
        for (spread kind = RANDOM; kind < SPREADS; kind++) {
            check_sort(types[type], NULL, is_slow_to_compile() ? 5003 : 40009, kind,
                       (sley_order)((type + (int)kind) % 2));
            check_sort(types[type], NULL, 700, kind, (sley_order)((type + (int)kind + 1) % 2));
        }
    }
}

TEST(every_size_sorts)
{
    static const sley_index edges[] = {2, 47, 48, 49, 832, 833, 1024, 1025, 4096, 4097, 6144, 32768, 32769};
    for (int k = 0; k < LENGTH(awkward_sizes) + LENGTH(edges); k++) {
        const sley_index count = k < LENGTH(edges) ? edges[k] : awkward_sizes[k - LENGTH(edges)];
        check_sort(sley_type_of(uint32_t), NULL, count, RANDOM, SLEY_ASCENDING);
        check_sort(sley_type_of(float), &sley_type_of(int32_t), count, FEW_VALUES, SLEY_DESCENDING);
    }
}

TEST(long_arrays_sort)
{
    const sley_index count = is_slow_to_compile() ? 150001 : 1200007;
    check_sort(sley_type_of(float), &sley_type_of(int32_t), count, RANDOM, SLEY_ASCENDING);
    check_sort(sley_type_of(int64_t), NULL, count, SKEWED, SLEY_DESCENDING);
    if (is_slow_to_compile())
        return;
    check_sort(sley_type_of(uint32_t), NULL, count, ONE_BYTE, SLEY_ASCENDING);
    check_sort(sley_type_of(double), &sley_type_of(double), count, RANDOM, SLEY_DESCENDING);
    check_sort(sley_type_of(int16_t), &sley_type_of(uint8_t), count, SKEWED, SLEY_ASCENDING);
}

/* They are sorted in several portions on CUDA, and with streaming stores on the CPU. */
TEST(tens_of_millions_of_bytes_sort)
{
    if (is_slow_to_compile())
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

/* Too many for qsort. The values are positions, so pairs that ascend and name their keys are a stable sort. */
static void check_many_pairs(sley_type key_type, sley_type value_type, sley_index count)
{
    void *const given = allocate(8 * count), *const sorted = allocate(8 * count), *const other = allocate(8 * count);
    sley_array keys = sley_create_as(key_type, sley_dims(count)), values = sley_create_as(value_type, sley_dims(count));
    random_bytes(given, (size_t)(count * key_type.size));
    assert_ok(sley_upload(keys, given, count));
    assert_ok(sley_iota(values, 0, 1));
    assert_ok(sley_sort_pairs(keys, values, SLEY_ASCENDING));
    assert_ok(sley_download(sorted, count, keys));
    assert_ok(sley_download(other, count, values));
    for (sley_index k = 0; k < count; k++) {
        const uint64_t key = word_at(sorted, k, key_type), last = word_at(sorted, k - (k > 0), key_type);
        const uint64_t from = word_at(other, k, value_type);
        if (from >= (uint64_t)count || key != word_at(given, (sley_index)from, key_type) || key < last ||
            (k > 0 && key == last && from <= word_at(other, k - 1, value_type)))
            fail_msg("pair %ld of %ld is wrong", k, count);
    }
    assert_ok(sley_upload(keys, given, count));
    assert_ok(sley_sort(keys));
    assert_ok(sley_download(other, count, keys));
    assert_int_equal(memcmp(other, sorted, (size_t)(count * key_type.size)), 0);
    destroy_all(keys, values);
    free(given);
    free(sorted);
    free(other);
}

TEST(each_shape_of_tile_sorts)
{
    if (!on("cuda"))
        skip_because("it is for CUDA's table of tiles");
    const sley_type narrow = sley_type_of(uint32_t), wide = sley_type_of(uint64_t);
    for (sley_index count = (1 << 20) + 77; count < 1 << 26; count *= 6) {
        check_many_pairs(narrow, narrow, count);
        check_many_pairs(wide, narrow, count);
        check_many_pairs(wide, wide, count);
    }
}

/* One key in sixteen is of the given kind, and the others are reals near 1 or -1, or integers with the same bits. */
static void check_uneven_keys(sley_type type, spread rest, sley_order order)
{
    enum { COUNT = (1 << 23) + 5 };
    const uint64_t high_bits = type.size == 4 ? 0x7e000000 : 0x7ff8ffff00000000,
                   near_one = high_bits & (high_bits >> 1);
    char *const given = allocate((sley_index)COUNT * type.size), *const got = allocate((sley_index)COUNT * type.size);
    int32_t *const positions = allocate(4L * COUNT);
    sley_array keys = sley_create_as(type, sley_dims(COUNT)), values = sley_create(int32_t, COUNT);
    for (sley_index k = 0; k < COUNT; k++) {
        const uint64_t bits =
            k % 16 ? (random_key(type, RANDOM, k) & ~high_bits) | near_one : random_key(type, rest, k);
        memcpy(given + k * type.size, &bits, type.size);
    }
    assert_ok(sley_upload(keys, (const void *)given, COUNT));
    assert_ok(sley_iota(values, 0, 1));
    assert_ok(sley_sort_pairs(keys, values, order));
    assert_ok(sley_download((void *)got, COUNT, keys));
    assert_ok(sley_download(positions, COUNT, values));
    entry last = {0};
    for (sley_index k = 0; k < COUNT; k++) {
        uint64_t bits = 0;
        memcpy(&bits, got + k * type.size, type.size);
        const entry here = {(order == SLEY_DESCENDING ? -1 : 1) * number_of(type, bits), positions[k]};
        if ((uint32_t)here.position >= COUNT ||
            memcmp(&bits, given + (size_t)here.position * type.size, type.size) != 0 ||
            (k > 0 && compare(&last, &here) > 0))
            fail_msg("pair %ld is wrong", k);
        last = here;
    }
    destroy_all(keys, values);
    free(given);
    free(got);
    free(positions);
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

TEST(values_of_any_size_go_with_their_keys)
{
    const sley_type types[] = {{24, 8, SLEY_STRUCT, 1, 0}, {3, 1, SLEY_STRUCT, 1, 0}, sley_type_of(double),
                               sley_type_of(uint8_t),      sley_type_of(int16_t),     sley_type_of(sley_float4)};
    for (int k = 0; k < (is_slow_to_compile() ? 3 : LENGTH(types)); k++) {
        check_sort(sley_type_of(float), &types[k], 9001, FEW_VALUES, (sley_order)(k % 2));
        check_sort(sley_type_of(float), &types[k], 30, SKEWED, (sley_order)(k % 2));
    }
}

TEST(views_sort_in_row_major_order_and_leave_the_rest)
{
    for (int turn = 0; turn < (is_slow_to_compile() ? 2 : 12); turn++) {
        sley_array keys = sley_zeros(float, 120, 200), values = sley_create(int32_t, 200, 120);
        const sley_array some = random_view(values, sley_dims(50, 60)), chosen = random_view(keys, sley_dims(60, 50));
        check_views(chosen, turn % 2 ? &some : NULL, RANDOM, SLEY_ASCENDING);
        assert_ok(sley_fill(chosen, 0));
        static float rest[120 * 200], zeros[120 * 200];
        assert_ok(sley_download(rest, LENGTH(rest), keys));
        assert_memory_equal(rest, zeros, sizeof rest);
        destroy_all(keys, values);
    }
    sley_array line = sley_create(uint32_t, 9000);
    check_views(sley_slice(line, 0, 3, 8001, 1), NULL, RANDOM, SLEY_ASCENDING);
    assert_ok(sley_destroy(&line));
}

TEST(records_sort_by_one_of_their_fields)
{
    enum { COUNT = 5003 };
    static parcel given[COUNT], got[COUNT];
    static int16_t zones[COUNT];
    for (int k = 0; k < COUNT; k++)
        given[k] = (parcel){zones[k] = (int16_t)(random_below(200) - 100), k / 4.0, k};
    int32_t *const expected = expected_order(sley_type_of(int16_t), (const char *)zones, COUNT, SLEY_ASCENDING);
    sley_array parcels = sley_create_records(parcel, COUNT);
    assert_ok(sley_upload(parcels, given, COUNT));
    assert_ok(sley_sort_pairs(sley_field_view(parcels, parcel, zone), parcels, SLEY_ASCENDING));
    assert_ok(sley_download(got, COUNT, parcels));
    for (int k = 0; k < COUNT; k++)
        assert_true(got[k].id == expected[k] && got[k].weight == expected[k] / 4.0 &&
                    got[k].zone == zones[expected[k]]);

    assert_ok(sley_sort(sley_field_view(parcels, parcel, id)));
    assert_ok(sley_download(got, COUNT, parcels));
    for (int k = 0; k < COUNT; k++)
        assert_true(got[k].id == k && got[k].zone == zones[expected[k]]);
    assert_ok(sley_destroy(&parcels));
    free(expected);
}

TEST(an_argsort_leaves_its_keys)
{
    enum { COUNT = 7001 };
    char *const given = random_keys(sley_type_of(float), COUNT, FEW_VALUES);
    int32_t *const expected = expected_order(sley_type_of(float), given, COUNT, SLEY_DESCENDING);
    static int64_t wide[COUNT];
    static float after[COUNT];
    sley_array keys = sley_create(float, COUNT), narrow = sley_create(int32_t, COUNT),
               positions = sley_wrap(wide, COUNT);
    assert_ok(sley_upload(keys, (const void *)given, COUNT));
    assert_ok(sley_argsort(narrow, keys, SLEY_DESCENDING));
    check_ints(narrow, expected, COUNT, __FILE__, __LINE__);
    assert_ok(sley_argsort(sley_slice(positions, 0, COUNT - 1, COUNT, -1), keys, SLEY_DESCENDING));
    assert_ok(sley_download(after, COUNT, keys));
    destroy_all(keys, narrow, positions);
    assert_memory_equal(after, given, sizeof after);
    for (int k = 0; k < COUNT; k++)
        assert_int_equal(wide[COUNT - 1 - k], expected[k]);
    free(given);
    free(expected);
}

TEST(nan_is_last_and_the_zeros_are_equal)
{
    float numbers[] = {3, NAN, 1, 2}, zeros[] = {0.0F, -0.0F, 0.0F};
    sley_array keys = sley_wrap(numbers, 4), ties = sley_wrap(zeros, 3), positions = sley_create(int32_t, 3);
    assert_ok(sley_sort(keys));
    assert_ok(sley_argsort(positions, ties, SLEY_ASCENDING));
    assert_ints(positions, 0, 1, 2);
    assert_ok(sley_argsort(sley_slice(positions, 0, 2, 1, 1), sley_slice(ties, 0, 1, 1, 1), SLEY_ASCENDING));
    assert_ints(positions, 0, 1, 0);
    destroy_all(keys, ties, positions);
    assert_true(numbers[0] == 1 && numbers[1] == 2 && numbers[2] == 3 && isnan(numbers[3]));
}

TEST(a_sort_can_be_replayed)
{
    enum { COUNT = 20011 };
    sley_array keys = sley_zeros(uint32_t, COUNT), other = sley_create(uint32_t, COUNT);
    sley_sequence sequence;
    assert_ok(sley_begin_sequence());
    assert_ok(sley_sort(keys));
    assert_ok(sley_end_sequence(&sequence));
    for (int turn = 0; turn < 3; turn++) {
        char *const given = random_keys(keys.type, COUNT, turn == 1 ? ONE_BYTE : RANDOM);
        int32_t *const expected = expected_order(keys.type, given, COUNT, SLEY_ASCENDING);
        assert_ok(sley_upload(keys, (const void *)given, COUNT));
        assert_ok(sley_replay(sequence));
        check_views(other, NULL, RANDOM, SLEY_DESCENDING);
        assert_moved_in_order(keys, given, expected);
        free(given);
        free(expected);
    }
    assert_ok(sley_destroy_sequence(&sequence));
    destroy_all(keys, other);
}

TEST(what_cannot_be_sorted_is_refused)
{
    sley_array keys = counting(sley_dims(4)), vectors = sley_zeros(sley_float2, 4), reals = sley_zeros(float, 4);
    assert_fails(SLEY_ERROR_TYPE, "but it must hold integers or real numbers", sley_sort(vectors));
    assert_fails(SLEY_ERROR_SIZE, "has 3 elements, but it must have 4",
                 sley_sort_pairs(keys, sley_slice(reals, 0, 0, 3, 1), SLEY_DESCENDING));
    assert_fails(SLEY_ERROR_TYPE, "must hold int32_t or int64_t", sley_argsort(reals, keys, SLEY_ASCENDING));
    assert_fails(SLEY_ERROR_ARGUMENT, "the order is 2",
                 sley_sort_pairs(keys, reals, (sley_order)(SLEY_DESCENDING + 1)));
    assert_fails(SLEY_ERROR_READ_ONLY, "sley_sort", sley_sort(sley_broadcast(keys, sley_dims(2, 4))));
    assert_ints(keys, 0, 1, 2, 3);
    destroy_all(keys, vectors, reals);
}

RUN_TESTS(CASE(every_type_sorts_both_ways), CASE(every_size_sorts), CASE(long_arrays_sort),
          CASE(tens_of_millions_of_bytes_sort), CASE(each_shape_of_tile_sorts),
          CASE(millions_of_keys_with_few_highest_bytes_sort), CASE(values_of_any_size_go_with_their_keys),
          CASE(views_sort_in_row_major_order_and_leave_the_rest), CASE(records_sort_by_one_of_their_fields),
          CASE(an_argsort_leaves_its_keys), CASE(nan_is_last_and_the_zeros_are_equal), CASE(a_sort_can_be_replayed),
          CASE(what_cannot_be_sorted_is_refused))
