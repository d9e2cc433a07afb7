#pragma once
#include "../cuda.cuh"

// Lanes threads share a row. The rows fill whole blocks.
template <int Lanes>
static __global__ void spmv_kernel(float *y, const int *__restrict__ start, const int *__restrict__ column,
                                   const float *__restrict__ entry, const float *__restrict__ x)
{
    const int row = global_x() / Lanes, lane = global_x() % Lanes;
    float sum = 0;
    for (int k = start[row] + lane; k < start[row + 1]; k += Lanes)
        sum += entry[k] * x[column[k]];
    sum = sum_over_lanes(sum, Lanes);
    if (lane == 0)
        y[row] = sum;
}
