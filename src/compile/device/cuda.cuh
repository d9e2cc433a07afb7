// The words in which the other device files are written, for CUDA. opencl.cl has the same ones.
#define sley_global
#define sley_local
#define sley_shared __shared__
#define sley_inline static __forceinline__
#define sley_entry(most_threads) extern "C" __global__ void __launch_bounds__(most_threads)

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
#define sley_claim(flag) (atomicCAS(flag, 0, 1) == 0)
