/* An OpenCL device that lacks things, as lesser_opencl.c describes it; and OpenCL's own calls on Sley's arrays. */
#include "backend/backend.h"
#include "backend/opencl/loader.h"
#include "support.h"

#include <math.h>

/* clang-format off */
SLEY_CODE(
    SLEY_KERNEL(number, (y, x), out(float, 2, grid)) { sley_at(grid, y, x) = sqrtf(1e4F) * (float)y + (float)x + 0xe; }
    SLEY_KERNEL(take_doubles, (i), inout(double, 1, cells)) { sley_at(cells, i) += 1; }
    SLEY_KERNEL(use_a_constant, (i), inout(float, 1, cells)) { sley_at(cells, i) = (float)(sley_at(cells, i) * 0.1); }
    SLEY_KERNEL(call_exp, (i), inout(float, 1, cells)) { sley_at(cells, i) = (float)exp((int)i); }
    SLEY_KERNEL(count_in_64_bits, (i), inout(int64_t, 0, count)) { sley_atomic_max(&sley_at(count), i); }
    SLEY_TILE_KERNEL(count_in_32_bits, (t), (48), inout(float, 0, count)) { sley_phase(x) sley_atomic_add(&sley_at(count), sley_length((sley_float2){0, 1})); }
    SLEY_TILE_KERNEL(be_wide, (t), (49), inout(float, 0, count)) { }
    SLEY_TILE_KERNEL(greedy_tile, (t), (16), inout(float, 0, count)) { }
    SLEY_KERNEL(greedy_sum, (i), in(int, 1, cells), sum(int, total)) { sley_contribute(total, sley_at(cells, i)); }
    SLEY_RECORD(sample, 32, field(double, values, 3), field(char, tag))
)
/* clang-format on */

TEST(doubles_can_be_stored_but_not_computed_with)
{
    const sample one = {{1, 2, 3}, 'a'};
    sample back = {0};
    sley_array doubles = sley_zeros(double, 3), floats = sley_zeros(float, 3),
               samples = sley_create_records(sample, 99);
    assert_fails(SLEY_ERROR_UNSUPPORTED, "this needs double precision, which ", take_doubles(doubles.extent, doubles));
    assert_contains(sley_error(), sley_device_description());
    assert_contains(sley_error(), "lesser_device.c:");
    assert_fails(SLEY_ERROR_UNSUPPORTED, "this needs double precision", use_a_constant(floats.extent, floats));
    assert_fails(SLEY_ERROR_UNSUPPORTED, "this needs double precision", call_exp(floats.extent, floats));
    assert_fails(SLEY_ERROR_UNSUPPORTED, "can't convert double to float", sley_copy(floats, doubles));
    assert_ok(sley_fill_with(samples, &one));
    assert_ok(sley_get(&back, samples, 98));
    assert_true(back.values[2] == 3 && back.tag == 'a');
    assert_ok(sley_destroy(&doubles));
    assert_ok(sley_destroy(&floats));
    assert_ok(sley_destroy(&samples));
}

TEST(atomics_and_tiles_have_the_devices_limits)
{
    float total = 0;
    sley_array wide = sley_zeros(int64_t), narrow = sley_wrap(&total);
    assert_fails(SLEY_ERROR_UNSUPPORTED, "the device lacks 64-bit atomics", count_in_64_bits(sley_dims(9), wide));
    assert_contains(sley_error(), "lesser_device.c:");
    assert_fails(SLEY_ERROR_UNSUPPORTED, "its tile has 49 threads, and this device allows 48",
                 be_wide(sley_dims(9), narrow));
    assert_fails(SLEY_ERROR_UNSUPPORTED, "its tile has 16 threads, and this device allows 8 for this kernel",
                 greedy_tile(sley_dims(9), narrow));
    assert_ok(count_in_32_bits(sley_dims(96), narrow));
    assert_ok(sley_destroy(&wide));
    assert_ok(sley_destroy(&narrow));
    assert_true(total == 96);
}

