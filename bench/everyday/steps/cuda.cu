// Plain time steps, one launch for each loop. A thread takes one cell, or ROWS of them along the first axis.
#include "../cuda.cuh"
#include "operands.h"

namespace
{

const dim3 block(64, 4);

void copy_start(const steps_operands &on, int field_count, int64_t cells)
{
    for (int k = 0; k < field_count; k++)
        must(cudaMemcpyAsync(on.fields[k], on.start, cells * sizeof(float), cudaMemcpyDeviceToDevice, stream_of(on)));
}

dim3 grid_for(int n, int rows)
{
    return dim3(blocks_for(n, block.x), blocks_for(n, block.y * rows));
}

template <int ROWS> __global__ void heat_kernel(float *__restrict__ next, const float *__restrict__ u, int n)
{
    const int x = global_x(), first = global_y() * ROWS;
#pragma unroll
    for (int y = first; y < first + ROWS; y++) {
        const int i = y * n + x;
        if (x > 0 && x < n - 1 && y > 0 && y < n - 1)
            next[i] = u[i] + 0.2F * (u[i - n] + u[i + n] + u[i - 1] + u[i + 1] - 4 * u[i]);
    }
}

template <int ROWS> void heat(const void *data)
{
    const auto &on = *static_cast<const steps_operands *>(data);
    copy_start(on, 1, on.n * on.n);
    for (int step = 0; step < TIME_STEPS; step++)
        heat_kernel<ROWS>
            <<<grid_for(on.n, ROWS), block, 0, stream_of(on)>>>(on.fields[1 - step % 2], on.fields[step % 2], on.n);
}

template <int ROWS> __global__ void heat3d_kernel(float *__restrict__ next, const float *__restrict__ u, int n)
{
    const int x = global_x(), y = global_y(), first = blockIdx.z * ROWS, plane = n * n;
    if (x == 0 || x >= n - 1 || y == 0 || y >= n - 1)
        return;
#pragma unroll
    for (int z = first; z < first + ROWS; z++) {
        const int i = z * plane + y * n + x;
        if (z > 0 && z < n - 1)
            next[i] =
                u[i] + 0.1F * (u[i - plane] + u[i + plane] + u[i - n] + u[i + n] + u[i - 1] + u[i + 1] - 6 * u[i]);
    }
}

template <int ROWS> void heat3d(const void *data)
{
    const auto &on = *static_cast<const steps_operands *>(data);
    dim3 grid = grid_for(on.n, 1);
    grid.z = blocks_for(on.n, ROWS);
    copy_start(on, 1, on.n * on.n * on.n);
    for (int step = 0; step < TIME_STEPS; step++)
        heat3d_kernel<ROWS><<<grid, block, 0, stream_of(on)>>>(on.fields[1 - step % 2], on.fields[step % 2], on.n);
}

template <int ROWS>
__global__ void reaction_kernel(float *__restrict__ next_u, float *__restrict__ next_v, const float *__restrict__ u,
                                const float *__restrict__ v, int n)
{
    const int x = global_x(), first = global_y() * ROWS;
    const int left = x == 0 ? n - 1 : -1, right = x == n - 1 ? 1 - n : 1;
#pragma unroll
    for (int y = first; y < first + ROWS; y++) {
        if (x >= n || y >= n)
            return;
        const int i = y * n + x, up = y == 0 ? (n - 1) * n : -n, down = y == n - 1 ? (1 - n) * n : n;
        const float a = u[i], b = v[i], reaction = a * b * b;
        const float around_a = u[i + up] + u[i + down] + u[i + left] + u[i + right];
        const float around_b = v[i + up] + v[i + down] + v[i + left] + v[i + right];
        next_u[i] = a + 0.16F * (around_a - 4 * a) - reaction + 0.035F * (1 - a);
        next_v[i] = b + 0.08F * (around_b - 4 * b) + reaction - 0.095F * b;
    }
}

template <int ROWS> void reaction(const void *data)
{
    const auto &on = *static_cast<const steps_operands *>(data);
    copy_start(on, 2, on.n * on.n);
    for (int step = 0; step < TIME_STEPS; step++) {
        float *const *const now = on.fields + 2 * (step % 2), *const *const next = on.fields + 2 * (1 - step % 2);
        reaction_kernel<ROWS>
            <<<grid_for(on.n, ROWS), block, 0, stream_of(on)>>>(next[0], next[1], now[0], now[1], on.n);
    }
}

template <int ROWS>
__global__ void h_kernel(float *__restrict__ hx, float *__restrict__ hy, const float *__restrict__ e, int n)
{
    const int x = global_x(), first = global_y() * ROWS;
#pragma unroll
    for (int y = first; y < first + ROWS; y++) {
        const int i = y * n + x;
        if (x < n - 1 && y < n - 1) {
            hx[i] -= 0.5F * (e[i + n] - e[i]);
            hy[i] += 0.5F * (e[i + 1] - e[i]);
        }
    }
}

template <int ROWS>
__global__ void e_kernel(float *__restrict__ e, const float *__restrict__ hx, const float *__restrict__ hy, int n)
{
    const int x = global_x(), first = global_y() * ROWS;
#pragma unroll
    for (int y = first; y < first + ROWS; y++) {
        const int i = y * n + x;
        if (x > 0 && x < n - 1 && y > 0 && y < n - 1)
            e[i] += 0.5F * (hy[i] - hy[i - 1] - hx[i] + hx[i - n]);
    }
}

template <int ROWS> void yee(const void *data)
{
    const auto &on = *static_cast<const steps_operands *>(data);
    float *const e = on.fields[0], *const hx = on.fields[1], *const hy = on.fields[2];
    copy_start(on, 3, on.n * on.n);
    for (int step = 0; step < TIME_STEPS; step++) {
        h_kernel<ROWS><<<grid_for(on.n, ROWS), block, 0, stream_of(on)>>>(hx, hy, e, on.n);
        e_kernel<ROWS><<<grid_for(on.n, ROWS), block, 0, stream_of(on)>>>(e, hx, hy, on.n);
    }
}

} // namespace

const peer cuda_steps_peers[] = {
    {"heat", "CUDA", heat<1>},
    {"heat", "CUDA, 4 rows a thread", heat<4>},
    {"heat3d", "CUDA", heat3d<1>},
    {"heat3d", "CUDA, 8 planes a thread", heat3d<8>},
    {"reaction", "CUDA", reaction<1>},
    {"reaction", "CUDA, 4 rows a thread", reaction<4>},
    {"yee", "CUDA", yee<1>},
    {"yee", "CUDA, 4 rows a thread", yee<4>},
    {},
};
