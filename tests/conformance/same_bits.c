/* One launch, one result: an element's bits depend on its operands alone. They don't depend on where it lies, on the
 * loop that its layout selects, on the number of threads, or on the floating-point mode of the calling thread. */
#include "support.h"

#include <fenv.h>
#include <math.h>
#include <omp.h>
#include <string.h>

#ifdef __x86_64__
#include <xmmintrin.h>
#endif

/* clang-format off */
SLEY_CODE(
    static inline float blend(float x, float y) { return x * y + (x - 1) * (y + 0.3F); }

    SLEY_KERNEL(mix_floats, (i), out(float, 1, to), in(float, 1, from))
    {
        const float x = sley_at(from, i), product = x * 1.7F;
        const float bent = x > 0.5F ? product + 0.1F : blend(x, product);
        sley_at(to, i) = bent * x + sinf(x) * expf(x) + erff(x) * tanhf(x) + logf(x * x + 2) * powf(fabsf(x), 0.3F) +
                         sqrtf(fabsf(x)) / (atan2f(x, 0.4F) + 4) + cosf(1e7F * x) + sley_fast_exp(-x * x) +
                         exp2f(x) * log2f(x * x + 1);
    }

    SLEY_KERNEL(mix_doubles, (i), out(double, 1, to), in(double, 1, from))
    {
        const double x = sley_at(from, i);
        sley_at(to, i) = (x * 1.7 + 0.1) * x + sin(x) * exp(x) + erfc(x) * cbrt(x) + log1p(x * x) * pow(fabs(x), 0.3) +
                         hypot(x, 0.7) + cos(1e15 * x) + exp(-800 * x * x) + exp2(x) * log2(x * x + 1);
    }

    SLEY_KERNEL(shrink, (i), out(float, 1, to), in(float, 1, from))
    {
        sley_at(to, i) = sley_at(from, i) / 3 * 0x1p-126F;
    }

    SLEY_KERNEL(sum_waves, (i), sum(float, total), in(float, 1, from))
    {
        sley_contribute(total, sinf(sley_at(from, i)) * 1.3F + 0.1F);
    }
)
/* clang-format on */

enum { COUNT = 5003 };

typedef sley_status kernel(sley_extent extent, sley_array to, sley_array from);

static void skip_on_gpus(void)
{
    if (!on("cpu") && !on("check"))
        skip_because("it is about the host compiler's loops");
}

static void run_on(kernel *run, sley_type type, void *to, const void *from, sley_index count, sley_index step)
{
    sley_array results = sley_wrap_as(type, to, sley_dims(count), SLEY_READ | SLEY_WRITE);
    sley_array operands = sley_wrap_as(type, from, sley_dims(count * step), SLEY_READ);
    assert_ok(run(results.extent, results, sley_slice(operands, 0, 0, count, step)));
    assert_ok(sley_destroy(&results));
    assert_ok(sley_destroy(&operands));
}

static void assert_same_anywhere(kernel *run, sley_type type, const char *from)
{
    static _Alignas(double) char whole[COUNT * sizeof(double)], again[sizeof whole], spread[2 * sizeof whole];
    const size_t size = type.size;
    run_on(run, type, whole, from, COUNT, 1);
    for (size_t k = 0; k < COUNT; k++)
        memcpy(spread + 2 * k * size, from + k * size, size);
    run_on(run, type, again, spread, COUNT, 2);
    assert_memory_equal(again, whole, COUNT * size);
    for (size_t start = 0, count = 1; start + count <= COUNT; start += count++) { /* every length of remainder */
        run_on(run, type, again, from + start * size, (sley_index)count, 1);
        assert_memory_equal(again, whole + start * size, count * size);
    }
}

static float floats[COUNT];
static double doubles[COUNT];

static void make_operands(void)
{
    sley_random stream = sley_random_stream(1, 0);
    for (int k = 0; k < COUNT; k++) {
        doubles[k] = 4 * sley_random_double(&stream) - 2;
        floats[k] = (float)doubles[k];
    }
}

TEST(an_element_has_the_same_bits_in_every_loop_and_place)
{
    skip_on_gpus();
    make_operands();
    assert_same_anywhere(mix_floats, sley_type_of(float), (const char *)floats);
    assert_same_anywhere(mix_doubles, sley_type_of(double), (const char *)doubles);
}

TEST(the_number_of_threads_changes_no_bit)
{
    static float first[COUNT], again[COUNT];
    float first_total = 0, total;
    skip_on_gpus();
    make_operands();
    sley_array operands = sley_wrap((const float *)floats, COUNT), result = sley_create(float, 1);
    for (int run = 0; run < 15; run++) {
        omp_set_num_threads(1 + run % 5);
        run_on(mix_floats, sley_type_of(float), run ? again : first, floats, COUNT, 1);
        assert_ok(sum_waves(operands.extent, result, operands));
        assert_ok(sley_get(run ? &total : &first_total, result, 0));
        if (run > 0) {
            assert_memory_equal(again, first, sizeof first);
            assert_memory_equal(&total, &first_total, sizeof total);
        }
    }
    assert_ok(sley_destroy(&operands));
    assert_ok(sley_destroy(&result));
}

/* As linking with -ffast-math does. */
static void flush_denormals(void)
{
#ifdef __x86_64__
    _mm_setcsr(_mm_getcsr() | 0x8040);
#endif
}

TEST(the_callers_floating_point_mode_changes_no_bit_and_is_kept)
{
    static float wanted[COUNT], got[COUNT];
    if (!on("cpu"))
        skip_because("it is about the CPU's threads");
    make_operands();
    for (int k = 0; k < COUNT; k++)
        wanted[k] = floats[k] / 3 * 0x1p-126F;
    fenv_t usual;
    assert_int_equal(fegetenv(&usual), 0);
    flush_denormals();
    assert_int_equal(fesetround(FE_UPWARD), 0);
    assert_int_equal(feclearexcept(FE_ALL_EXCEPT), 0);
    run_on(shrink, sley_type_of(float), got, floats, COUNT, 1);
    const int raised = fetestexcept(FE_UNDERFLOW);
    volatile float one = 1, tiny = 1e-20F;
    const bool rounds_up = one + tiny > one;
    assert_int_equal(fesetenv(&usual), 0);
#ifdef _WIN32 /* whose fesetenv leaves this register alone */
    _mm_setcsr(_MM_MASK_MASK);
#endif
    assert_memory_equal(got, wanted, sizeof got);
    assert_true(rounds_up);
    assert_int_equal(raised, 0);
}

RUN_TESTS(CASE(an_element_has_the_same_bits_in_every_loop_and_place), CASE(the_number_of_threads_changes_no_bit),
          CASE(the_callers_floating_point_mode_changes_no_bit_and_is_kept))
