/* Resize, reset, reserve, append, shrink and clear. */
#include "common_kernels.h"
#include "support.h"

enum { MOST_ROWS = 3000, ROW = 6 };

/* Returns the new length. */
static sley_index change_both(sley_array *array, int *model, sley_index length)
{
    const sley_index action = random_below(8), number = random_below(MOST_ROWS / 2), some = number % (length + 1);
    if (action < 2) {
        assert_ok(action == 0 ? sley_resize(array, number) : sley_reset(array, number));
        for (sley_index k = action == 0 ? length * ROW : 0; k < number * ROW; k++)
            model[k] = 0;
        return number;
    }
    if (action < 4 && some > 0 && length + some <= MOST_ROWS) { /* its own rows, backwards */
        assert_ok(sley_append(array, sley_slice(*array, 0, length - 1, some, -1)));
        for (sley_index k = 0; k < some; k++)
            memcpy(model + (length + k) * ROW, model + (length - 1 - k) * ROW, ROW * sizeof *model);
        return length + some;
    }
    if (action == 4) {
        assert_ok(sley_reserve(array, number));
        assert_true(sley_capacity(*array) >= number);
    } else if (action == 5) {
        assert_ok(sley_shrink_to_fit(array));
        assert_in_range(sley_capacity(*array), length, length + length / 4 + 16);
    } else {
        random_bytes(model, (size_t)(length * ROW) * sizeof *model);
        assert_ok(sley_upload(*array, model, length * ROW));
    }
    return length;
}

TEST(random_changes_match_a_model)
{
    static int model[MOST_ROWS * ROW];
    sley_array array = sley_create(int, 0, 2, 3);
    for (sley_index step = 0, length = 0; step < 600; step++) {
        length = change_both(&array, model, length);
        assert_true(sley_capacity(array) >= length);
        check_ints(array, model, length * ROW, __FILE__, __LINE__);
    }
    assert_ok(sley_destroy(&array));
}

TEST(appending_one_at_a_time_seldom_needs_memory)
{
    enum { COUNT = 20000 };
    sley_array array = sley_create(int, 0), numbers = counting(sley_dims(COUNT));
    int changes = 0, last;
    for (sley_index k = 0; k < COUNT; k++) {
        const sley_index capacity = sley_capacity(array);
        assert_ok(sley_append(&array, sley_project(numbers, k)));
        changes += sley_capacity(array) != capacity;
    }
    assert_in_range(changes, 1, 12);
    assert_ok(sley_get(&last, array, COUNT - 1));
    assert_int_equal(last, COUNT - 1);
    assert_ok(sley_clear(&array));
    assert_true(sley_count(array) == 0 && sley_capacity(array) >= COUNT);
    assert_ok(sley_destroy(&array));
    assert_ok(sley_destroy(&numbers));
}

static bool copies_to_grow(void)
{
#ifdef _WIN32
    return !on("cuda");
#else
    return on("check") || on("opencl");
#endif
}

TEST(a_large_array_grows_with_little_to_spare)
{
    sley_index length = 10000000;
    sley_array array = counting(sley_dims(length));
    const sley_array seam = sley_slice(array, 0, length - 2, 2, 1);
    for (int step = 0; step < 4; step++) { /* past the addresses first set aside */
        length = step % 2 ? 3 * length : length + 1000000;
        assert_ok(sley_resize(&array, length));
        assert_true(copies_to_grow() || sley_capacity(array) <= length + length / 10);
        assert_ints(sley_slice(array, 0, 9999998, 4, 1), 9999998, 9999999, 0, 0);
        assert_ints(sley_slice(array, 0, length - 1, 1, 1), 0);
    }
    assert_ok(sley_resize(&array, 10000000));
    assert_ok(sley_shrink_to_fit(&array));
    assert_in_range(sley_capacity(array), 10000000, 12500000);
    assert_ints(seam, 9999998, 9999999);
    assert_ok(sley_destroy(&array));
}

TEST(growth_waits_for_a_slow_kernel_and_for_other_devices)
{
    sley_array array = sley_create(int, 3);
    assert_ok(write_slowly(array.extent, array, 7, 1000000));
    assert_ok(sley_resize(&array, 5000));
    assert_ok(sley_use_device(on("cpu") ? "check" : "cpu"));
    assert_ok(increase(sley_dims(2), array, 1));
    assert_ok(sley_resize(&array, 5));
    assert_ok(increase(sley_dims(1), array, 1));
    assert_ok(sley_use_device(NULL));
    assert_ints(array, 9, 8, 7, 0, 0);
    assert_ok(sley_destroy(&array));
}

TEST(bad_growth_leaves_the_array_whole)
{
    int host[2] = {0};
    sley_array array = counting(sley_dims(4, 1)), view = sley_transpose(array), outdated = array;
    sley_array scalar = sley_zeros(int), wrapped = sley_wrap(host, 2), floats = sley_zeros(float, 1, 1);
    const sley_array inside = sley_project(array, 1), outside = sley_project(array, 3);
    assert_ok(sley_resize(&array, 3));
    assert_ints(inside, 1);
    assert_fails(SLEY_ERROR_RANGE, "reaches to byte 16", sley_fill(outside, 1));
    assert_fails(SLEY_ERROR_NOT_OWNER, "view", sley_resize(&view, 9));
    assert_fails(SLEY_ERROR_NOT_OWNER, "its length is 4, and the array's is now 3", sley_append(&outdated, inside));
    assert_fails(SLEY_ERROR_NOT_OWNER, "wraps", sley_reserve(&wrapped, 9));
    assert_fails(SLEY_ERROR_RANK, "rank 0", sley_clear(&scalar));
    assert_fails(SLEY_ERROR_SIZE, "negative", sley_resize(&array, -1));
    assert_fails(SLEY_ERROR_SIZE, "overflows", sley_reserve(&array, INT64_MAX));
    assert_fails(SLEY_ERROR_MEMORY, "memory", sley_reset(&array, 1LL << 48));
    assert_fails(SLEY_ERROR_SIZE, "extent (2) can't be appended", sley_append(&array, wrapped));
    assert_fails(SLEY_ERROR_RANK, "extent () can't be appended", sley_append(&array, scalar));
    assert_fails(SLEY_ERROR_TYPE, "float", sley_append(&array, floats));
    assert_fails(SLEY_ERROR_ARGUMENT, "NULL", sley_shrink_to_fit(NULL));
    assert_int_equal(sley_capacity(view), -1);
    assert_ints(array, 0, 1, 2);
    sley_array *const all[] = {&array, &scalar, &wrapped, &floats};
    for (int k = 0; k < LENGTH(all); k++)
        assert_ok(sley_destroy(all[k]));
}

RUN_TESTS(CASE(random_changes_match_a_model), CASE(appending_one_at_a_time_seldom_needs_memory),
          CASE(a_large_array_grows_with_little_to_spare), CASE(growth_waits_for_a_slow_kernel_and_for_other_devices),
          CASE(bad_growth_leaves_the_array_whole))
