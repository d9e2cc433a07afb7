/* What a kernel can call: sections, math, short vectors, random numbers and assertions. */
#include "library_kernels.h"
#include "support.h"

#include <omp.h>

TEST(a_kernel_takes_sections_of_views)
{
    sley_array from = counting(sley_dims(3, 8)), to = sley_zeros(int, 2, 8);
    assert_ok(use_sections(sley_dims(2, 4), to, from));
    assert_ints(to, 0, 1000, 1101, 1202, 1303, 0, 0, 0, 0, 1808, 1909, 2010, 2111, 0, 0, 0);
    assert_ok(use_sections(sley_dims(1, 1), to, sley_transpose(from)));
    assert_ints(sley_section(to, sley_dims(0, 1), sley_dims(1, 1)), 1700);
    assert_ok(sley_destroy(&from));
    assert_ok(sley_destroy(&to));
}

static void assert_near(double got, double wanted, double tolerance, int which)
{
    if (!(fabs(got - wanted) <= tolerance * fabs(wanted)))
        fail_msg("result %d is %.17g, and %.17g on the host", which, got, wanted);
}

/* OpenCL allows its functions up to 16 units in the last place. */
TEST(all_of_math_h_agrees_with_the_host)
{
    enum { COUNT = 20 };
    static float floats[COUNT][RESULTS];
    static double doubles[COUNT][RESULTS];
    sley_double2 arguments[COUNT];
    for (int k = 0; k < COUNT; k++)
        arguments[k] =
            (sley_double2){0.05 + 0.9 * (double)random_below(997) / 997, 1.1 + (double)random_below(991) / 199};
    sley_array arrays[] = {sley_wrap(floats, COUNT, RESULTS), sley_wrap(doubles, COUNT, RESULTS),
                           sley_wrap(arguments, COUNT)};
    assert_ok(use_math(sley_dims(COUNT), arrays[0], arrays[1], arrays[2]));
    for (int k = 0; k < LENGTH(arrays); k++)
        assert_ok(sley_destroy(&arrays[k]));
    for (int i = 0; i < COUNT; i++) {
        float single[RESULTS];
        double twice[RESULTS];
        math_of_floats(single, (float)arguments[i].x, (float)arguments[i].y);
        math_of_doubles(twice, arguments[i].x, arguments[i].y);
        for (int k = 0; k < RESULTS; k++) {
            assert_near(floats[i][k], single[k], 17 * FLT_EPSILON, k);
            assert_near(doubles[i][k], twice[k], 17 * DBL_EPSILON, k);
        }
    }
}

TEST(fast_math_is_near)
{
    enum { COUNT = 50 };
    sley_float4 first[COUNT] = {0}, second[COUNT] = {0};
    sley_array arrays[] = {sley_wrap(first, COUNT), sley_wrap(second, COUNT)};
    assert_ok(use_fast_math(sley_dims(COUNT), arrays[0], arrays[1]));
    assert_ok(sley_destroy(&arrays[0]));
    assert_ok(sley_destroy(&arrays[1]));
    for (int i = 0; i < COUNT; i++) {
        const double x = (i + 1) / 16.0;
        const double got[] = {2 + first[i].x, 2 + first[i].y, first[i].z,  4 + first[i].w,
                              second[i].x,    second[i].y,    second[i].z, second[i].w};
        const double wanted[] = {2 + sin(x), 2 + cos(x), exp(x), 4 + log(x), pow(x, 1.5), sqrt(x), 1 / sqrt(x), 3 / x};
        for (int k = 0; k < LENGTH(got); k++)
            assert_near(got[k], wanted[k], 2e-6, k);
    }
}

/* On the CPU, vector and scalar math differ in their last bits, and so each index must always meet the same. */
TEST(math_gives_the_same_bits_however_the_work_is_shared)
{
    enum { COUNT = 30011 };
    static float floats[2][COUNT];
    static double doubles[2][COUNT];
    for (int run = 0; run < 6; run++) {
        sley_array arrays[] = {sley_wrap(floats[run > 0], COUNT), sley_wrap(doubles[run > 0], COUNT)};
        omp_set_num_threads(7 - run);
        assert_ok(wave(sley_dims(COUNT), arrays[0], arrays[1]));
        assert_ok(sley_destroy(&arrays[0]));
        assert_ok(sley_destroy(&arrays[1]));
        assert_memory_equal(floats[0], floats[run > 0], sizeof *floats);
        assert_memory_equal(doubles[0], doubles[run > 0], sizeof *doubles);
    }
    assert_near(floats[1][1000], sin(1000) + log(1002), 1e-6, 0);
    assert_near(doubles[1][20000], exp(2), 1e-15, 1);
}

