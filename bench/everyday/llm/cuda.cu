// The other GPU peers of these rows are PyTorch's, in python/everyday.py.
#include "../cuda.cuh"
#include "operands.h"

namespace
{

__global__ void matvec_kernel(float *y, const float *__restrict__ w, const float *__restrict__ x, int n)
{
    const int row = global_x() / 32, lane = global_x() % 32;
    float sum = 0;
    for (int k = lane; k < n; k += 32)
        sum += w[row * n + k] * x[k];
    sum = sum_over_lanes(sum, 32);
    if (lane == 0)
        y[row] = sum;
}

void matvec(const void *data)
{
    const auto &on = *static_cast<const llm_operands *>(data);
    matvec_kernel<<<on.n / 8, 256, 0, stream_of(on)>>>(on.u, on.w, on.v, on.n);
}

} // namespace

const peer cuda_llm_peers[] = {{"matvec", "CUDA, a warp a row", matvec}, {}};
