/* The sorts, against qsort with ties broken by position. */
#include "sort_reference.h"

/* clang-format off */
SLEY_CODE(
    SLEY_RECORD(parcel, 32, field(int16_t, zone), field(double, weight), field(int32_t, id))
)
/* clang-format on */

static const sley_type half = {2, 2, SLEY_FLOAT16, .lanes = 1};

/* `values` may be NULL. */
static void check_views(sley_array keys, const sley_array *values, spread kind, sley_order order)
{
    const sley_index count = sley_count(keys);
    char *const given = fill_with_keys(keys, kind);
    int32_t *const expected = expected_order(keys.type, given, count, order);
    if (values) {
        char *const payload = fill_with_bytes(*values);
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

TEST(values_of_any_size_go_with_their_keys)
{
    const sley_type types[] = {{24, 8, SLEY_STRUCT, .lanes = 1},
                               {3, 1, SLEY_STRUCT, .lanes = 1},
                               sley_type_of(double),
                               sley_type_of(uint8_t),
                               sley_type_of(int16_t),
                               sley_type_of(sley_float4)};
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

/* The CPU's network takes these keys without their positions, unless two that are equal have different bits. */
TEST(zeros_keep_their_order_among_other_floats)
{
    enum { COUNT = 600 };
    for (int has_negative_zeros = 0; has_negative_zeros < 2; has_negative_zeros++) {
        const float few[] = {0.0F, INFINITY, -1e-45F, 1e-45F, -INFINITY, -2, has_negative_zeros ? -0.0F : 2};
        float given[COUNT], sorted[COUNT];
        for (int k = 0; k < COUNT; k++)
            sorted[k] = given[k] = few[random_below(LENGTH(few))];
        int32_t *const order = expected_order(sley_type_of(float), (const char *)given, COUNT, SLEY_ASCENDING);
        sley_array keys = sley_wrap(sorted, COUNT);
        assert_ok(sley_sort(keys));
        assert_moved_in_order(keys, (const char *)given, order);
        destroy_all(keys);
        free(order);
    }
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
          CASE(values_of_any_size_go_with_their_keys), CASE(views_sort_in_row_major_order_and_leave_the_rest),
          CASE(records_sort_by_one_of_their_fields), CASE(an_argsort_leaves_its_keys),
          CASE(nan_is_last_and_the_zeros_are_equal), CASE(zeros_keep_their_order_among_other_floats),
          CASE(a_sort_can_be_replayed), CASE(what_cannot_be_sorted_is_refused))
