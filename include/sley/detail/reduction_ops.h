/* The built-in reductions on the CPU, for each type of number. They are called through pointers, which the compiler
 * sees through, so they are not forced inline. */
#ifndef SLEY_DETAIL_REDUCTION_OPS_H
#define SLEY_DETAIL_REDUCTION_OPS_H

#include <sley/types.h>
#include <sley/vector_math.h>

/* clang-format off */
#define SLEY_EACH_NUMBER_(X, extra)                                                                       \
    X(bool, bool, extra) X(char, char, extra) X(schar, signed char, extra) X(uchar, unsigned char, extra) \
    X(short, short, extra) X(ushort, unsigned short, extra) X(int, int, extra) X(uint, unsigned, extra)   \
    X(long, long, extra) X(ulong, unsigned long, extra) X(llong, long long, extra)                        \
    X(ullong, unsigned long long, extra) X(float, float, extra) X(double, double, extra)

#define SLEY_DEFINE_OP_(function, T, result) \
    SLEY_UNUSED_ static inline T function(T sley_a_, T sley_b_) { return (T)(result); }
#define SLEY_DEFINE_OPS_(name, T, unused)                                                                 \
    SLEY_DEFINE_OP_(sley_sum_##name##_, T, sley_a_ + sley_b_)                                             \
    SLEY_DEFINE_OP_(sley_minimum_##name##_, T, (sley_b_ < sley_a_) | SLEY_IS_NAN_(sley_b_) ? sley_b_ : sley_a_) \
    SLEY_DEFINE_OP_(sley_maximum_##name##_, T, (sley_b_ > sley_a_) | SLEY_IS_NAN_(sley_b_) ? sley_b_ : sley_a_)
#define SLEY_BITS_OF_REAL_(x) SLEY_GENERIC_(x, SLEY_CASE_(float, 32) SLEY_CASE_(double, 64) SLEY_DEFAULT_(0))
#define SLEY_IS_NAN_(x) (SLEY_BITS_OF_REAL_(x) == 32 ? __builtin_isnan((float)(x)) \
                       : SLEY_BITS_OF_REAL_(x) == 64 ? __builtin_isnan((double)(x)) : 0)

SLEY_EACH_NUMBER_(SLEY_DEFINE_OPS_, )

#ifdef __cplusplus
#define SLEY_COMPLEX_SUMS_
#else
SLEY_DEFINE_OP_(sley_sum_complex64_, float _Complex, sley_a_ + sley_b_)
SLEY_DEFINE_OP_(sley_sum_complex128_, double _Complex, sley_a_ + sley_b_)
#define SLEY_COMPLEX_SUMS_ SLEY_CASE_(float _Complex, sley_sum_complex64_) SLEY_CASE_(double _Complex, sley_sum_complex128_)
#endif

#define SLEY_OP_CHOICE_(name, T, start) SLEY_CASE_(T, start##name##_)
#define SLEY_OP_FOR_(T, start) SLEY_GENERIC_(*(T *)0, SLEY_EACH_NUMBER_(SLEY_OP_CHOICE_, start))
#define SLEY_SUM_FOR_(T) SLEY_GENERIC_(*(T *)0, \
    SLEY_EACH_NUMBER_(SLEY_OP_CHOICE_, sley_sum_) SLEY_COMPLEX_SUMS_ SLEY_EACH_VECTOR_(SLEY_VECTOR_CHOICE_, sley_vadd))

/* The identities of maximum and of minimum. */
#define SLEY_IS_SIGNED_(T) ((T)-1 < (T)1)
#define SLEY_MOST_INTEGER_(T) (UINT64_MAX >> (64 - 8 * sizeof(T) + SLEY_IS_SIGNED_(T)))
#define SLEY_IS_BOOL_(T) SLEY_GENERIC_(*(T *)0, SLEY_CASE_(bool, 1) SLEY_DEFAULT_(0))
#define SLEY_LEAST_(T) \
    (SLEY_BITS_OF_REAL_(*(T *)0) ? (T)-__builtin_inf() : SLEY_IS_BOOL_(T) ? (T)0 : (T)~SLEY_MOST_INTEGER_(T))
#define SLEY_MOST_(T) (SLEY_BITS_OF_REAL_(*(T *)0) ? (T)__builtin_inf() : (T)SLEY_MOST_INTEGER_(T))
/* clang-format on */

#endif
