// What the workloads' CUDA peers share.
#pragma once
#include "../peers/cuda.cuh"
#include "peers.h"

#include <cstdint>

__device__ inline int global_x()
{
    return blockIdx.x * blockDim.x + threadIdx.x;
}

__device__ inline int global_y()
{
    return blockIdx.y * blockDim.y + threadIdx.y;
}

__device__ inline int global_z()
{
    return blockIdx.z * blockDim.z + threadIdx.z;
}

// The sum over each group of `lanes` neighbours in a warp, which all of them get.
template <class T> __device__ T sum_over_lanes(T sum, int lanes)
{
    for (int distance = lanes / 2; distance > 0; distance /= 2)
        sum += __shfl_xor_sync(~0U, sum, distance);
    return sum;
}

template <class Operands> cudaStream_t stream_of(const Operands &on)
{
    return static_cast<cudaStream_t>(on.stream);
}
