/* Atomic operations for kernels, on elements, record fields and tile memory.
 *
 * Each takes a pointer to a 32 or 64-bit integer, a float or a double, and returns the value that it found there:
 *
 *     const int slot = sley_atomic_add(&sley_at(counts, cell), 1);
 *
 * They order no other access. What one index writes plainly, another may read only in a later launch or phase. */
#ifndef SLEY_ATOMIC_H
#define SLEY_ATOMIC_H

#include <sley/detail/atomics.h>

/** Sums of reals depend on the order, which can change from run to run; a sum() parameter's don't. NaN wins a min or
 * max. */
#define sley_atomic_add(pointer, value) SLEY_WORD_(sley_atomic_add, SLEY_ON_NUMBER_(add, pointer))(pointer, value)
#define sley_atomic_min(pointer, value) SLEY_WORD_(sley_atomic_min, SLEY_ON_NUMBER_(minimum, pointer))(pointer, value)
#define sley_atomic_max(pointer, value) SLEY_WORD_(sley_atomic_max, SLEY_ON_NUMBER_(maximum, pointer))(pointer, value)

/** For integers only. */
#define sley_atomic_and(pointer, value) SLEY_WORD_(sley_atomic_and, SLEY_ON_INTEGER_(bit_and, pointer))(pointer, value)
#define sley_atomic_or(pointer, value) SLEY_WORD_(sley_atomic_or, SLEY_ON_INTEGER_(bit_or, pointer))(pointer, value)
#define sley_atomic_xor(pointer, value) SLEY_WORD_(sley_atomic_xor, SLEY_ON_INTEGER_(bit_xor, pointer))(pointer, value)

#define sley_atomic_load(pointer) SLEY_WORD_(sley_atomic_load, SLEY_ON_NUMBER_(load, pointer))(pointer)
#define sley_atomic_exchange(pointer, value) \
    SLEY_WORD_(sley_atomic_exchange, SLEY_ON_NUMBER_(exchange, pointer))(pointer, value)

/** Stores `value` if it finds the bits of `expected`. */
#define sley_atomic_compare_exchange(pointer, expected, value) \
    SLEY_WORD_(sley_atomic_compare_exchange, SLEY_ON_NUMBER_(compare_exchange, pointer))(pointer, expected, value)

#endif
