/* The first k keys, against the start of qsort's order. */
#include "sort_reference.h"

static void check_whole(sley_array source, sley_index k, spread kind, sley_order order)
{
    sley_array top = sley_create_as(source.type, sley_dims(k));
    sley_array positions = k % 2 && source.type.size != 4 ? sley_create(int64_t, k) : sley_create(int32_t, k);
    char *const given = fill_with_keys(source, kind);
    int32_t *const expected = expected_order(source.type, given, sley_count(source), order);
    assert_ok(sley_top_k(top, positions, source, order));
    assert_positions(positions, expected, 1, sley_count(source));
    assert_moved_in_order(top, given, expected);
    destroy_all(top, positions);
    free(given);
    free(expected);
}

static void check_along(sley_array top, sley_array positions, sley_array source, int axis, spread kind)
{
    const sley_index length = source.extent.size[axis], k = top.extent.size[axis];
    const sley_index step = count_after(source.extent, axis);
    char *const given = fill_with_keys(source, kind);
    int32_t *const expected = expected_order_along(source.type, given, source.extent, axis, SLEY_DESCENDING);
    for (sley_index at = 0; at < sley_count(top); at++)
        expected[at] = expected[at / (k * step) * length * step + at % (k * step)];
    assert_ok(sley_top_k_axis(top, positions, source, axis, SLEY_DESCENDING));
    assert_positions(positions, expected, step, length);
    assert_moved_in_order(top, given, expected);
    free(given);
    free(expected);
}

TEST(any_k_of_any_number_of_keys)
{
    const sley_index cases[][2] = {{0, 0},     {1, 1},     {9, 0},        {9, 4},        {100, 100},   {1000, 2},
                                   {16384, 2}, {16385, 8}, {20011, 1250}, {20011, 1252}, {150001, 300}};
    for (int k = 0; k < LENGTH(cases); k++) {
        sley_array source = sley_create(float, cases[k][0]);
        for (spread kind = RANDOM; kind < (cases[k][0] > 100000 ? ONE_BYTE : SPREADS); kind++)
            check_whole(source, cases[k][1], kind, (sley_order)((k + (int)kind) % 2));
        assert_ok(sley_destroy(&source));
    }
}

TEST(keys_of_every_type)
{
    if (on_pocl() && is_slow_to_compile())
        skip_because("each type has four kernels to compile: set SLEY_TEST_EVERY_FORM");
    for (sley_scalar scalar = SLEY_BOOL; scalar <= SLEY_FLOAT64; scalar++) {
        sley_array source = sley_create_as(key_type(scalar), sley_dims(17011));
        for (spread kind = RANDOM; kind < SPREADS; kind++)
            check_whole(source, 33, kind, (sley_order)(((int)scalar + (int)kind) % 2));
        assert_ok(sley_destroy(&source));
    }
}

/* On CUDA a block then counts several tiles. */
TEST(millions_of_keys)
{
    if (!on("cuda"))
        skip_because("it is for CUDA's grids");
    sley_array source = sley_create(float, 9000011);
    check_whole(source, 5000, RANDOM, SLEY_DESCENDING);
    assert_ok(sley_destroy(&source));
}

TEST(long_and_short_lines_along_either_axis)
{
    const sley_index cases[][3] = {{3, 17003, 20}, {2, 70001, 6}, {300, 200, 4}, {40, 30, 30}};
    for (int k = 0; k < 2 * LENGTH(cases); k++) {
        const int axis = k % 2;
        sley_extent extent = sley_dims(cases[k / 2][0], cases[k / 2][0]);
        extent.size[axis] = cases[k / 2][1];
        sley_array source = sley_create_as(sley_type_of(float), extent);
        extent.size[axis] = cases[k / 2][2];
        sley_array top = sley_create_as(source.type, extent), positions = sley_create_as(sley_type_of(int), extent);
        check_along(top, positions, source, axis, axis ? RANDOM : FEW_VALUES);
        destroy_all(source, top, positions);
    }
}

TEST(any_views)
{
    if (on_pocl() && is_slow_to_compile())
        skip_because("its copies take seconds to compile: set SLEY_TEST_EVERY_FORM");
    sley_array source = sley_create(float, 80, 80, 80), top = sley_create(float, 12, 12, 12);
    sley_array positions = sley_create(int, 12, 12, 12);
    for (int round = 0; round < (on("check") ? 4 : 20); round++) {
        const sley_extent extent = sley_dims(3, round % 2 ? 2 : 5, 6);
        check_along(random_view(top, extent), random_view(positions, extent), random_view(source, sley_dims(3, 40, 6)),
                    1, FEW_VALUES);
        check_whole(random_view(source, sley_dims(30, 30, 30)), 10, RANDOM, SLEY_ASCENDING);
    }
    destroy_all(source, top, positions);
}

TEST(a_replay_may_write_over_its_source)
{
    sley_array source = sley_create(float, 6), positions = sley_create(int, 3);
    float got[6];
    sley_sequence sequence;
    assert_ok(sley_begin_sequence());
    assert_ok(sley_top_k(sley_slice(source, 0, 0, 3, 1), positions, source, SLEY_DESCENDING));
    assert_ok(sley_end_sequence(&sequence));
    assert_ok(sley_upload(source, ((const float[]){1, NAN, 7, 3, 7, 9}), 6));
    assert_ok(sley_replay(sequence));
    assert_ints(positions, 5, 2, 4);
    assert_ok(sley_download(got, 6, source));
    assert_memory_equal(got, ((const float[]){9, 7, 7, 3, 7, 9}), sizeof got);
    assert_ok(sley_destroy_sequence(&sequence));
    destroy_all(source, positions);
}

TEST(mismatches_are_named)
{
    sley_array source = sley_zeros(int, 2, 3), top = sley_zeros(int, 2, 4), positions = sley_zeros(int, 2, 4);
    sley_array reals = sley_zeros(float, 2, 4);
    const sley_order order = SLEY_DESCENDING;
    assert_fails(SLEY_ERROR_SIZE, "asks for 8 keys, but", sley_top_k(top, positions, source, order));
    assert_fails(SLEY_ERROR_SIZE, "has only 3 along the axis", sley_top_k_axis(top, positions, source, 1, order));
    assert_fails(SLEY_ERROR_SIZE, "has extent (2, 4), but it must have (2, 3)",
                 sley_top_k_axis(top, positions, source, 0, order));
    assert_fails(SLEY_ERROR_RANK, "has rank 2, so no axis 2", sley_top_k_axis(top, positions, source, 2, order));
    assert_fails(SLEY_ERROR_SIZE, "has 8 elements, but it must have 6", sley_top_k(source, positions, top, order));
    assert_fails(SLEY_ERROR_TYPE, "argument source holds int32_t", sley_top_k(reals, positions, top, order));
    assert_fails(SLEY_ERROR_TYPE, "must hold int32_t or int64_t", sley_top_k(top, reals, positions, order));
    assert_fails(SLEY_ERROR_ARGUMENT, "put the positions elsewhere", sley_top_k(top, top, positions, order));
    assert_fails(SLEY_ERROR_ARGUMENT, "the order is 5", sley_top_k(top, positions, top, (sley_order)5));
    destroy_all(source, top, positions, reals);
}

RUN_TESTS(CASE(any_k_of_any_number_of_keys), CASE(keys_of_every_type), CASE(millions_of_keys),
          CASE(long_and_short_lines_along_either_axis), CASE(any_views), CASE(a_replay_may_write_over_its_source),
          CASE(mismatches_are_named))
