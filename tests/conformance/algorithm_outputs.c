/* Algorithms whose outputs are narrower than their inputs, are written more than once, or overlap. */
#include "samples.h"

SLEY_CODE(SLEY_RECORD(entry, 8, field(int64_t, key), field(int64_t, other)))

static void expect_total(sley_op op, sample source, sley_scalar to, number expected)
{
    const sample total = blank(to, 1);
    name_case("operator %d into %s", op, name_of(to));
    assert_ok(sley_reduce(total.view, source.view, op));
    assert_holds(total, expected);
    drop_all(source, total);
}

TEST(a_destination_need_only_hold_the_result)
{
    expect_total(SLEY_SUM, listing(SLEY_FLOAT32, 0.5, 0.5, 0x1p24, 0.25, 1.75), SLEY_INT64, 0x1p24 + 3);
    expect_total(SLEY_MIN, listing(SLEY_INT32, 100, 256), SLEY_UINT8, 100);
    if (!tries_every_form())
        return;
    expect_total(SLEY_SUM, listing(SLEY_FLOAT64, 1000, -990), SLEY_INT8, 10);
    expect_total(SLEY_SUM, listing(SLEY_FLOAT64, 1e39, -1e39, 1e8 + 1, -1e8), SLEY_FLOAT32, 1);
    expect_total(SLEY_SUM, listing(SLEY_INT32, 16777217, -16777216), SLEY_FLOAT32, 1);
    expect_total(SLEY_SUM, listing(SLEY_INT32, 1000, -990), SLEY_UINT8, 10);
    expect_total(SLEY_PRODUCT, listing(SLEY_FLOAT32, 0.5, 6), SLEY_INT32, 3);
    expect_total(SLEY_PRODUCT, listing(SLEY_FLOAT64, 0x1p200, 0x1p-199), SLEY_FLOAT32, 2);
    expect_total(SLEY_MAX, listing(SLEY_INT32, -1, 7), SLEY_UINT64, 7);
    expect_total(SLEY_MIN, listing(SLEY_UINT32, 1U << 31, 7), SLEY_INT32, 7);
    expect_total(SLEY_MAX, listing(SLEY_INT32, -1, 0), SLEY_BOOL, 0);
}

TEST(axes_segments_and_scans_convert_their_results_too)
{
    const sample halves = sample_of(SLEY_FLOAT32, sley_dims(2, 2), FLAT, (const number[]){0.5, 1.5, 2.5, 3.5});
    const sample two = sample_of(SLEY_INT64, sley_dims(2), FIELD, NULL), four = blank(SLEY_INT64, 4);
    const sample offsets = listing(SLEY_INT32, 0, 0, 4);
    assert_ok(sley_reduce_axes(two.view, halves.view, sley_dims(0), SLEY_SUM));
    assert_holds(two, 3, 5);
    assert_ok(sley_reduce_segments(two.view, halves.view, offsets.view, SLEY_SUM));
    assert_holds(two, 0, 8);
    assert_ok(sley_reduce_segments(two.view, halves.view, offsets.view, SLEY_MIN));
    assert_holds(two, INT64_MAX, 0);
    assert_ok(sley_scan(four.view, halves.view, SLEY_SUM));
    assert_holds(four, 0, 2, 4, 8);

    const sample wide = listing(SLEY_INT32, 100, 256, 3, 4),
                 narrow = sample_of(SLEY_INT8, sley_dims(4), REVERSED, NULL);
    assert_ok(sley_scan_exclusive(narrow.view, wide.view, SLEY_MIN));
    assert_holds(narrow, INT8_MAX, 100, 100, 3);
    assert_fails(SLEY_ERROR_TYPE, "must hold any int32_t",
                 sley_reduce_segments(sley_slice(narrow.view, 0, 0, 2, 1), wide.view, offsets.view, SLEY_MIN));
    drop_all(halves, two, four, offsets, wide, narrow);
}

TEST(lanes_are_converted_after_they_are_combined)
{
    sley_double2 pairs[] = {{1e8 + 1, 1e39}, {-1e8, -1e39}};
    sley_float2 total = {0};
    sley_array source = sley_wrap(pairs, 2), destination = sley_wrap(&total);
    assert_ok(sley_reduce(destination, source, SLEY_SUM));
    destroy_all(source, destination);
    assert_true(total.x == 1 && total.y == 0);
}

/* The positions are `distinct` different ones at most, spread over the destination. */
static void try_scatter(sley_scalar positions_type, layout kind, sley_index count, sley_index limit,
                        sley_index distinct, bool ascend)
{
    number *const values = make_numbers(SLEY_INT32, count, RANDOM), *const places =
                                                                        make_numbers(SLEY_INT64, count, CONSTANT);
    number *const expected = make_numbers(SLEY_INT32, limit, RANDOM);
    const sample to = sample_of(SLEY_INT32, sley_dims(limit), kind, expected);
    for (sley_index k = 0; k < count; k++) {
        const sley_index place = (ascend ? k * distinct / count : random_below(distinct)) * (limit / distinct);
        places[k] = place;
        expected[place] = values[k];
    }
    const sample from = sample_of(SLEY_INT32, sley_dims(count), kind, values);
    const sample positions = sample_of(positions_type, sley_dims(count), kind, places);
    name_case("%ld to %ld places of %ld, layout %d", count, distinct, limit, kind);
    assert_ok(sley_scatter(to.view, from.view, positions.view));
    assert_numbers(to, expected, limit);
    free(values);
    free(places);
    free(expected);
    drop_all(to, from, positions);
}