TEST(short_vectors_have_arithmetic)
{
    sley_float3 floats[3] = {{1, 2, 3}};
    sley_int4 ints[3] = {{1, 5, 7, -9}};
    sley_double2 doubles[1] = {{-3, 4}};
    sley_array arrays[] = {sley_wrap(floats, 3), sley_wrap(ints, 3), sley_wrap(doubles, 1)};
    assert_ok(use_vectors(sley_dims(1), arrays[0], arrays[1], arrays[2]));
    for (int k = 0; k < LENGTH(arrays); k++)
        assert_ok(sley_destroy(&arrays[k]));
    assert_memory_equal(floats + 1, ((const float[]){11, -5, 15, 32, 2.5F, 5}), 2 * sizeof *floats);
    assert_memory_equal(ints + 1, ((const int[]){2, 10, -21, -9, 0, 2, 3, -3}), 2 * sizeof *ints);
    assert_true(doubles[0].x == -0.6 && doubles[0].y == 0.8);
}

/* The known answers for Philox4x32-10 that come with its authors' Random123 library. */
TEST(philox_gives_its_published_vectors)
{
    sley_uint4 counters[] = {{0, 0, 0, 0}, {~0U, ~0U, ~0U, ~0U}, {0x243f6a88, 0x85a308d3, 0x13198a2e, 0x03707344}};
    const sley_uint2 keys[] = {{0, 0}, {~0U, ~0U}, {0xa4093822, 0x299f31d0}};
    const sley_uint4 answers[] = {{0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8},
                                  {0x408f276d, 0x41c83b0e, 0xa20bc7c6, 0x6d5451fd},
                                  {0xd16cfe09, 0x94fdcceb, 0x5001e420, 0x24126ea1}};
    sley_array arrays[] = {sley_wrap(counters, 3), sley_wrap(keys, 3)};
    assert_ok(use_philox(sley_dims(3), arrays[0], arrays[1]));
    assert_ok(sley_destroy(&arrays[0]));
    assert_ok(sley_destroy(&arrays[1]));
    assert_memory_equal(counters, answers, sizeof answers);

    sley_random stream = sley_random_stream(0, 0);
    assert_int_equal(sley_random_uint64(&stream), 0xe169c58d6627e8d5);
    assert_int_equal(sley_random_uint64(&stream), 0x9b00dbd8bc57ac4c);
    assert_int_equal(sley_random_uint32(&stream), sley_philox((sley_uint4){1, 0, 0, 0}, keys[0]).x);
}

TEST(random_streams_are_the_hosts)
{
    enum { STREAMS = 300, DRAWS = 41 };
    static double draws[STREAMS][DRAWS];
    double sum = 0;
    sley_array wrapped = sley_wrap(draws, STREAMS, DRAWS);
    assert_ok(draw_rows(sley_dims(STREAMS), wrapped, 0x123456789abcdef));
    assert_ok(sley_destroy(&wrapped));
    for (int i = 0; i < STREAMS; i++) {
        sley_random stream = sley_random_stream(0x123456789abcdef, (uint64_t)i << 30);
        for (int k = 0; k < DRAWS; k++) {
            assert_true(draws[i][k] == draw(&stream, k) && draws[i][k] >= 0 && draws[i][k] < 1);
            sum += draws[i][k];
        }
    }
    assert_near(sum / (STREAMS * DRAWS), 0.5, 0.03, 0);
}

static sley_status finished(sley_status launch)
{
    return launch == SLEY_OK ? sley_wait() : launch;
}

TEST(a_failed_assertion_names_its_file_line_and_index)
{
    char expected[200];
    sley_array cells = counting(sley_dims(400, 5));
    (void)snprintf(expected, sizeof expected,
                   "library_kernels.h:%d: index (2, 3) fails the assertion `number != 13 && \"\\\\\"[0]`",
                   LINE_OF_ASSERTION);
    assert_fails(SLEY_ERROR_CHECK, expected, finished(insist(cells.extent, cells)));
    assert_contains(sley_error(), "insist: ");
    assert_ints(sley_section(cells, sley_dims(2, 3), sley_dims(1, 1)), 13);
    assert_ok(sley_fill(cells, 1));
    assert_ok(finished(insist(cells.extent, cells)));
    assert_ints(sley_section(cells, sley_dims(399, 4), sley_dims(1, 1)), 1001);
    assert_ok(sley_destroy(&cells));
}

RUN_TESTS(CASE(a_kernel_takes_sections_of_views), CASE(all_of_math_h_agrees_with_the_host), CASE(fast_math_is_near),
          CASE(math_gives_the_same_bits_however_the_work_is_shared), CASE(short_vectors_have_arithmetic),
          CASE(philox_gives_its_published_vectors), CASE(random_streams_are_the_hosts),
          CASE(a_failed_assertion_names_its_file_line_and_index))
