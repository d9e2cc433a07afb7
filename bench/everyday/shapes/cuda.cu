// The row-wise jobs' peers are in cuda_rows.cu.
#include "../sparse/spmv.cuh"
#include "packs.cuh"

namespace
{

const dim3 tile(64, 4);

// For a thread that takes this many rows of one column.
dim3 tiles_over(const shape_operands &on, int rows_each = 1)
{
    return {blocks_for(on.columns, tile.x), blocks_for(on.rows, tile.y * rows_each)};
}

__device__ int clamped(int i, int size)
{
    return min(max(i, 0), size - 1);
}

// A block of 32 x 8 threads sums 128 columns over Rows rows.
template <int Rows> __global__ void column_sum_kernel(const shape_operands on)
{
    __shared__ float parts[8][128];
    pack<float, 4> sums = {};
#pragma unroll 8
    for (int j = 0; j < Rows; j += 8) {
        const auto values = load<4, float>(on.x, (blockIdx.y * Rows + j + threadIdx.y) * on.columns + 4 * global_x());
        for (int k = 0; k < 4; k++)
            sums.at[k] += values.at[k];
    }
    for (int k = 0; k < 4; k++)
        parts[threadIdx.y][4 * threadIdx.x + k] = sums.at[k];
    __syncthreads();
    const int column = threadIdx.y * 32 + threadIdx.x;
    if (column >= 128)
        return;
    float sum = 0;
    for (const auto &part : parts)
        sum += part[column];
    atomicAdd(static_cast<float *>(on.y) + blockIdx.x * 128 + column, sum);
}

template <int Rows> void column_sum(const void *data)
{
    const auto &on = operands_in(data);
    must(cudaMemsetAsync(on.y, 0, on.columns * sizeof(float), stream_of(on)));
    column_sum_kernel<Rows><<<dim3(on.columns / 128, on.rows / Rows), dim3(32, 8), 0, stream_of(on)>>>(on);
}

// A thread loads its column of Planes + 2 cells first.
template <class T, int Planes>
__global__ void stencil_kernel(T *__restrict__ to, const T *__restrict__ a, int depth, int height, int width)
{
    const int x = global_x(), y = global_y(), front = blockIdx.z * Planes, plane = height * width;
    if (x < 1 || y < 1 || x >= width - 1 || y >= height - 1)
        return;
    T column[Planes + 2];
#pragma unroll
    for (int j = 0; j < Planes + 2; j++)
        column[j] = a[min(front + j, depth - 1) * plane + y * width + x];
#pragma unroll
    for (int j = 1; j <= Planes; j++) {
        const int i = min(front + j, depth - 1) * plane + y * width + x;
        const T around = column[j - 1] + column[j + 1] + a[i - width] + a[i + width] + a[i - 1] + a[i + 1];
        if (front + j < depth - 1)
            to[i] = around / 4 - 2 * column[j];
    }
}

template <class T, int Planes> void stencil(const void *data)
{
    const auto &on = operands_in(data);
    dim3 grid = tiles_over(on);
    grid.z = blocks_for(on.planes - 2, Planes);
    stencil_kernel<T, Planes><<<grid, tile, 0, stream_of(on)>>>(static_cast<T *>(on.y), static_cast<const T *>(on.x),
                                                                on.planes, on.rows, on.columns);
}

template <class T> struct taps {
    T at[7][7];
};

// A thread loads each of its (Rows + 6) x 7 inputs once.
template <class T, int Rows>
__global__ void convolve_kernel(T *__restrict__ to, const T *__restrict__ a, taps<T> w, int height, int width)
{
    const int top = Rows * global_y(), x = global_x();
    if (x >= width)
        return;
    T sums[Rows] = {};
#pragma unroll
    for (int r = 0; r < Rows + 6; r++) {
        const T *const line = a + clamped(top + r - 3, height) * width;
#pragma unroll
        for (int c = 0; c < 7; c++) {
            const T value = line[clamped(x + c - 3, width)];
#pragma unroll
            for (int j = 0; j < Rows; j++)
                if (r >= j && r < j + 7)
                    sums[j] += w.at[r - j][c] * value;
        }
    }
#pragma unroll
    for (int j = 0; j < Rows; j++)
        if (top + j < height)
            to[(top + j) * width + x] = sums[j];
}

template <class T, int Rows> void convolve(const void *data)
{
    const auto &on = operands_in(data);
    convolve_kernel<T, Rows>
        <<<tiles_over(on, Rows), tile, 0, stream_of(on)>>>(static_cast<T *>(on.y), static_cast<const T *>(on.x),
                                                           *static_cast<const taps<T> *>(on.taps), on.rows, on.columns);
}

__global__ void add_kernel(const shape_operands on)
{
    auto sums = load<4, float>(on.x, 4 * global_x());
    const auto others = load<4, float>(on.v, 4 * global_x());
    for (int k = 0; k < 4; k++)
        sums.at[k] += others.at[k];
    store(on.y, 4 * global_x(), sums);
}

__global__ void scale_kernel(const shape_operands on)
{
    auto values = load<4, float>(on.x, 4 * global_x());
    for (int k = 0; k < 4; k++)
        values.at[k] *= static_cast<const float *>(on.v)[(4U * global_x() + k) % 3];
    store(on.y, 4 * global_x(), values);
}

// Takes the arrays as they lie, 16 bytes a thread. They fill whole blocks.
template <void Kernel(shape_operands)> void flat(const void *data)
{
    const auto &on = operands_in(data);
    Kernel<<<on.rows * on.columns / 1024, 256, 0, stream_of(on)>>>(on);
}

template <int Lanes> void spmv(const void *data)
{
    const auto &on = operands_in(data);
    spmv_kernel<Lanes><<<on.rows / 256 * Lanes, 256, 0, stream_of(on)>>>(static_cast<float *>(on.y), on.start,
                                                                         on.column, static_cast<const float *>(on.x),
                                                                         static_cast<const float *>(on.v));
}

// Lanes threads share a body, and the block stages the others in shared memory. The count is a multiple of 1,024.
template <int Lanes> __global__ void force_kernel(float *force, const float4 *__restrict__ body, int count)
{
    __shared__ float4 staged[1024];
    const int i = global_x() / Lanes, lane = global_x() % Lanes;
    const float4 mine = body[i];
    float sums[3] = {};
    for (int first = 0; first < count; first += 1024) {
        __syncthreads();
        for (int j = 0; j < 1024; j += 256)
            staged[j + threadIdx.x] = body[first + j + threadIdx.x];
        __syncthreads();
#pragma unroll 8
        for (int j = 0; j < 1024; j += Lanes) {
            const float4 other = staged[j + lane];
            const float d[] = {other.x - mine.x, other.y - mine.y, other.z - mine.z};
            const float squared = d[0] * d[0] + d[1] * d[1] + d[2] * d[2] + FORCE_SOFTENING;
            const float pull = other.w / (squared * sqrtf(squared));
            for (int axis = 0; axis < 3; axis++)
                sums[axis] += pull * d[axis];
        }
    }
    for (int axis = 0; axis < 3; axis++) {
        const float sum = sum_over_lanes(sums[axis], Lanes);
        if (lane == 0)
            force[3 * i + axis] = sum;
    }
}

template <int Lanes> void force(const void *data)
{
    const auto &on = operands_in(data);
    force_kernel<Lanes><<<on.rows / 256 * Lanes, 256, 0, stream_of(on)>>>(static_cast<float *>(on.y),
                                                                          static_cast<const float4 *>(on.x), on.rows);
}

__global__ void lattice_kernel(float *__restrict__ to, const float *__restrict__ from, int height, int width)
{
    constexpr int cx[] = LATTICE_X, cy[] = LATTICE_Y;
    constexpr float weight[] = LATTICE_WEIGHTS;
    const int x = global_x(), y = global_y();
    if (x >= width || y >= height)
        return;
    const int xs[] = {x > 0 ? x - 1 : width - 1, x, x < width - 1 ? x + 1 : 0};
    const int ys[] = {y > 0 ? y - 1 : height - 1, y, y < height - 1 ? y + 1 : 0};
    float f[9], density = 0, px = 0, py = 0;
#pragma unroll
    for (int q = 0; q < 9; q++) {
        f[q] = from[(q * height + ys[1 - cy[q]]) * width + xs[1 - cx[q]]];
        density += f[q];
        px += cx[q] * f[q];
        py += cy[q] * f[q];
    }
    const float ux = px / density, uy = py / density, isotropic = 1 - 1.5F * (ux * ux + uy * uy);
#pragma unroll
    for (int q = 0; q < 9; q++) {
        const float along = cx[q] * ux + cy[q] * uy;
        const float equilibrium = weight[q] * density * (isotropic + along * (3 + 4.5F * along));
        to[(q * height + y) * width + x] = f[q] + RELAXATION * (equilibrium - f[q]);
    }
}

// A thread takes Rows pixels of a column, so that they share loads.
template <int Rows>
__global__ void bilateral_kernel(float *__restrict__ to, const float *__restrict__ a, int height, int width)
{
    const int top = Rows * global_y(), x = global_x();
    float window[Rows + 4][5];
#pragma unroll
    for (int k = 0; k < (Rows + 4) * 5; k++)
        window[k / 5][k % 5] = a[clamped(top + k / 5 - 2, height) * width + clamped(x + k % 5 - 2, width)];
#pragma unroll
    for (int j = 0; j < Rows; j++) {
        float total = 0, weights = 0;
#pragma unroll
        for (int k = 0; k < 25; k++) {
            const int dy = k / 5 - 2, dx = k % 5 - 2;
            const float value = window[j + k / 5][k % 5], step = value - window[j + 2][2];
            const float weight = expf(-SPACE_FALLOFF * (dy * dy + dx * dx) - RANGE_FALLOFF * step * step);
            total += weight * value;
            weights += weight;
        }
        if (top + j < height && x < width)
            to[(top + j) * width + x] = total / weights;
    }
}

template <void Kernel(float *, const float *, int, int), int RowsEach> void over_image(const void *data)
{
    const auto &on = operands_in(data);
    Kernel<<<tiles_over(on, RowsEach), tile, 0, stream_of(on)>>>(static_cast<float *>(on.y),
                                                                 static_cast<const float *>(on.x), on.rows, on.columns);
}

} // namespace

