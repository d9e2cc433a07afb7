// The words in which the other device files are written, for OpenCL C 1.2. cuda.cuh has the same ones.
#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif

#define sley_global __global
#define sley_local __local
#define sley_shared __local
#define sley_inline static inline __attribute__((always_inline))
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
#define sley_claim(flag) (atomic_cmpxchg(flag, 0, 1) == 0)

// What C++ and CUDA's library have, under their names.
#define alignas _Alignas
#define alignof _Alignof
#define static_assert _Static_assert
#define nearbyint rint
#define lrint (long)rint
#define llrint lrint
#define lround (long)round
#define llround lround
