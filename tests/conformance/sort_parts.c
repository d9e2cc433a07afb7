/* Sorts along an axis and by segments, against qsort of each part. */
#include "sort_reference.h"

/* clang-format off */
SLEY_CODE(
    SLEY_RECORD(parcel, 32, field(int32_t, id), field(float, weight), field(double, price))
)
/* clang-format on */

/* `values` may be NULL. */
static void check_axis(sley_array keys, const sley_array *values, int axis, spread kind, sley_order order)
{
    char *const given = fill_with_keys(keys, kind), *const payload = values ? fill_with_bytes(*values) : NULL;
    int32_t *const expected = expected_order_along(keys.type, given, keys.extent, axis, order);
    assert_ok(values ? sley_sort_pairs_axis(keys, *values, axis, order) : sley_sort_axis(keys, axis, order));
    assert_moved_in_order(keys, given, expected);
    if (values)
        assert_moved_in_order(*values, payload, expected);
    free(given);
    free(payload);
    free(expected);
}

static void check_rows(sley_type type, const sley_type *value_type, sley_extent extent, spread kind, sley_order order)
{
    sley_array keys = sley_create_as(type, extent), values = sley_create_as(value_type ? *value_type : type, extent);
    check_axis(keys, value_type ? &values : NULL, 1, kind, order);
    destroy_all(keys, values);
}

/* Each side of a thread's keys, a warp's, a tile on any device, and the CPU's ways. */
static const sley_index lengths[] = {0,    1,    2,    3,    8,    9,    16,   17,    18,   33,   48,
                                     49,   64,   65,   257,  544,  545,  577,  1024,  1088, 1089, 2176,
                                     2177, 2305, 4096, 4352, 4353, 8192, 8705, 13057, 40009};

TEST(rows_of_any_length_sort)
{
    const sley_type word = sley_type_of(uint32_t);
    for (int k = 0; k < LENGTH(lengths); k++) {
        const sley_extent extent = sley_dims(3 + 20000 / (lengths[k] + 7), lengths[k]);
        check_rows(sley_type_of(float), &word, extent, (spread)(k % SPREADS), (sley_order)(k % 2));
        if (!is_slow_to_compile())
            check_rows(sley_type_of(float), NULL, extent, k % 2 ? RANDOM : FEW_VALUES, (sley_order)(k / 2 % 2));
    }
    check_rows(sley_type_of(float), NULL, sley_dims(0, 5), RANDOM, SLEY_ASCENDING);
}

TEST(rows_of_every_type_sort)
{
    for (sley_scalar scalar = SLEY_BOOL; scalar <= SLEY_FLOAT64; scalar++) {
        if (is_slow_to_compile() && scalar != SLEY_INT8)
            continue;
        const sley_type values = key_type(SLEY_FLOAT64 + SLEY_BOOL - scalar);
        for (spread kind = RANDOM; kind < SPREADS; kind++) {
            const sley_order order = (sley_order)(((int)scalar + (int)kind) % 2);
            check_rows(key_type(scalar), &values, sley_dims(37, 130), kind, order);
            if (!is_slow_to_compile()) {
                check_rows(key_type(scalar), &values, sley_dims(2, 9001), kind, (sley_order)!order);
                check_rows(key_type(scalar), NULL, sley_dims(3, 1500), kind, order);
            }
        }
    }
}

TEST(rows_of_millions_sort)
{
    if (!on("cuda"))
        skip_because("it is for CUDA, which gives such rows a radix sort");
    const sley_type word = sley_type_of(uint32_t);
    check_rows(sley_type_of(float), &word, sley_dims(2, (1 << 24) + 3), RANDOM, SLEY_DESCENDING);
    check_rows(sley_type_of(float), &word, sley_dims(37, (1 << 16) + 5), FEW_VALUES, SLEY_DESCENDING);
    check_rows(sley_type_of(double), NULL, sley_dims(3, 300007), RANDOM, SLEY_ASCENDING);
    check_rows(sley_type_of(int8_t), &word, sley_dims(5, 1 << 16), RANDOM, SLEY_ASCENDING);
}

