// The macros in which the other device files are written, for OpenCL C 1.2. cuda.cuh has the same ones.
#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif
#if SLEY_EXACT
#pragma OPENCL FP_CONTRACT OFF
#endif

#define sley_global __global
#define sley_shared __local
#define sley_constant __constant
#define sley_table __constant
#define sley_shared_storage __local
#define sley_inline static inline __attribute__((always_inline))
#define sley_overloaded sley_inline __attribute__((overloadable))
#define sley_value(lvalue) ((void)0, lvalue) // NVIDIA's compiler hangs on an argument that is a struct in memory
#define sley_entry(most_threads) __kernel void

#define sley_thread_x ((unsigned)get_local_id(0))
#define sley_thread_y ((unsigned)get_local_id(1))
#define sley_threads_x ((unsigned)get_local_size(0))
#define sley_threads_y ((unsigned)get_local_size(1))
#define sley_block_x ((unsigned)get_group_id(0))
#define sley_block_y ((unsigned)get_group_id(1))
#define sley_block_z ((unsigned)get_group_id(2))
#define sley_blocks_x ((unsigned)get_num_groups(0))
#define sley_blocks_y ((unsigned)get_num_groups(1))
#define sley_blocks_z ((unsigned)get_num_groups(2))

#define sley_barrier() barrier(CLK_LOCAL_MEM_FENCE)
#define sley_phase_barrier() barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)
// NVIDIA's compiler keeps values across barriers if it can show that no other pointer reaches them.
#ifdef __NV_CL_C_VERSION
#define sley_expose(pointer) asm volatile("" : : "l"(pointer))
#else
#define sley_expose(pointer)
#endif
#define sley_claim(flag) (atomic_cmpxchg(flag, 0, 1) == 0)
#define sley_stop_thread() // there is no way to
#define sley_await_kernel_ahead(is_early, prepared)

#define sley_add_atomically atomic_add
#define sley_count_bits popcount
#define sley_high_product mul_hi
#define sley_leading_zeros clz
#define sley_count_long_bits popcount
#define sley_long_leading_zeros clz
#define sley_float_from_bits as_float
#define sley_double_from_bits as_double

#define sley_opaque_float(x, zero) as_float(as_uint(x) ^ (zero))
#define sley_opaque_double(x, zero) as_double(as_ulong(x) ^ (ulong)(zero))
#define sley_rounded_float sley_opaque_float
#define sley_rounded_double sley_opaque_double

sley_inline float sley_from_half(unsigned short bits)
{
    return vload_half(0, (const half *)&bits);
}

#define SLEY_TO_HALF_FROM(type)                             \
    sley_overloaded unsigned short sley_to_half(type value) \
    {                                                       \
        unsigned short bits;                                \
        vstore_half_rte(value, 0, (half *)&bits);           \
        return bits;                                        \
    }
SLEY_TO_HALF_FROM(float)
#ifdef cl_khr_fp64
SLEY_TO_HALF_FROM(double)
#endif

// OpenCL promises nothing of the native functions, and only NVIDIA's are known to be as good as CUDA's.
#ifdef __NV_CL_C_VERSION
#define SLEY_NATIVE_MATH(name) native_##name
#else
#define SLEY_NATIVE_MATH(name) name
#endif
sley_inline float sley_fast_sin(float x)
{
    return fabs(x) <= 64 ? SLEY_NATIVE_MATH(sin)(x) : sin(x);
}

sley_inline float sley_fast_cos(float x)
{
    return fabs(x) <= 64 ? SLEY_NATIVE_MATH(cos)(x) : cos(x);
}

#define sley_fast_exp SLEY_NATIVE_MATH(exp)
#define sley_fast_log SLEY_NATIVE_MATH(log)
#define sley_fast_sqrt SLEY_NATIVE_MATH(sqrt)
#define sley_fast_rsqrt SLEY_NATIVE_MATH(rsqrt)
#define sley_fast_pow(x, y) SLEY_NATIVE_MATH(exp2)((y)*SLEY_NATIVE_MATH(log2)(x))
#define sley_fast_divide(x, y) ((x) / (y))

#define SLEY_MEMCPY(to_space, from_space)                                                                          \
    sley_overloaded to_space void *sley_memcpy(to_space void *to, from_space const void *from, unsigned long size) \
    {                                                                                                              \
        for (unsigned long k = 0; k < size; k++)                                                                   \
            ((to_space char *)to)[k] = ((from_space const char *)from)[k];                                         \
        return to;                                                                                                 \
    }
#define SLEY_MEMORY_FUNCTIONS(space)                                                       \
    SLEY_MEMCPY(space, __private)                                                          \
    SLEY_MEMCPY(space, __global)                                                           \
    SLEY_MEMCPY(space, __constant)                                                         \
    SLEY_MEMCPY(space, __local)                                                            \
    sley_overloaded space void *sley_memset(space void *to, int value, unsigned long size) \
    {                                                                                      \
        for (unsigned long k = 0; k < size; k++)                                           \
            ((space char *)to)[k] = value;                                                 \
        return to;                                                                         \
    }
SLEY_MEMORY_FUNCTIONS(__private)
SLEY_MEMORY_FUNCTIONS(__global)
SLEY_MEMORY_FUNCTIONS(__local)

// What C++ has, under its names.
#define alignof _Alignof
#define static_assert _Static_assert