TEST(the_last_of_equal_positions_wins)
{
    static const sley_index cases[][3] = {{1, 1, 1},
                                          {5, 1, 1},
                                          {70001, 1, 1},
                                          {70001, 64, 64},
                                          {70001, 70001, 70001},
                                          {300, 100000, 200},
                                          {40001, 200000, 9000},
                                          {40001, 200000, 200000}};
    for (int k = 0; k < LENGTH(cases); k++) {
        try_scatter(SLEY_INT32, FLAT, cases[k][0], cases[k][1], cases[k][2], false);
        try_scatter(SLEY_INT64, FLAT, cases[k][0], cases[k][1], cases[k][2], k % 2);
        try_scatter(SLEY_INT32, STRIDED, cases[k][0], cases[k][1], cases[k][2], k % 2 == 0);
    }
}

TEST(a_long_scatter_finds_a_position_out_of_range)
{
    sley_array to = sley_zeros(int, 9), positions = sley_zeros(int, 70001);
    for (int wrong = -1; wrong <= 9; wrong += 10) {
        assert_ok(sley_fill(sley_project(positions, 60000), wrong));
        assert_fails(SLEY_ERROR_CHECK, "position 60000 of a scatter",
                     once_done(sley_scatter(to, positions, positions)));
    }
    destroy_all(to, positions);
}

TEST(a_count_inside_the_destination_is_refused)
{
    const sample from = listing(SLEY_INT64, 5, 0, 7), to = listing(SLEY_INT64, 1, 2, 3, 4, 5, 6, 7, 8);
    const sley_array evens = sley_slice(to.view, 0, 0, 4, 2);
    const sley_array corners = sley_slice(sley_reshape(to.view, sley_dims(2, 4)), 1, 0, 2, 1);
    const char *const complaint = "argument count overlaps argument destination";
    assert_fails(SLEY_ERROR_ARGUMENT, complaint, sley_select(to.view, sley_project(to.view, 7), from.view, from.view));
    assert_fails(SLEY_ERROR_ARGUMENT, complaint, sley_partition(evens, sley_project(to.view, 2), from.view, from.view));
    assert_fails(SLEY_ERROR_ARGUMENT, complaint, sley_unique(corners, sley_project(to.view, 4), from.view));
    assert_holds(to, 1, 2, 3, 4, 5, 6, 7, 8);

    assert_ok(sley_select(evens, sley_project(to.view, 1), from.view, from.view));
    assert_holds(to, 5, 2, 7, 4, 5, 6, 7, 8);
    assert_ok(sley_select(corners, sley_project(to.view, 3), from.view, from.view));
    assert_holds(to, 5, 7, 7, 2, 5, 6, 7, 8);
    assert_ok(sley_select(evens, sley_project(from.view, 0), from.view, from.view)); /* the source is read first */
    assert_holds(to, 5, 7, 7, 2, 5, 6, 7, 8);
    assert_holds(from, 2, 0, 7);
    drop_all(from, to);
}

TEST(keys_may_overlap_only_their_own_values)
{
    const sample cells = listing(SLEY_INT64, 3, 30, 1, 10, 2, 20);
    const sley_array first = sley_slice(cells.view, 0, 0, 3, 1), evens = sley_slice(cells.view, 0, 0, 3, 2);
    sley_array entries = sley_create_records(entry, 20);
    const sley_array keys = sley_field_view(entries, entry, key);
    const char *const complaint = "argument keys overlaps argument values";
    assert_fails(SLEY_ERROR_ARGUMENT, complaint, sley_sort_pairs(first, evens, SLEY_ASCENDING));
    assert_fails(SLEY_ERROR_ARGUMENT, complaint,
                 sley_sort_pairs(sley_slice(keys, 0, 1, 19, 1), sley_slice(entries, 0, 0, 19, 1), SLEY_ASCENDING));
    assert_fails(SLEY_ERROR_ARGUMENT, "argument count overlaps argument destination",
                 sley_select(entries, sley_project(keys, 9), entries, keys));
    assert_ok(sley_sort_pairs(evens, sley_slice(cells.view, 0, 1, 3, 2), SLEY_ASCENDING));
    assert_holds(cells, 1, 10, 2, 20, 3, 30);
    assert_ok(sley_sort_pairs(first, first, SLEY_ASCENDING));
    assert_holds(cells, 1, 2, 10, 20, 3, 30);
    drop_all(cells);
    destroy_all(entries);
}

TEST(the_checking_device_finds_keys_that_are_not_sorted)
{
    if (!on("check"))
        skip_because("other devices read only the keys that a search reaches");
    const sample keys = listing(SLEY_INT32, 1, 5, 4), positions = blank(SLEY_INT32, 3);
    assert_fails(SLEY_ERROR_CHECK, "key 2 is below key 1",
                 once_done(sley_lower_bound(positions.view, keys.view, keys.view)));
    drop_all(keys, positions);
}

RUN_TESTS(CASE(the_checking_device_finds_keys_that_are_not_sorted), CASE(a_destination_need_only_hold_the_result),
          CASE(axes_segments_and_scans_convert_their_results_too), CASE(lanes_are_converted_after_they_are_combined),
          CASE(the_last_of_equal_positions_wins), CASE(a_long_scatter_finds_a_position_out_of_range),
          CASE(a_count_inside_the_destination_is_refused), CASE(keys_may_overlap_only_their_own_values))
