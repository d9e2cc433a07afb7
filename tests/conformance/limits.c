/* The limits of docs/limits.md that take a device to test: at each, a kernel runs, and past it a GPU refuses. */
#include "support.h"

/* clang-format off */
SLEY_CODE(
    typedef struct { int at[3 * 1024]; } half_the_values;
    typedef struct { int at[1 << 18]; } huge;

    SLEY_KERNEL(take_most, (i), out(int, 1, a), value(half_the_values, x), value(half_the_values, y))
    {
        sley_at(a, i) = x.at[i] + y.at[3 * 1024 - 1 - i];
    }
    SLEY_KERNEL(take_more, (i), out(int, 1, a), value(half_the_values, x), value(half_the_values, y), value(char, z))
    {
        sley_at(a, i) = x.at[i] + y.at[i] + z;
    }

    SLEY_TILE_KERNEL(share_most, (t), (1024), out(int, 1, a), shared(int, x, 6 * 1024), shared(int, y, 6 * 1024 - 128),
                     sum(int, total))
    {
        sley_phase(k)
            for (int j = k; j < 6 * 1024; j += 1024)
                x[j] = j;
        sley_phase(k)
            for (int j = k; j < 6 * 1024 - 128; j += 1024)
                y[j] = x[j + 128];
        sley_phase(k)
            if (sley_inside())
                sley_contribute(total, sley_at(a, k) = y[6 * 1024 - 129 - k]);
    }
    SLEY_TILE_KERNEL(share_more, (t), (2), out(int, 1, a), shared(int, x, 6 * 1024), shared(int, y, 6 * 1024 + 1))
    {
        sley_phase(k)
            x[k] = y[k] = k;
        sley_phase(k)
            sley_at(a, k) = x[1 - k] + y[1 - k];
    }

    SLEY_TILE_KERNEL(own_most, (t), (64), out(int, 1, a), own(int, w, 128), own(int, x, 128), own(int, y, 128),
                     own(int, z, 128))
    {
        sley_phase(k)
            sley_mine(w)[k] = sley_mine(x)[k] = sley_mine(y)[k] = sley_mine(z)[127 - k] = k + 1;
        sley_phase(k)
            if (sley_inside())
                sley_at(a, k) = sley_mine(w)[k] + sley_mine(x)[k] + sley_mine(y)[k] + sley_mine(z)[127];
    }
)
/* clang-format on */

/* The CPU has no such limit. */
static bool is_refused_here(void)
{
    return !on("cpu") && !strstr(sley_device_description(), "no GPU compiler");
}

TEST(values_have_24_kib)
{
    static const half_the_values x = {{1, 2}}, y = {{[3 * 1024 - 2] = 20, 10}};
    sley_array a = sley_zeros(int, 2);
    assert_ok(take_most(a.extent, a, x, y));
    assert_ints(a, 11, 22);
    if (is_refused_here())
        assert_fails(SLEY_ERROR_COMPILE, "have 24577 bytes in all, and the limit on a GPU is 24 KiB",
                     take_more(a.extent, a, x, y, 1));
    else
        assert_ok(take_more(a.extent, a, x, y, 1));
    assert_ok(sley_destroy(&a));
}

TEST(shared_arrays_have_48_kib)
{
    sley_array a = sley_zeros(int, 2), total = sley_zeros(int, 1);
    const sley_status status = share_most(a.extent, a, total);
    if (on("opencl") && status == SLEY_ERROR_UNSUPPORTED) { /* NVIDIA's driver takes 16 of its 48 KiB for itself */
        assert_contains(sley_error(), "bytes of shared memory");
    } else {
        assert_ok(status);
        assert_ints(a, 6143, 6142);
        assert_ints(total, 6143 + 6142);
    }
    if (is_refused_here())
        assert_fails(SLEY_ERROR_COMPILE, "the shared arrays of a tile pass the limit of 48 KiB",
                     share_more(a.extent, a));
    else
        assert_ok(share_more(a.extent, a));
    destroy_all(a, total);
}

TEST(a_thread_owns_2_kib)
{
    sley_array a = sley_zeros(int, 2);
    assert_ok(own_most(a.extent, a));
    assert_ints(a, 4, 6);
    assert_ok(sley_destroy(&a));
}

TEST(an_element_may_be_huge)
{
    static huge given, back;
    random_bytes(&given, sizeof given);
    sley_array a = sley_create(huge, 3), b = sley_zeros(huge, 3);
    assert_ok(sley_fill_with(sley_slice(a, 0, 0, 2, 2), &given));
    assert_ok(sley_copy(sley_slice(b, 0, 1, 2, -1), sley_slice(a, 0, 0, 2, 2)));
    assert_ok(sley_get(&back, b, 0));
    assert_memory_equal(&back, &given, sizeof given);
    destroy_all(a, b);
    assert_array_fails(SLEY_ERROR_TYPE, "element type is too large", sley_create(char[(1LL << 32) + 4], 1));
}

TEST(an_element_is_aligned_to_256_bytes)
{
    typedef struct {
        _Alignas(256) char byte;
    } most;
    typedef struct {
        _Alignas(512) char byte;
    } more;
    sley_array a = sley_zeros(most, 2);
    assert_ok(sley_status_of(a));
    assert_array_fails(SLEY_ERROR_TYPE, "aligned to 512 bytes, and the limit is 256", sley_zeros(more, 2));
    assert_ok(sley_destroy(&a));
}

RUN_TESTS(CASE(values_have_24_kib), CASE(shared_arrays_have_48_kib), CASE(a_thread_owns_2_kib),
          CASE(an_element_may_be_huge), CASE(an_element_is_aligned_to_256_bytes))