const peer cuda_shapes_peers[] = {
    {"column_sum", "CUDA, 128 rows a block", column_sum<128>},
    {"column_sum", "CUDA, 512 rows a block", column_sum<512>},
    {"stencil7/301x317x331", "CUDA, 4 planes a thread", stencil<float, 4>},
    {"stencil7/301x317x331", "CUDA, 8 planes a thread", stencil<float, 8>},
    {"stencil7/double", "CUDA, 4 planes a thread", stencil<double, 4>},
    {"stencil7/double", "CUDA, 8 planes a thread", stencil<double, 8>},
    {"conv7/5003x6007", "CUDA, 4 rows a thread", convolve<float, 4>},
    {"conv7/5003x6007", "CUDA, 8 rows a thread", convolve<float, 8>},
    {"conv7/double", "CUDA, 4 rows a thread", convolve<double, 4>},
    {"conv7/double", "CUDA, 8 rows a thread", convolve<double, 8>},
    {"add", "CUDA, 16 bytes", flat<add_kernel>},
    {"scale/2^23x3", "CUDA, 16 bytes", flat<scale_kernel>},
    {"spmv/3", "CUDA, a thread a row", spmv<1>},
    {"spmv/3", "CUDA, 2 threads a row", spmv<2>},
    {"spmv/500", "CUDA, a warp a row", spmv<32>},
    {"force/4096", "CUDA, 8 threads a body", force<8>},
    {"force/4096", "CUDA, a warp a body", force<32>},
    {"force/65536", "CUDA, 4 threads a body", force<4>},
    {"force/65536", "CUDA, 16 threads a body", force<16>},
    {"lattice", "CUDA", over_image<lattice_kernel, 1>},
    {"bilateral", "CUDA", over_image<bilateral_kernel<1>, 1>},
    {"bilateral", "CUDA, 4 rows a thread", over_image<bilateral_kernel<4>, 4>},
    {},
};