TEST(small_groups_cover_a_launch)
{
    static float host[37][301];
    sley_array grid = sley_create(float, 301, 37);
    assert_ok(number(sley_dims(37, 301), sley_transpose(grid)));
    assert_ok(sley_download(&host[0][0], 37 * 301, sley_transpose(grid)));
    for (int k = 0; k < 37 * 301; k++)
        assert_true(host[k / 301][k % 301] ==
                    (float)(k / 301 * 100 + k % 301 + 14)); /* NOLINT(bugprone-integer-division) */
    assert_ok(sley_destroy(&grid));
}

TEST(a_kernel_may_allow_fewer_threads_than_the_device)
{
    enum { COUNT = 3001 };
    static int host[COUNT];
    sley_array cells = sley_create(int, COUNT), total = sley_zeros(int);
    assert_ok(sley_iota(cells, COUNT, -1));
    assert_ok(greedy_sum(cells.extent, cells, total));
    assert_ints(total, COUNT * (COUNT + 1) / 2);
    assert_ok(sley_sort(cells));
    assert_ok(sley_scan(cells, cells, SLEY_SUM));
    assert_ok(sley_download(host, COUNT, cells));
    for (int k = 0; k < COUNT; k++)
        assert_int_equal(host[k], (k + 1) * (k + 2) / 2);
    destroy_all(cells, total);
}

TEST(it_is_never_the_default)
{
    assert_true(sly_opencl_count() > 0 && sly_opencl_device_at(0)->type == CL_DEVICE_TYPE_GPU);
    assert_false(sly_opencl_backend.suits_default(0));
}

TEST(the_cap_on_one_allocation_is_named)
{
    const sley_index mebibyte = 1 << 20;
    sley_array bytes = sley_zeros(char, 10 * mebibyte), others[3];
    assert_array_fails(SLEY_ERROR_MEMORY, "allows at most 16777216 in one allocation",
                       sley_create(char, 17 * mebibyte));
    assert_ok(sley_resize(&bytes, 16 * mebibyte)); /* with no room to double */
    assert_fails(SLEY_ERROR_MEMORY, "in one allocation", sley_resize(&bytes, 17 * mebibyte));
    assert_int_equal(sley_count(bytes), 16 * mebibyte);
    for (int k = 0; k < LENGTH(others); k++)
        others[k] = sley_create(char, 16 * mebibyte);
    assert_true(sley_valid(others[1]) && others[2].status == SLEY_ERROR_MEMORY);
    assert_contains(sley_error(), "out of device memory");
    for (int k = 0; k < LENGTH(others); k++)
        assert_ok(sley_destroy(&others[k]));
    assert_ok(sley_destroy(&bytes));
}

TEST(a_span_is_a_buffer_an_offset_and_a_queue)
{
    const int nine = 9;
    sley_array cells = counting(sley_dims(2, 3));
    sley_span span;
    assert_ok(sley_access(&span, sley_project(cells, 1), SLEY_READ | SLEY_WRITE));
    assert_int_equal(sly_cl.clEnqueueFillBuffer(span.stream, span.data, &nine, sizeof nine, (size_t)span.offset,
                                                2 * sizeof nine, 0, NULL, NULL),
                     CL_SUCCESS);
    assert_ints(cells, 0, 1, 2, 9, 9, 5);
    assert_ok(sley_destroy(&cells));
}

RUN_TESTS(CASE(doubles_can_be_stored_but_not_computed_with), CASE(atomics_and_tiles_have_the_devices_limits),
          CASE(small_groups_cover_a_launch), CASE(it_is_never_the_default), CASE(the_cap_on_one_allocation_is_named),
          CASE(a_span_is_a_buffer_an_offset_and_a_queue), CASE(a_kernel_may_allow_fewer_threads_than_the_device))