TEST(any_axis_of_any_view_sorts)
{
    const sley_extent extent = sley_dims(5, 37, 6), room = sley_dims(74, 74, 74);
    sley_array all_keys = sley_create_as(sley_type_of(float), room), all_values = sley_create(int32_t, 74, 74, 74);
    for (int round = 0; round < (is_slow_to_compile() ? 1 : 30); round++) {
        const int axis = round % 3;
        const sley_array keys = random_view(all_keys, extent), values = random_view(all_values, extent);
        check_axis(keys, &values, axis, FEW_VALUES, SLEY_DESCENDING);

        char *const given = fill_with_keys(keys, FEW_VALUES);
        int32_t *const expected = expected_order_along(keys.type, given, extent, axis, SLEY_ASCENDING);
        assert_ok(sley_argsort_axis(values, keys, axis, SLEY_ASCENDING));
        assert_positions(values, expected, count_after(extent, axis), extent.size[axis]);
        for (int32_t k = 0; k < sley_count(keys); k++)
            expected[k] = k;
        assert_moved_in_order(keys, given, expected);
        free(given);
        free(expected);
    }
    destroy_all(all_keys, all_values);
}

TEST(an_axis_of_one_and_a_single_line_have_positions)
{
    sley_array keys = sley_wrap(((float[]){3, 1, 2}), 3, 1), positions = sley_create(int32_t, 3, 1);
    assert_ok(sley_argsort_axis(positions, keys, 1, SLEY_ASCENDING));
    assert_ints(positions, 0, 0, 0);
    assert_ok(sley_argsort_axis(positions, keys, 0, SLEY_ASCENDING));
    assert_ints(positions, 1, 2, 0);
    destroy_all(keys, positions);
}

TEST(records_follow_a_field_along_an_axis_and_by_segments)
{
    if (on_pocl() && is_slow_to_compile())
        skip_because("its copies take seconds to compile: set SLEY_TEST_EVERY_FORM");
    parcel parcels[6];
    for (int k = 0; k < 6; k++)
        parcels[k] = (parcel){k, (const float[]){5, 1, 3, 2, 4, 0}[k], 0};
    sley_array all = sley_create_records(parcel, 2, 3), offsets = sley_wrap(((int[]){0, 4, 6}), 3);
    const sley_array weights = sley_field_view(all, parcel, weight), ids = sley_field_view(all, parcel, id);
    assert_ok(sley_upload(all, parcels, 6));
    assert_ok(sley_sort_pairs_axis(weights, all, 0, SLEY_ASCENDING));
    assert_ints(ids, 3, 1, 5, 0, 4, 2);
    assert_ok(sley_sort_pairs_segments(weights, all, offsets, SLEY_DESCENDING));
    assert_ints(ids, 0, 3, 1, 5, 4, 2);
    destroy_all(all, offsets);
}

/* Lengths are spread evenly over the powers of two up to `longest`, and some keys lie outside all segments. */
static void check_segments(sley_array keys, const sley_array *values, sley_index longest, spread kind, sley_order order)
{
    const sley_index count = sley_count(keys), size = keys.type.size;
    char *const given = fill_with_keys(keys, kind), *const payload = values ? fill_with_bytes(*values) : NULL;
    int32_t *const expected = allocate(4 * count);
    int64_t *const ends = allocate(8 * (count + 1));
    for (int32_t k = 0; k < count; k++)
        expected[k] = k;
    sley_index segments = 0;
    for (ends[0] = 3; segments < count && ends[segments] < count - 2; segments++) {
        const sley_index begin = ends[segments], room = count - 2 - begin;
        const sley_index wanted = random_below(1 + (longest >> random_below(1 + (sley_index)log2((double)longest))));
        const sley_index length = wanted < room ? wanted : room;
        int32_t *const positions = expected_order(keys.type, given + begin * size, length, order);
        for (sley_index k = 0; k < length; k++)
            expected[begin + k] = (int32_t)(begin + positions[k]);
        ends[segments + 1] = begin + length;
        free(positions);
    }
    sley_array offsets = sley_wrap(ends, segments + 1);
    assert_ok(values ? sley_sort_pairs_segments(keys, *values, offsets, order)
                     : sley_sort_segments(keys, offsets, order));
    assert_moved_in_order(keys, given, expected);
    if (values)
        assert_moved_in_order(*values, payload, expected);
    assert_ok(sley_destroy(&offsets));
    free(given);
    free(payload);
    free(expected);
    free(ends);
}

