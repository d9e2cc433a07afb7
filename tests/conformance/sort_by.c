/* Sorts by a comparison, against qsort of numbers that are in the same order. */
#include "sort_by_kernels.h"
#include "sort_reference.h"

static int32_t *order_of_ranks(const uint32_t *ranks, sley_index count)
{
    return expected_order(sley_type_of(uint32_t), (const char *)ranks, count, SLEY_ASCENDING);
}

typedef enum form { ALONE, WITH_VALUES, WITH_POSITIONS } form;

static void check_remainders(sley_array keys, sley_array second, form kind, uint32_t divisor)
{
    const sley_index count = sley_count(keys);
    char *const given = fill_with_keys(keys, RANDOM), *const payload = fill_with_bytes(second);
    uint32_t *const ranks = memcpy(allocate(4 * count + 1), given, (size_t)(4 * count));
    for (sley_index k = 0; k < count; k++)
        ranks[k] %= divisor;
    int32_t *const expected = order_of_ranks(ranks, count);
    if (kind == WITH_POSITIONS) {
        assert_ok(sley_argsort_by(second, keys, by_remainder(divisor)));
        assert_positions(second, expected, 1, count);
    } else {
        assert_ok(kind == ALONE ? sley_sort_by(keys, by_remainder(divisor))
                                : sley_sort_pairs_by(keys, second, by_remainder(divisor)));
        assert_moved_in_order(keys, given, expected);
    }
    if (kind == WITH_VALUES)
        assert_moved_in_order(second, payload, expected);
    free(given);
    free(payload);
    free(ranks);
    free(expected);
}

TEST(any_number_of_keys_sort_stably)
{
    const sley_index counts[] = {0, 1, 2, 3, 17, 18, 513, 1088, 1089, 4352, 4353, 8704, 13057, 70001, 1200007};
    for (int k = 0; k < LENGTH(counts) - is_slow_to_compile(); k++) {
        sley_array keys = sley_create(uint32_t, counts[k]), second = sley_create(int32_t, counts[k]);
        for (form kind = is_slow_to_compile() && counts[k] > 1000 ? WITH_VALUES : ALONE; kind <= WITH_POSITIONS; kind++)
            check_remainders(keys, second, kind, (k + (int)kind) % 2 ? 7 : 100003);
        destroy_all(keys, second);
    }
}

TEST(values_of_any_size_and_any_views_sort)
{
    if (on_pocl() && is_slow_to_compile())
        skip_because("its copies take seconds to compile: set SLEY_TEST_EVERY_FORM");
    const sley_type types[] = {sley_type_of(uint8_t), sley_type_of(int64_t), sley_type_of(title)};
    for (int k = 0; k < LENGTH(types); k++) {
        sley_array keys = sley_create(uint32_t, 200, 200), values = sley_create_as(types[k], keys.extent);
        check_remainders(random_view(keys, sley_dims(90, 70)), random_view(values, sley_dims(70, 90)), WITH_VALUES, 99);
        destroy_all(keys, values);
    }
}

TEST(records_sort_by_two_fields)
{
    if (on_pocl() && is_slow_to_compile())
        skip_because("its kernels take seconds to compile: set SLEY_TEST_EVERY_FORM");
    enum { COUNT = 5003 };
    runner *const runners = allocate(COUNT * sizeof *runners);
    uint32_t *const ranks = allocate(COUNT * sizeof *ranks);
    for (int k = 0; k < COUNT; k++) {
        const int heat = (int)random_below(20), time = (int)random_below(50);
        runners[k] = (runner){(int16_t)(heat - 10), (int16_t)(k % 8), (float)time / 4, k};
        ranks[k] = (uint32_t)(50 * heat + time);
    }
    int32_t *const expected = order_of_ranks(ranks, COUNT);
    const sley_array arrays[] = {sley_create_records(runner, COUNT), sley_create(runner, COUNT)};
    for (int k = 0; k < LENGTH(arrays); k++) {
        assert_ok(sley_upload(arrays[k], runners, COUNT));
        assert_ok(sley_sort_by(arrays[k], by_result()));
        assert_moved_in_order(arrays[k], (const char *)runners, expected);
        destroy_all(arrays[k]);
    }
    free(runners);
    free(ranks);
    free(expected);
}

