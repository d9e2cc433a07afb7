#include "../cuda.cuh"
#include "operands.h"

namespace
{

constexpr int n = COMPUTE_SIZE, side = 8 * n, options = n * n * n / 4;

__global__ void mandelbrot_kernel(int *counts)
{
    const float cx = global_x() * (2.5F / side) - 2, cy = global_y() * (2.5F / side) - 1.25F;
    int k = 0;
    for (float x = 0, y = 0; k < 256 && x * x + y * y <= 4; k++) {
        const float next = x * x - y * y + cx;
        y = 2 * x * y + cy;
        x = next;
    }
    counts[global_y() * side + global_x()] = k;
}

__device__ float normal(float x)
{
    return 0.5F + 0.5F * erff(x * 0.70710678F);
}

__global__ void black_scholes_kernel(float *call, float *put, const float *__restrict__ u)
{
    const int i = global_x();
    const float s = 50 + 20 * u[i], k = 50 + 20 * u[options + i], t = 1.25F + u[2 * options + i];
    const float spread = 0.3F * sqrtf(t), d = (logf(s / k) + 0.065F * t) / spread, owed = k * expf(-0.02F * t);
    const float price = s * normal(d) - owed * normal(d - spread);
    call[i] = price;
    put[i] = price - s + owed;
}

template <int Radius, int Planes> __global__ void stencil_kernel(float *__restrict__ to, const float *__restrict__ a)
{
    const int x = global_x(), y = global_y();
    if (min(x, y) < Radius || max(x, y) >= n - Radius)
        return;
#pragma unroll
    for (int j = 0; j < Planes; j++) {
        const int z = Radius + global_z() * Planes + j, i = (z * n + y) * n + x;
        if (z >= n - Radius)
            return;
        float sum = -2 * a[i];
#pragma unroll
        for (int r = 1; r <= Radius; r++)
            sum +=
                0.25F / r * (a[i - r * n * n] + a[i + r * n * n] + a[i - r * n] + a[i + r * n] + a[i - r] + a[i + r]);
        to[i] = sum;
    }
}

void mandelbrot(const void *data)
{
    const auto &on = *static_cast<const compute_operands *>(data);
    mandelbrot_kernel<<<dim3(side / 16, side / 16), dim3(16, 16), 0, stream_of(on)>>>(on.counts);
}

void black_scholes(const void *data)
{
    const auto &on = *static_cast<const compute_operands *>(data);
    black_scholes_kernel<<<options / 256, 256, 0, stream_of(on)>>>(on.call, on.put, on.cells);
}

template <int Radius, int Planes> void stencil(const void *data)
{
    const auto &on = *static_cast<const compute_operands *>(data);
    const dim3 grid(n / 64, n / 4, n / Planes), block(64, 4);
    stencil_kernel<Radius, Planes><<<grid, block, 0, stream_of(on)>>>(on.smoothed, on.cells);
}

} // namespace

const peer cuda_compute_peers[] = {
    {"mandelbrot", "CUDA", mandelbrot},
    {"black_scholes", "CUDA", black_scholes},
    {"stencil7", "CUDA", stencil<1, 1>},
    {"stencil7", "CUDA, 8 planes a thread", stencil<1, 8>},
    {"stencil25", "CUDA", stencil<4, 1>},
    {"stencil25", "CUDA, 8 planes a thread", stencil<4, 8>},
    {},
};
