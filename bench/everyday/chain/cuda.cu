#include "../cuda.cuh"
#include "operands.h"

namespace
{

constexpr int n = CHAIN_SIZE, m = n + 2;

__device__ float five_steps(float x)
{
    const float positive = fmaxf(1.5F * x + 0.25F, 0);
    return positive * positive + x;
}

__global__ void fused_kernel(float4 *y, const float4 *__restrict__ x)
{
    const float4 v = x[global_x()];
    y[global_x()] = make_float4(five_steps(v.x), five_steps(v.y), five_steps(v.z), five_steps(v.w));
}

void fused(const void *data)
{
    const auto &on = *static_cast<const chain_operands *>(data);
    fused_kernel<<<on.count / 4 / 256, 256, 0, stream_of(on)>>>(reinterpret_cast<float4 *>(on.y),
                                                                reinterpret_cast<const float4 *>(on.x));
}

__device__ int my_cell()
{
    return ((global_z() + 1) * m + global_y() + 1) * m + global_x() + 1;
}

// For a thread block of 16 warps.
__device__ void add_to(double *total, double value)
{
    __shared__ double warp_sums[16];
    const int thread = threadIdx.y * blockDim.x + threadIdx.x;
    value = sum_over_lanes(value, 32);
    if (thread % 32 == 0)
        warp_sums[thread / 32] = value;
    __syncthreads();
    if (thread < 32) {
        value = sum_over_lanes(warp_sums[thread % 16], 16);
        if (thread == 0)
            atomicAdd(total, value);
    }
}

__global__ void squares_kernel(double *total, const float4 *__restrict__ x)
{
    double sum = 0;
#pragma unroll
    for (int k = 0; k < 8; k++) {
        const float4 v = x[(blockIdx.x * 8 + k) * blockDim.x + threadIdx.x];
        sum += 2.25F * (v.x * v.x + v.y * v.y + v.z * v.z + v.w * v.w);
    }
    add_to(total, sum);
}

void squares(const void *data)
{
    const auto &on = *static_cast<const chain_operands *>(data);
    must(cudaMemsetAsync(on.scalars, 0, sizeof *on.scalars, stream_of(on)));
    squares_kernel<<<on.count / 4 / 8 / 512, 512, 0, stream_of(on)>>>(on.scalars,
                                                                      reinterpret_cast<const float4 *>(on.x));
}

__global__ void begin_kernel(double *u, double *r, double *p, double *scalars)
{
    const int i = my_cell(), number = (global_z() * n + global_y()) * n + global_x();
    u[i] = 0;
    r[i] = p[i] = 1;
    if (number < CG_SCALARS)
        scalars[number] = number == 0 ? n * n * n : 0;
}

// A step's `sums` are r.r before it, p.q, and r.r after it.
__global__ void apply_kernel(double *q, const double *__restrict__ p, double *sums)
{
    const int i = my_cell();
    q[i] = 6 * p[i] - p[i - 1] - p[i + 1] - p[i - m] - p[i + m] - p[i - m * m] - p[i + m * m];
    add_to(&sums[1], p[i] * q[i]);
}

__global__ void update_kernel(double *u, double *r, const double *__restrict__ p, const double *__restrict__ q,
                              double *sums)
{
    const int i = my_cell();
    const double alpha = sums[0] / sums[1], residual = r[i] - alpha * q[i];
    r[i] = residual;
    u[i] += alpha * p[i];
    add_to(&sums[2], residual * residual);
}

__global__ void redirect_kernel(double *p, const double *__restrict__ r, const double *__restrict__ sums)
{
    const int i = my_cell();
    p[i] = r[i] + sums[2] / sums[0] * p[i];
}

void cg(const void *data)
{
    const auto &on = *static_cast<const chain_operands *>(data);
    const dim3 grid(n / 64, n / 8, n), block(64, 8);
    begin_kernel<<<grid, block, 0, stream_of(on)>>>(on.u, on.r, on.p, on.scalars);
    for (int step = 0; step < CG_STEPS; step++) {
        double *const sums = on.scalars + 2 * step;
        apply_kernel<<<grid, block, 0, stream_of(on)>>>(on.q, on.p, sums);
        update_kernel<<<grid, block, 0, stream_of(on)>>>(on.u, on.r, on.p, on.q, sums);
        redirect_kernel<<<grid, block, 0, stream_of(on)>>>(on.p, on.r, sums);
    }
}

// The graph is captured again whenever the arrays have moved.
void cg_graph(const void *data)
{
    static cudaGraphExec_t executable;
    static chain_operands captured;
    const auto &on = *static_cast<const chain_operands *>(data);
    if (on.u != captured.u || on.scalars != captured.scalars) {
        cudaGraph_t graph;
        if (executable)
            must(cudaGraphExecDestroy(executable));
        must(cudaStreamBeginCapture(stream_of(on), cudaStreamCaptureModeThreadLocal));
        cg(data);
        must(cudaStreamEndCapture(stream_of(on), &graph));
        must(cudaGraphInstantiate(&executable, graph, 0));
        must(cudaGraphDestroy(graph));
        captured = on;
    }
    must(cudaGraphLaunch(executable, stream_of(on)));
}

} // namespace

const peer cuda_chain_peers[] = {
    {"chain", "CUDA, fused by hand", fused},
    {"squares", "CUDA, fused by hand", squares},
    {"cg", "CUDA", cg},
    {"cg", "a CUDA graph", cg_graph},
    {},
};
