/* Project, section, slice, transpose and reshape. */
#include "support.h"

TEST(each_view_has_the_right_elements)
{
    sley_array a = counting(sley_dims(3, 4));
    assert_ints(sley_project(a, 2), 8, 9, 10, 11);
    assert_ints(sley_project(sley_project(a, 1), 2), 6);
    assert_ints(sley_section(a, sley_dims(1, 1), sley_dims(2, 2)), 5, 6, 9, 10);
    assert_ints(sley_slice(a, 1, 3, 2, -2), 3, 1, 7, 5, 11, 9);
    assert_ints(sley_slice(a, 0, 2, 3, -1), 8, 9, 10, 11, 4, 5, 6, 7, 0, 1, 2, 3);
    assert_ints(sley_transpose(a), 0, 4, 8, 1, 5, 9, 2, 6, 10, 3, 7, 11);
    assert_ints(sley_project(sley_reshape(a, sley_dims(2, 3, 2)), 1), 6, 7, 8, 9, 10, 11);
    assert_ints(sley_project(sley_transpose(sley_reshape(a, sley_dims(2, 3, 2))), 1), 1, 7, 3, 9, 5, 11);
    assert_ints(sley_slice(a, 0, 1, 1, INT64_MAX), 4, 5, 6, 7);
    assert_ok(sley_destroy(&a));
}

TEST(empty_views_may_start_at_the_end)
{
    sley_array a = counting(sley_dims(3, 4));
    const sley_array views[] = {sley_section(a, sley_dims(3, 0), sley_dims(0, 4)), sley_slice(a, 1, -1, 0, -1),
                                sley_reshape(sley_slice(a, 0, 0, 0, 1), sley_dims(7, 0))};
    for (int k = 0; k < LENGTH(views); k++) {
        assert_ok(sley_fill(views[k], 9));
        assert_int_equal(sley_count(views[k]), 0);
    }
    assert_ints(a, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11);
    assert_ok(sley_destroy(&a));
}

TEST(views_out_of_range_are_refused)
{
    sley_array a = counting(sley_dims(3, 4));
    assert_ok(sley_set_label(a, "grid"));
    assert_array_fails(SLEY_ERROR_RANGE, "index -1 is outside axis 0 of 'grid' (size 3)", sley_project(a, -1));
    assert_array_fails(SLEY_ERROR_RANK, "rank 0", sley_project(sley_project(sley_project(a, 0), 0), 0));
    assert_array_fails(SLEY_ERROR_RANGE, "3 indices from 2 reach outside axis 1 of 'grid' (size 4)",
                       sley_section(a, sley_dims(0, 2), sley_dims(1, 3)));
    assert_array_fails(SLEY_ERROR_RANK, "origin has rank 1", sley_section(a, sley_dims(0), sley_dims(1, 1)));
    assert_array_fails(SLEY_ERROR_RANK, "extent has rank 1", sley_section(a, sley_dims(0, 0), sley_dims(1)));
    assert_array_fails(SLEY_ERROR_SIZE, "negative", sley_section(a, sley_dims(1, 1), sley_dims(-1, 1)));
    assert_array_fails(SLEY_ERROR_RANGE, "steps of -2", sley_slice(a, 1, 3, 3, -2));
    assert_array_fails(SLEY_ERROR_RANGE, "outside", sley_slice(a, 1, 0, 5, 1LL << 62));
    assert_array_fails(SLEY_ERROR_RANGE, "outside", sley_slice(a, 1, 5, 0, 1));
    assert_array_fails(SLEY_ERROR_RANK, "no axis 2", sley_slice(a, 2, 0, 1, 1));
    assert_array_fails(SLEY_ERROR_ARGUMENT, "step is 0", sley_slice(a, 0, 0, 1, 0));
    assert_array_fails(SLEY_ERROR_SIZE, "(5, 2) has 10 elements, but 'grid' has 12", sley_reshape(a, sley_dims(5, 2)));
    assert_array_fails(SLEY_ERROR_LAYOUT, "without a copy", sley_reshape(sley_transpose(a), sley_dims(12)));
    assert_ok(sley_destroy(&a));
}

/* The only strides that could work are the steps from element 0 along each new axis. */
static bool strides_exist(sley_array view, sley_extent extent)
{
    sley_array trial = view;
    trial.extent = extent;
    for (sley_index axis = extent.rank - 1, below = 1; axis >= 0; below *= extent.size[axis--])
        trial.stride[axis] = extent.size[axis] > 1 ? position_of(view, below) - view.offset : 0;
    for (sley_index k = 0; k < sley_count(view); k++)
        if (position_of(trial, k) != position_of(view, k))
            return false;
    return true;
}

static sley_extent random_factors_of_24(int rank)
{
    static const int primes[] = {2, 2, 2, 3};
    sley_extent extent = {rank, {1, 1, 1, 1, 1, 1, 1, 1}};
    for (int k = 0; k < LENGTH(primes); k++)
        extent.size[random_below(rank)] *= primes[k];
    return extent;
}

TEST(reshape_succeeds_exactly_when_strides_exist)
{
    int reshaped = 0;
    for (int trial = 0; trial < 2000; trial++) {
        const sley_extent from = random_factors_of_24(3), to = random_factors_of_24(1 + (int)random_below(5));
        sley_array array = sley_create(char, from.size[0] << random_below(2), from.size[1] << random_below(2),
                                       from.size[2] << random_below(2));
        const sley_array view = random_view(array, from), result = sley_reshape(view, to);
        assert_int_equal(sley_valid(result), strides_exist(view, to));
        for (sley_index k = 0; k < sley_count(result); k++)
            assert_int_equal(position_of(result, k), position_of(view, k));
        reshaped += sley_valid(result);
        assert_ok(sley_destroy(&array));
    }
    assert_in_range(reshaped, 200, 1800);
}

RUN_TESTS(CASE(each_view_has_the_right_elements), CASE(empty_views_may_start_at_the_end),
          CASE(views_out_of_range_are_refused), CASE(reshape_succeeds_exactly_when_strides_exist))
