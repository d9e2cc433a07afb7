// The macros in which the other device files are written, for CUDA. opencl.cl has the same ones.
#define sley_global
#define sley_shared
#define sley_constant
#define sley_table static __device__ const
#define sley_shared_storage __shared__
#define sley_inline static __forceinline__
#define sley_overloaded sley_inline
#define sley_value(lvalue) (lvalue)
#define sley_entry(most_threads) extern "C" __global__ void __launch_bounds__(most_threads)

// Without this, a tile's loops fetch each stride again, and the fetch queues behind the accesses to shared memory.
#if SLEY_IS_TILE && __CUDACC_VER_MAJOR__ >= 12 && __CUDA_ARCH__ >= 700
#define SLEY_READ_IN_PLACE __grid_constant__
#else
#define SLEY_READ_IN_PLACE
#endif

#define sley_thread_x threadIdx.x
#define sley_thread_y threadIdx.y
#define sley_threads_x blockDim.x
#define sley_threads_y blockDim.y
#define sley_block_x blockIdx.x
#define sley_block_y blockIdx.y
#define sley_block_z blockIdx.z
#define sley_blocks_x gridDim.x
#define sley_blocks_y gridDim.y
#define sley_blocks_z gridDim.z

#define sley_barrier() __syncthreads()
#define sley_phase_barrier() __syncthreads()
#define sley_expose(pointer) asm volatile("" : : "l"(pointer)) // see opencl.cl
#define sley_claim(flag) (atomicCAS(flag, 0, 1) == 0)
#define sley_stop_thread() asm volatile("exit;")

// `is_early` is 0 or 1, so no thread stops here. The tests hold the assembler to an order: all that goes into
// `prepared` is done before the wait, and loads of read-only data, which it would move up, come after it.
sley_inline void sley_await_kernel_ahead(unsigned is_early, unsigned prepared)
{
#if __CUDA_ARCH__ >= 900
    if (is_early) {
        unsigned time;
        if (is_early == (prepared | 2))
            sley_stop_thread();
        asm volatile("griddepcontrol.wait; griddepcontrol.launch_dependents; mov.u32 %0, %%clock;"
                     : "=r"(time)
                     :
                     : "memory");
        if (is_early == (time | 2))
            sley_stop_thread();
    }
#endif
}

// Holds a load where it stands, for later ones of the same element to share. If none does, the assembler drops it.
#define SLEY_PRELOAD_OF(type, constraint)         \
    sley_inline void sley_preload(type element)   \
    {                                             \
        asm volatile("" : : constraint(element)); \
    }
SLEY_PRELOAD_OF(float, "f")
SLEY_PRELOAD_OF(double, "d")

sley_inline void sley_prefetch(const void *address)
{
    asm volatile("prefetch.global.L2 [%0];" : : "l"(address));
}
#define sley_prefetching(element, later) (sley_prefetch(&(later)), element)

#define sley_add_atomically atomicAdd
#define sley_count_bits __popc
#define sley_high_product __umulhi
#define sley_leading_zeros __clz
#define sley_count_long_bits __popcll
#define sley_long_leading_zeros __clzll
#define sley_float_from_bits __uint_as_float
#define sley_double_from_bits __longlong_as_double

// `zero` is 0, but no compiler knows that, so nothing is contracted or shared across these.
#define sley_opaque_float(x, zero) __uint_as_float(__float_as_uint(x) ^ (zero))
#define sley_opaque_double(x, zero) __longlong_as_double(__double_as_longlong(x) ^ (long long)(zero))

// These only keep a multiply-add from being contracted, which CUDA does nowhere in a fused kernel.
#define sley_rounded_float(x, zero) (x)
#define sley_rounded_double(x, zero) (x)

sley_inline float sley_from_half(unsigned short bits)
{
    float value;
    asm("cvt.f32.f16 %0, %1;" : "=f"(value) : "h"(bits));
    return value;
}

#define SLEY_TO_HALF_FROM(type, suffix, constraint)                            \
    sley_inline unsigned short sley_to_half(type value)                        \
    {                                                                          \
        unsigned short bits;                                                   \
        asm("cvt.rn.f16." suffix " %0, %1;" : "=h"(bits) : constraint(value)); \
        return bits;                                                           \
    }
SLEY_TO_HALF_FROM(float, "f32", "f")
SLEY_TO_HALF_FROM(double, "f64", "d")

#define sley_memcpy memcpy
#define sley_memset memset

// The unit's error grows with the angle.
sley_inline float sley_fast_sin(float x)
{
    return fabsf(x) <= 64 ? __sinf(x) : sinf(x);
}

sley_inline float sley_fast_cos(float x)
{
    return fabsf(x) <= 64 ? __cosf(x) : cosf(x);
}

#define sley_fast_exp __expf
#define sley_fast_log __logf
#define sley_fast_pow __powf

sley_inline float sley_fast_divide(float x, float y)
{
    asm("div.full.f32 %0, %0, %1;" : "+f"(x) : "f"(y));
    return x;
}

#define SLEY_APPROXIMATE(name)                          \
    sley_inline float sley_fast_##name(float x)         \
    {                                                   \
        asm(#name ".approx.ftz.f32 %0, %0;" : "+f"(x)); \
        return x;                                       \
    }
SLEY_APPROXIMATE(sqrt)
SLEY_APPROXIMATE(rsqrt)
