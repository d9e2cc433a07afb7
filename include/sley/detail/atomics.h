/* Atomic operations on the CPU. */
#ifndef SLEY_DETAIL_ATOMICS_H
#define SLEY_DETAIL_ATOMICS_H

#include <sley/detail/reduction_ops.h>
#include <sley/detail/watch.h>

SLEY_INLINE_ void sley_note_atomic_(const void *address, int size)
{
    int mark = sley_is_unwatched_;
    if (!__builtin_constant_p(mark) && __builtin_expect(__atomic_load_n(&sley_is_watching_, __ATOMIC_RELAXED), 0))
        sley_watch_atomic_(address, size);
}

/* `statement` leaves the value that it found in sley_old_. */
#define SLEY_DEFINE_ATOMIC_(op, name, T, parameters, statement) \
    SLEY_INLINE_ T sley_atomic_##op##_##name##_ parameters      \
    {                                                           \
        T sley_old_;                                            \
        sley_note_atomic_(sley_at_, sizeof(T));                 \
        statement;                                              \
        return sley_old_;                                       \
    }

#define SLEY_ATOMIC_BY_BUILT_IN_(op, name, T, built_in)             \
    SLEY_DEFINE_ATOMIC_(op, name, T, (T * sley_at_, T sley_value_), \
                        sley_old_ = built_in(sley_at_, sley_value_, __ATOMIC_RELAXED))

/* A minimum that changes nothing writes nothing, and so leaves the cache line shared. */
#define SLEY_ATOMIC_BY_RETRYING_(op, name, T, combine)                                                                 \
    SLEY_DEFINE_ATOMIC_(                                                                                               \
        op, name, T, (T * sley_at_, T sley_value_), T sley_new_;                                                       \
        __atomic_load(sley_at_, &sley_old_, __ATOMIC_RELAXED); do sley_new_ = combine(sley_old_, sley_value_); while ( \
            (sley_new_ != sley_old_ || sley_new_ == 0) &&                                                              \
            !__atomic_compare_exchange(sley_at_, &sley_old_, &sley_new_, true, __ATOMIC_RELAXED, __ATOMIC_RELAXED)))

#define SLEY_NUMBER_ATOMICS_(name, T)                                                                           \
    SLEY_ATOMIC_BY_RETRYING_(minimum, name, T, sley_minimum_##name##_)                                          \
    SLEY_ATOMIC_BY_RETRYING_(maximum, name, T, sley_maximum_##name##_)                                          \
    SLEY_DEFINE_ATOMIC_(load, name, T, (T * sley_at_), __atomic_load(sley_at_, &sley_old_, __ATOMIC_RELAXED))   \
    SLEY_DEFINE_ATOMIC_(exchange, name, T, (T * sley_at_, T sley_value_),                                       \
                        __atomic_exchange(sley_at_, &sley_value_, &sley_old_, __ATOMIC_RELAXED))                \
    SLEY_DEFINE_ATOMIC_(                                                                                        \
        compare_exchange, name, T, (T * sley_at_, T sley_expected_, T sley_value_), sley_old_ = sley_expected_; \
        __atomic_compare_exchange(sley_at_, &sley_old_, &sley_value_, false, __ATOMIC_RELAXED, __ATOMIC_RELAXED))

#define SLEY_INTEGER_ATOMICS_(name, T)                             \
    SLEY_NUMBER_ATOMICS_(name, T)                                  \
    SLEY_ATOMIC_BY_BUILT_IN_(add, name, T, __atomic_fetch_add)     \
    SLEY_ATOMIC_BY_BUILT_IN_(bit_and, name, T, __atomic_fetch_and) \
    SLEY_ATOMIC_BY_BUILT_IN_(bit_or, name, T, __atomic_fetch_or)   \
    SLEY_ATOMIC_BY_BUILT_IN_(bit_xor, name, T, __atomic_fetch_xor)

#define SLEY_REAL_ATOMICS_(T) SLEY_NUMBER_ATOMICS_(T, T) SLEY_ATOMIC_BY_RETRYING_(add, T, T, sley_sum_##T##_)

/* clang-format off */
/* NOLINTBEGIN(readability-non-const-parameter): the built-ins write through the pointers */
SLEY_INTEGER_ATOMICS_(int, int) SLEY_INTEGER_ATOMICS_(uint, unsigned)
SLEY_INTEGER_ATOMICS_(long, long) SLEY_INTEGER_ATOMICS_(ulong, unsigned long)
SLEY_INTEGER_ATOMICS_(llong, long long) SLEY_INTEGER_ATOMICS_(ullong, unsigned long long)
SLEY_REAL_ATOMICS_(float) SLEY_REAL_ATOMICS_(double)
/* NOLINTEND(readability-non-const-parameter) */

#define SLEY_INTEGER_CHOICES_(start)                                               \
    SLEY_CASE_(int *, start##_int_) SLEY_CASE_(unsigned *, start##_uint_)          \
    SLEY_CASE_(long *, start##_long_) SLEY_CASE_(unsigned long *, start##_ulong_)  \
    SLEY_CASE_(long long *, start##_llong_) SLEY_CASE_(unsigned long long *, start##_ullong_)
#define SLEY_ON_INTEGER_(op, pointer) SLEY_GENERIC_(&*(pointer), SLEY_INTEGER_CHOICES_(sley_atomic_##op))
#define SLEY_ON_NUMBER_(op, pointer) SLEY_GENERIC_(&*(pointer), SLEY_INTEGER_CHOICES_(sley_atomic_##op) \
    SLEY_CASE_(float *, sley_atomic_##op##_float_) SLEY_CASE_(double *, sley_atomic_##op##_double_))
/* clang-format on */

#endif
