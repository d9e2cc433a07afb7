#include "algorithm/operator.h"

#include "algorithm/wide_sums.h"
#include "backend/cpu/cpu.h"
#include "base/os/lock.h"
#include "base/os/module.h"
#include "base/util.h"

#include <math.h>

/* Sums and products of signed numbers use the unsigned loops, which wrap. */
#define DEFINE(name, T, result, identity)                                  \
    static inline T name(T a, T b)                                         \
    {                                                                      \
        return (T)(result);                                                \
    }                                                                      \
    SLEY_DEFINE_OPERATOR_LOOPS_(name, T, name, identity, SLEY_VECTORIZED_) \
    static const sley_operator_ name##_loops = {NULL, SLEY_OPERATOR_LOOPS_(name)};

#define DEFINE_EXTREMES(T, least, most)     \
    DEFINE(min_##T, T, b < a ? b : a, most) \
    DEFINE(max_##T, T, b > a ? b : a, least)

/* The first choice is one instruction. Joined with the test for NaN, it would be a branch that is often mispredicted.
 */
#define DEFINE_REAL_EXTREME(name, T, beats, identity)                                       \
    static inline T choose_##name(T a, T b)                                                 \
    {                                                                                       \
        const T best = b beats a ? b : a;                                                   \
        return __builtin_expect_with_probability(__builtin_isnan(b), 0, 0.9999) ? b : best; \
    }                                                                                       \
    DEFINE(name, T, choose_##name(a, b), identity)
#define DEFINE_INTEGERS(bits)                                     \
    DEFINE(sum_uint##bits##_t, uint##bits##_t, a + b, 0)          \
    DEFINE(product_uint##bits##_t, uint##bits##_t, 1U * a * b, 1) \
    DEFINE_EXTREMES(uint##bits##_t, 0, UINT##bits##_MAX)          \
    DEFINE_EXTREMES(int##bits##_t, INT##bits##_MIN, INT##bits##_MAX)
#define DEFINE_REALS(T)                          \
    DEFINE(sum_##T, T, a + b, -0.0F)             \
    DEFINE(product_##T, T, a *b, 1)              \
    DEFINE_REAL_EXTREME(min_##T, T, <, INFINITY) \
    DEFINE_REAL_EXTREME(max_##T, T, >, -INFINITY)

DEFINE_INTEGERS(8)
DEFINE_INTEGERS(16)
DEFINE_INTEGERS(32)
DEFINE_INTEGERS(64)
DEFINE_REALS(float)
DEFINE_REALS(double)
DEFINE(min_bool, uint8_t, a &b, 1)

#define ROW(Wrapping, T)                                                                         \
    {                                                                                            \
        &sum_##Wrapping##_loops, &product_##Wrapping##_loops, &min_##T##_loops, &max_##T##_loops \
    }

static const sley_operator_ *const built_in[SLY_SCALARS][SLEY_MAX] = {
    [SLEY_BOOL] = {&max_uint8_t_loops, &min_bool_loops, &min_bool_loops, &max_uint8_t_loops},
    [SLEY_INT8] = ROW(uint8_t, int8_t),
    [SLEY_UINT8] = ROW(uint8_t, uint8_t),
    [SLEY_INT16] = ROW(uint16_t, int16_t),
    [SLEY_UINT16] = ROW(uint16_t, uint16_t),
    [SLEY_INT32] = ROW(uint32_t, int32_t),
    [SLEY_UINT32] = ROW(uint32_t, uint32_t),
    [SLEY_INT64] = ROW(uint64_t, int64_t),
    [SLEY_UINT64] = ROW(uint64_t, uint64_t),
    [SLEY_FLOAT32] = ROW(float, float),
    [SLEY_FLOAT64] = ROW(double, double),
};

/* The same operator, with the widest loops that this CPU has for it. */
static const sley_operator_ *widest_form(const sley_operator_ *op)
{
#ifdef __x86_64__
#define FORM(vectors, T)                                                                                             \
    {                                                                                                                \
        NULL, sley_identity_of_sum_##T, sley_pairs_of_sum_##T, sly_##vectors##_eights_of_##T, sley_lanes_of_sum_##T, \
            sley_runs_of_sum_##T, sley_scan_of_sum_##T                                                               \
    }
#define FORMS(T)                                         \
    {                                                    \
        &sum_##T##_loops, FORM(avx2, T), FORM(avx512, T) \
    }
    static const struct {
        const sley_operator_ *portable;
        sley_operator_ avx2, avx512;
    } sums[] = {FORMS(uint32_t), FORMS(uint64_t), FORMS(float), FORMS(double)};
    const int loop = sly_cpu_best_loop();
    for (size_t k = 0; loop > SLEY_LOOP_DENSE_ && k < sizeof sums / sizeof *sums; k++)
        if (op == sums[k].portable)
            return loop == SLEY_LOOP_AVX512_ ? &sums[k].avx512 : &sums[k].avx2;
#endif
    return op;
}

const sley_operator_ *sly_built_in_operator(sley_op op, sley_scalar scalar)
{
    return widest_form(built_in[scalar][op - SLEY_SUM]);
}

enum { FIRST_NUMBER = 1 << 16, UNNUMBERED = FIRST_NUMBER - 1 };

static sly_mutex lock;
typedef struct own_operator {
    const sley_operator_ *description;
    const int *number; /* if that is in a shared library, which may be closed */
} own_operator;

static own_operator *numbered;
static int numbered_count;

/* Without memory it gives a number that says so, and tries again the next time. */
int sley_number_operator_(const sley_operator_ *description, int *number)
{
    sly_lock_mutex(&lock);
    own_operator *const more = *number ? NULL : realloc(numbered, (size_t)(numbered_count + 1) * sizeof *more);
    if (more) {
        numbered = more;
        numbered[numbered_count] = (own_operator){description, sly_is_in_library(number) ? number : NULL};
        *number = FIRST_NUMBER + numbered_count++;
    }
    const int result = *number ? *number : UNNUMBERED;
    sly_unlock_mutex(&lock);
    return result;
}

static const sley_operator_ *find_numbered(sley_op op)
{
    sly_lock_mutex(&lock);
    const own_operator found =
        op >= FIRST_NUMBER && op - FIRST_NUMBER < numbered_count ? numbered[op - FIRST_NUMBER] : (own_operator){0};
    sly_unlock_mutex(&lock);
    return !found.number || sly_still_holds(found.number, &op, sizeof op) ? found.description : NULL;
}

static void choose_own(sly_call *call, sly_computation *job, sley_op op, int to, int from)
{
    job->mode = SLY_OWN_OP;
    if (!(job->op = find_numbered(op))) {
        call->status = op == UNNUMBERED
                           ? sly_out_of_memory()
                           : sly_fail(SLEY_ERROR_ARGUMENT, "%d is no operator, or its library has been closed", op);
        return;
    }
    const sley_kernel_ *const kernel = job->op->kernel();
    for (int k = 0; call->status == SLEY_OK && k < 2; k++)
        call->status = sly_check_element_type(&call->uses[k ? from : to], kernel->parameters[0].type,
                                              sly_phrase_of("operator %s is for", kernel->name).text);
    sly_require_type(call, to, !call->uses[to].view->type.record || !sly_is_blocked(call->uses[to].view),
                     "plain structs, as an array from sley_create does");
}

void sly_choose_operator(sly_call *call, sly_computation *job, sley_op op, int to, sley_type to_type, int from,
                         sley_type from_type)
{
    job->mode = op;
    if (call->status != SLEY_OK)
        return;
    if (op < SLEY_SUM || op > SLEY_ARGMAX) {
        choose_own(call, job, op, to, from);
        return;
    }
    sly_require_type(call, from,
                     from_type.lanes == 1 && from_type.scalar >= SLEY_BOOL && from_type.scalar <= SLEY_FLOAT64,
                     "integers or real numbers for this call and operator");
    if (sly_is_arg(op)) {
        sly_require_positions(call, to, INT64_MAX);
        return;
    }
    job->op = sly_built_in_operator(op, (sley_scalar)to_type.scalar);
    sly_require_type(call, to, job->op && to_type.lanes == 1, "integers, floats or doubles");
}

void sly_empty_result(void *result, const sly_computation *job, sley_type type)
{
    if (job->mode == SLEY_SUM || sly_is_arg(job->mode))
        memset(result, job->mode == SLEY_SUM ? 0 : -1, type.size);
    else
        job->op->identity(result);
}