TEST(the_largest_keys_sort)
{
    if (is_slow_to_compile())
        skip_because("its kernels take seconds to compile: set SLEY_TEST_EVERY_FORM");
    enum { COUNT = 1001 };
    title *const titles = memset(allocate(COUNT * sizeof *titles), 0, COUNT * sizeof *titles);
    uint32_t ranks[COUNT];
    for (int k = 0; k < COUNT; k++) {
        ranks[k] = (uint32_t)random_below(300);
        titles[k].is_read = k % 2;
        titles[k].letters[5] = (unsigned char)(ranks[k] / 10);
        titles[k].letters[126] = (unsigned char)(ranks[k] % 10);
    }
    int32_t *const expected = order_of_ranks(ranks, COUNT);
    sley_array keys = sley_create(title, COUNT);
    assert_ok(sley_upload(keys, titles, COUNT));
    assert_ok(sley_sort_by(keys, by_title()));
    assert_moved_in_order(keys, (const char *)titles, expected);
    assert_ok(sley_destroy(&keys));
    free(titles);
    free(expected);
}

/* With few NaNs, tiles may well be sorted and their merges go wrong. */
static void check_with_nans(sley_index count, sley_index one_in)
{
    float *const given = allocate(4 * count);
    for (sley_index k = 0; k < count; k++)
        given[k] = k % one_in == one_in / 2 ? NAN : (float)random_below(100000);
    sley_array keys = sley_create(float, count), values = counting(sley_dims(count));
    assert_ok(sley_upload(keys, given, count));
    sley_status status = sley_sort_pairs_by(keys, values, by_value());
    status = status == SLEY_OK ? sley_wait() : status;
    if (status != SLEY_OK || on("check")) {
        assert_int_equal(status, SLEY_ERROR_CHECK);
        assert_contains(sley_error(), "the comparison is no strict weak order");
    }
    int32_t *const origins = allocate(4 * count);
    bool *const is_seen = memset(allocate(count), 0, (size_t)count);
    assert_ok(sley_download(origins, count, values));
    for (sley_index k = 0; k < count; k++) {
        assert_in_range(origins[k], 0, count - 1);
        assert_false(is_seen[origins[k]]);
        is_seen[origins[k]] = true;
    }
    assert_moved_in_order(keys, (const char *)given, origins);
    destroy_all(keys, values);
    free(given);
    free(origins);
    free(is_seen);
}

TEST(a_comparison_that_is_no_order_loses_nothing)
{
    check_with_nans(700, 5);
    check_with_nans(50021, 3);
    check_with_nans(50021, 9000);
}

TEST(a_replay_keeps_the_argument)
{
    sley_array keys = sley_create(uint32_t, 5), positions = sley_create(int, 5);
    sley_sequence sequence;
    assert_ok(sley_begin_sequence());
    assert_ok(sley_argsort_by(positions, keys, by_remainder(10)));
    assert_ok(sley_end_sequence(&sequence));
    assert_ok(sley_upload(keys, ((const uint32_t[]){19, 21, 5, 11, 40}), 5));
    assert_ok(sley_replay(sequence));
    assert_ints(positions, 4, 1, 3, 2, 0);
    assert_ok(sley_destroy_sequence(&sequence));
    destroy_all(keys, positions);
}

TEST(mismatches_are_named)
{
    sley_array keys = sley_zeros(float, 6), values = sley_zeros(int, 5);
    assert_fails(SLEY_ERROR_TYPE, "comparison by_remainder is for uint32_t", sley_sort_by(keys, by_remainder(2)));
    assert_fails(SLEY_ERROR_ARGUMENT, "must come from the function of a SLEY_COMPARISON",
                 sley_sort_by(keys, (sley_comparison){0}));
    assert_fails(SLEY_ERROR_SIZE, "has 5 elements, but it must have 6", sley_sort_pairs_by(keys, values, by_value()));
    assert_fails(SLEY_ERROR_TYPE, "must hold int32_t or int64_t", sley_argsort_by(keys, keys, by_value()));
    destroy_all(keys, values);
}

RUN_TESTS(CASE(any_number_of_keys_sort_stably), CASE(values_of_any_size_and_any_views_sort),
          CASE(records_sort_by_two_fields), CASE(the_largest_keys_sort),
          CASE(a_comparison_that_is_no_order_loses_nothing), CASE(a_replay_keeps_the_argument),
          CASE(mismatches_are_named))
