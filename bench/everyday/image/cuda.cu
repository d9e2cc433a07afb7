#include "../cuda.cuh"
#include "operands.h"

namespace
{

constexpr int n = IMAGE_SIZE;
const dim3 block(64, 4), grid(n / 64, n / 4);

__device__ bool is_inside(int border)
{
    return global_x() >= border && global_y() >= border && global_x() < n - border && global_y() < n - border;
}

__device__ int my_pixel()
{
    return global_y() * n + global_x();
}

__global__ void grey_kernel(uint8_t *to, const uint8_t *__restrict__ a)
{
    const int i = my_pixel();
    to[i] = (77 * a[3 * i] + 150 * a[3 * i + 1] + 29 * a[3 * i + 2]) >> 8;
}

__global__ void blur_kernel(uint8_t *to, const uint8_t *__restrict__ a)
{
    if (!is_inside(2))
        return;
    const int i = my_pixel(), binomial[5] = {1, 4, 6, 4, 1};
    int sum = 128;
#pragma unroll
    for (int k = 0; k < 25; k++)
        sum += binomial[k / 5] * binomial[k % 5] * a[i + (k / 5 - 2) * n + k % 5 - 2];
    to[i] = sum >> 8;
}

__global__ void sobel_kernel(uint8_t *to, const uint8_t *__restrict__ a)
{
    if (!is_inside(1))
        return;
    const int i = my_pixel(), p = a[i + n + 1] - a[i - n - 1], q = a[i - n + 1] - a[i + n - 1];
    to[i] = min(255, abs(p + q + 2 * (a[i + 1] - a[i - 1])) + abs(p - q + 2 * (a[i + n] - a[i - n])));
}

__global__ void threshold_kernel(uint8_t *to, const uint8_t *__restrict__ a)
{
    to[my_pixel()] = a[my_pixel()] > 64 ? 255 : 0;
}

__global__ void threshold16_kernel(uint4 *to, const uint4 *__restrict__ a)
{
    const uint4 v = a[global_x()];
    const unsigned limit = 0x40404040;
    to[global_x()] =
        make_uint4(__vcmpgtu4(v.x, limit), __vcmpgtu4(v.y, limit), __vcmpgtu4(v.z, limit), __vcmpgtu4(v.w, limit));
}

__device__ int clamped(int i)
{
    return min(max(i, 0), n - 1);
}

template <int Rows> __global__ void convolve_kernel(float *to, const float *__restrict__ a, const float *__restrict__ w)
{
    const int top = Rows * global_y(), x = global_x();
    float sums[Rows] = {};
#pragma unroll
    for (int k = 0; k < 49; k++) {
#pragma unroll
        for (int j = 0; j < Rows; j++)
            sums[j] += w[k] * a[clamped(top + j + k / 7 - 3) * n + clamped(x + k % 7 - 3)];
    }
    for (int j = 0; j < Rows; j++)
        to[(top + j) * n + x] = sums[j];
}

const image_operands &operands_in(const void *data)
{
    return *static_cast<const image_operands *>(data);
}

void grey(const void *data)
{
    const auto &on = operands_in(data);
    grey_kernel<<<grid, block, 0, stream_of(on)>>>(on.greys, on.rgb);
}

void blur(const void *data)
{
    const auto &on = operands_in(data);
    blur_kernel<<<grid, block, 0, stream_of(on)>>>(on.blurred, on.greys);
}

void sobel(const void *data)
{
    const auto &on = operands_in(data);
    sobel_kernel<<<grid, block, 0, stream_of(on)>>>(on.gradient, on.blurred);
}

void threshold(const void *data)
{
    const auto &on = operands_in(data);
    threshold_kernel<<<grid, block, 0, stream_of(on)>>>(on.edges, on.gradient);
}

void threshold16(const void *data)
{
    const auto &on = operands_in(data);
    threshold16_kernel<<<n * n / 16 / 256, 256, 0, stream_of(on)>>>(reinterpret_cast<uint4 *>(on.edges),
                                                                    reinterpret_cast<const uint4 *>(on.gradient));
}

void pipeline(const void *data)
{
    grey(data);
    blur(data);
    sobel(data);
    threshold16(data);
}

template <int Rows> void convolve(const void *data)
{
    const auto &on = operands_in(data);
    convolve_kernel<Rows><<<dim3(grid.x, grid.y / Rows), block, 0, stream_of(on)>>>(on.convolved, on.field, on.weights);
}

} // namespace

const peer cuda_image_peers[] = {
    {"grey", "CUDA", grey},
    {"blur5", "CUDA", blur},
    {"sobel", "CUDA", sobel},
    {"threshold", "CUDA", threshold},
    {"threshold", "CUDA, 16 bytes", threshold16},
    {"pipeline", "CUDA", pipeline},
    {"conv7", "CUDA", convolve<1>},
    {"conv7", "CUDA, 4 rows a thread", convolve<4>},
    {},
};
