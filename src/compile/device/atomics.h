// Atomic operations, overloaded by type and, on OpenCL, by address space. Those that a device lacks are
// made of compare-exchange.
// clang-format off
#define SLEY_ATOMIC(T, op, space) sley_overloaded T op(space T *at, T value)

#define SLEY_RETRIED(T, Bits, op, space, result)                                           \
    SLEY_ATOMIC(T, op, space)                                                              \
    {                                                                                      \
        union { T number; Bits bits; } seen, next;                                         \
        for (Bits before = *(volatile space Bits *)at;; before = seen.bits) {              \
            seen.bits = before;                                                            \
            const T old = seen.number;                                                     \
            next.number = result;                                                          \
            if (next.bits == before || (seen.bits = sley_swap_if((space Bits *)at, before, next.bits)) == before) \
                return old;                                                                \
        }                                                                                  \
    }

#define SLEY_NATIVE(T, As, op, space, function) \
    SLEY_ATOMIC(T, op, space) { return (T)function((space As *)at, (As)value); }

#define SLEY_ANY_NUMBER(T, Bits, space)                                                 \
    sley_overloaded T sley_atomic_load(space T *at) { return *(volatile space T *)at; } \
    sley_overloaded T sley_atomic_compare_exchange(space T *at, T expected, T value)    \
    {                                                                                   \
        union { T number; Bits bits; } old = {expected}, next = {value};                \
        old.bits = sley_swap_if((space Bits *)at, old.bits, next.bits);                 \
        return old.number;                                                              \
    }                                                                                   \
    SLEY_ATOMIC(T, sley_atomic_exchange, space)                                                     \
    {                                                                                   \
        union { T number; Bits bits; } both = {value};                                  \
        both.bits = sley_swap((space Bits *)at, both.bits);                             \
        return both.number;                                                             \
    }

#define SLEY_RETRIED_ORDER(T, Bits, space)                                         \
    SLEY_RETRIED(T, Bits, sley_atomic_min, space, value < old || value != value ? value : old) \
    SLEY_RETRIED(T, Bits, sley_atomic_max, space, value > old || value != value ? value : old)

#ifdef __OPENCL_VERSION__
#define SLEY_SWAPS(Bits, space, prefix)                                                  \
    sley_overloaded Bits sley_swap_if(space Bits *at, Bits expected, Bits value)         \
    {                                                                                    \
        return prefix##_cmpxchg(at, expected, value);                                    \
    }                                                                                    \
    sley_overloaded Bits sley_swap(space Bits *at, Bits value) { return prefix##_xchg(at, value); }

#define SLEY_NATIVE_INTEGER(T, Bits, space, prefix)                                          \
    SLEY_ANY_NUMBER(T, Bits, space)                                                          \
    SLEY_NATIVE(T, T, sley_atomic_add, space, prefix##_add) SLEY_NATIVE(T, T, sley_atomic_min, space, prefix##_min)  \
    SLEY_NATIVE(T, T, sley_atomic_max, space, prefix##_max) SLEY_NATIVE(T, T, sley_atomic_and, space, prefix##_and)  \
    SLEY_NATIVE(T, T, sley_atomic_or, space, prefix##_or) SLEY_NATIVE(T, T, sley_atomic_xor, space, prefix##_xor)
#define SLEY_REAL(T, Bits, space) \
    SLEY_ANY_NUMBER(T, Bits, space) SLEY_RETRIED_ORDER(T, Bits, space) SLEY_RETRIED(T, Bits, sley_atomic_add, space, old + value)
#define SLEY_WORDS(space)                                                                              \
    SLEY_SWAPS(unsigned, space, atomic) SLEY_NATIVE_INTEGER(int, unsigned, space, atomic)              \
    SLEY_NATIVE_INTEGER(unsigned, unsigned, space, atomic) SLEY_REAL(float, unsigned, space)
SLEY_WORDS(__global)
SLEY_WORDS(__local)

#if SLEY_LONG_ATOMICS
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
SLEY_SWAPS(unsigned long, __global, atom)
SLEY_SWAPS(unsigned long, __local, atom)
#define SLEY_DOUBLE(space) SLEY_REAL(double, unsigned long, space)
#define SLEY_LONG(T, space)                                                                                  \
    SLEY_ANY_NUMBER(T, unsigned long, space) SLEY_NATIVE(T, T, sley_atomic_add, space, atom_add)                         \
    SLEY_RETRIED_ORDER(T, unsigned long, space) SLEY_RETRIED(T, unsigned long, sley_atomic_and, space, old & value)      \
    SLEY_RETRIED(T, unsigned long, sley_atomic_or, space, old | value) SLEY_RETRIED(T, unsigned long, sley_atomic_xor, space, old ^ value)

SLEY_LONG(long, __global) SLEY_LONG(long, __local) SLEY_LONG(unsigned long, __global) SLEY_LONG(unsigned long, __local)
#ifdef cl_khr_fp64
SLEY_DOUBLE(__global) SLEY_DOUBLE(__local)
#endif
#endif

#else
#define sley_swap_if atomicCAS
#define sley_swap atomicExch
#define SLEY_INTEGER(T, Ordered, Bits)                                                           \
    SLEY_ANY_NUMBER(T, Bits, )                                                                   \
    SLEY_NATIVE(T, Bits, sley_atomic_add, , atomicAdd) SLEY_NATIVE(T, Ordered, sley_atomic_min, , atomicMin)             \
    SLEY_NATIVE(T, Ordered, sley_atomic_max, , atomicMax) SLEY_NATIVE(T, Bits, sley_atomic_and, , atomicAnd)             \
    SLEY_NATIVE(T, Bits, sley_atomic_or, , atomicOr) SLEY_NATIVE(T, Bits, sley_atomic_xor, , atomicXor)
#define SLEY_REAL(T, Bits) SLEY_ANY_NUMBER(T, Bits, ) SLEY_RETRIED_ORDER(T, Bits, ) SLEY_RETRIED(T, Bits, sley_retried_add, , old + value)

SLEY_INTEGER(int, int, unsigned) SLEY_INTEGER(unsigned, unsigned, unsigned)
SLEY_INTEGER(long, long long, unsigned long long) SLEY_INTEGER(unsigned long, unsigned long long, unsigned long long)
SLEY_REAL(float, unsigned) SLEY_REAL(double, unsigned long long)

// The hardware takes denormal floats for 0. A term this large can neither be changed by one nor cancel to one.
SLEY_ATOMIC(float, sley_atomic_add, ) { return fabsf(value) < 0x1p-100f ? sley_retried_add(at, value) : atomicAdd(at, value); }

#if __CUDA_ARCH__ >= 600
SLEY_NATIVE(double, double, sley_atomic_add, , atomicAdd)
#else
SLEY_ATOMIC(double, sley_atomic_add, ) { return sley_retried_add(at, value); }
#endif
#endif
    // clang-format on