TEST(segments_of_any_lengths_sort)
{
    const sley_index count = is_slow_to_compile() ? 60013 : 400009;
    sley_array keys = sley_create(float, count), values = sley_create(int32_t, count);
    for (sley_index longest = 4, k = 0; longest < 8 * count; longest *= 8, k++)
        check_segments(keys, &values, longest, (spread)(k % 2), (sley_order)(k / 2 % 2));
    const sley_array some_values = sley_slice(values, 0, 1, 900, 1);
    check_segments(sley_slice(keys, 0, 2000, 900, -2), &some_values, 64, RANDOM, SLEY_ASCENDING);
    destroy_all(keys, values);
}

TEST(segments_of_every_type_sort)
{
    if (on_pocl() && is_slow_to_compile())
        skip_because("each type has four kernels to compile: set SLEY_TEST_EVERY_FORM");
    for (sley_scalar scalar = SLEY_BOOL; scalar <= SLEY_FLOAT64; scalar++) {
        sley_array keys = sley_create_as(key_type(scalar), sley_dims(30011));
        check_segments(keys, NULL, 20000, RANDOM, (sley_order)(scalar % 2));
        check_segments(keys, NULL, 300, FEW_VALUES, (sley_order)(1 - scalar % 2));
        assert_ok(sley_destroy(&keys));
    }
}

/* More blocks than CUDA launches, so that each takes several turns. */
TEST(tens_of_millions_of_keys_sort_by_segments)
{
    if (!on("cuda"))
        skip_because("it is for CUDA's grids");
    enum { COUNT = 20000003 };
    sley_array keys = sley_create(uint64_t, COUNT);
    check_segments(keys, NULL, 1 << 15, RANDOM, SLEY_ASCENDING);
    assert_ok(sley_destroy(&keys));
}

static sley_status once_done(sley_status status)
{
    return status == SLEY_OK ? sley_wait() : status;
}

TEST(wrong_offsets_fail_and_move_nothing)
{
    enum { COUNT = 9000, SEGMENTS = 41 };
    sley_array keys = sley_create(float, COUNT), values = counting(sley_dims(COUNT));
    sley_array offsets = sley_create(int32_t, SEGMENTS + 1);
    char *const given = fill_with_keys(keys, RANDOM);
    int32_t ends[SEGMENTS + 1], *const unmoved = allocate(sizeof(int32_t) * COUNT);
    for (int k = 0; k <= SEGMENTS; k++)
        ends[k] = k % 2 * COUNT;
    assert_ok(sley_upload(offsets, ends, SEGMENTS + 1));
    assert_fails(SLEY_ERROR_CHECK, "which ends at 0, runs backwards",
                 once_done(sley_sort_pairs_segments(keys, values, offsets, SLEY_ASCENDING)));
    assert_fails(
        SLEY_ERROR_CHECK, "segment 0, which ends at 9000, runs backwards or leaves a source of 8999",
        once_done(sley_sort_pairs_segments(sley_slice(keys, 0, 0, COUNT - 1, 1), sley_slice(values, 0, 0, COUNT - 1, 1),
                                           sley_slice(offsets, 0, 0, 2, 1), SLEY_ASCENDING)));
    assert_fails(
        SLEY_ERROR_CHECK, "leaves a source of 0",
        once_done(sley_sort_segments(sley_slice(keys, 0, 0, 0, 1), sley_slice(offsets, 0, 0, 2, 1), SLEY_ASCENDING)));
    for (int32_t k = 0; k < COUNT; k++)
        unmoved[k] = k;
    assert_moved_in_order(keys, given, unmoved);
    assert_positions(values, unmoved, 1, COUNT);
    destroy_all(keys, values, offsets);
    free(given);
    free(unmoved);
}

TEST(a_replay_reads_the_offsets_anew)
{
    const float given[] = {6, 5, 4, 3, 2, 1};
    sley_array keys = sley_create(float, 2, 3), values = counting(sley_dims(2, 3)), offsets = sley_zeros(int, 3);
    sley_array positions = sley_create(int, 2, 3);
    sley_sequence sequence;
    assert_ok(sley_begin_sequence());
    assert_ok(sley_sort_pairs_segments(keys, values, offsets, SLEY_ASCENDING));
    assert_ok(sley_argsort_axis(positions, keys, 1, SLEY_DESCENDING));
    assert_ok(sley_end_sequence(&sequence));
    assert_ok(sley_upload(keys, given, 6));
    assert_ok(sley_upload(offsets, ((const int[]){0, 2, 6}), 3));
    assert_ok(sley_replay(sequence));
    assert_ints(values, 1, 0, 5, 4, 3, 2);
    assert_ints(positions, 1, 0, 2, 2, 1, 0);
    assert_ok(sley_upload(offsets, ((const int[]){1, 1, 4}), 3));
    assert_ok(sley_replay(sequence));
    assert_ints(values, 1, 5, 4, 0, 3, 2);
    assert_ok(sley_destroy_sequence(&sequence));
    destroy_all(keys, values, offsets, positions);
}

TEST(mismatches_are_named)
{
    sley_array keys = sley_zeros(float, 2, 3), other = sley_zeros(int, 3, 2), none = sley_create(int, 0);
    assert_fails(SLEY_ERROR_RANK, "has rank 2, so no axis 2", sley_sort_axis(keys, 2, SLEY_ASCENDING));
    assert_fails(SLEY_ERROR_RANK, "has rank 2, so no axis -1", sley_argsort_axis(other, keys, -1, SLEY_ASCENDING));
    assert_fails(SLEY_ERROR_ARGUMENT, "the order is 2", sley_sort_axis(keys, 0, (sley_order)2));
    assert_fails(SLEY_ERROR_SIZE, "has extent (3, 2), but it must have (2, 3)",
                 sley_sort_pairs_axis(keys, other, 0, SLEY_ASCENDING));
    assert_fails(SLEY_ERROR_TYPE, "must hold int32_t or int64_t", sley_argsort_axis(keys, keys, 0, SLEY_ASCENDING));
    assert_fails(SLEY_ERROR_TYPE, "must hold int32_t or int64_t", sley_sort_segments(other, keys, SLEY_ASCENDING));
    assert_fails(SLEY_ERROR_SIZE, "has 0 elements, but it must have at least 1",
                 sley_sort_segments(keys, none, SLEY_ASCENDING));
    assert_fails(SLEY_ERROR_SIZE, "has 0 elements, but it must have 6",
                 sley_sort_pairs_segments(keys, none, other, SLEY_ASCENDING));
    destroy_all(keys, other, none);
}

RUN_TESTS(CASE(rows_of_any_length_sort), CASE(rows_of_every_type_sort), CASE(rows_of_millions_sort),
          CASE(any_axis_of_any_view_sorts), CASE(an_axis_of_one_and_a_single_line_have_positions),
          CASE(records_follow_a_field_along_an_axis_and_by_segments), CASE(segments_of_any_lengths_sort),
          CASE(segments_of_every_type_sort), CASE(tens_of_millions_of_keys_sort_by_segments),
          CASE(wrong_offsets_fail_and_move_nothing), CASE(a_replay_reads_the_offsets_anew), CASE(mismatches_are_named))
