// Softmax, the normalisations and the matrix-vector product, with each row read once and kept in registers.
#include "packs.cuh"

namespace
{

enum job { SOFTMAX, RMSNORM, LAYERNORM, MATVEC };

// Combines the values of each group of Lanes threads, which is a part of a warp or the whole block.
template <int Lanes, class T, class Combine> __device__ T reduce(T value, Combine combine)
{
    constexpr int in_warp = Lanes < 32 ? Lanes : 32, warps = Lanes / 32;
    for (int distance = in_warp / 2; distance > 0; distance /= 2)
        value = combine(value, __shfl_xor_sync(~0U, value, distance));
    if constexpr (warps > 1) {
        __shared__ T of_warp[warps];
        __syncthreads();
        if (threadIdx.x % 32 == 0)
            of_warp[threadIdx.x / 32] = value;
        __syncthreads();
        value = reduce<warps>(of_warp[threadIdx.x % warps], combine);
    }
    return value;
}

template <int Lanes, class T> __device__ T total_of(T value)
{
    return reduce<Lanes>(value, [](T a, T b) { return a + b; });
}

template <int Lanes, class T> __device__ T maximum_of(T value)
{
    return reduce<Lanes>(value, [](T a, T b) { return fmax(a, b); });
}

// A job's sum, and beside it softmax's maximum or the layer normalisation's plain sum.
template <class T> struct totals {
    T sum, other;
};

// A thread's share of Lanes * Items * Width columns of a row. The row's length is a multiple of Width.
template <job Job, class T, int Lanes, int Items, int Width> struct share {
    static constexpr int span = Lanes * Items * Width;
    const shape_operands &on;
    const int row, first;
    pack<T, Width> items[Items];

    __device__ share(const shape_operands &on, int row, int part)
        : on(on), row(row), first(part * span + threadIdx.x % Lanes * Width)
    {
#pragma unroll
        for (int j = 0; j < Items; j++) {
            for (T &value : items[j].at)
                value = Job == SOFTMAX ? -INFINITY : 0;
            if (column(j) < on.columns)
                items[j] = load<Width, T>(on.x, row * on.columns + column(j));
        }
    }

    __device__ int column(int item) const
    {
        return first + item * Lanes * Width;
    }

    // Calls visit(value, its element of v, its element of w) for each value. Loads that are not used cost nothing.
    template <class Visit> __device__ void for_each(Visit visit)
    {
#pragma unroll
        for (int j = 0; j < Items; j++) {
            const int at = min(column(j), on.columns - Width);
            const auto v = Job == SOFTMAX ? items[j] : load<Width, T>(on.v, at);
            const auto w = Job == LAYERNORM ? load<Width, T>(on.w, at) : v;
#pragma unroll
            for (int k = 0; k < Width; k++)
                visit(items[j].at[k], v.at[k], w.at[k]);
        }
    }

    __device__ void exponentiate(T top)
    {
        for_each([&](T &x, T, T) { x = exp(x - top); });
    }

    // Leaves softmax's values exponentiated.
    __device__ totals<T> add_up()
    {
        T sum = 0, other = 0;
        if constexpr (Job == SOFTMAX) {
            other = -INFINITY;
            for_each([&](T x, T, T) { other = fmax(other, x); });
            other = maximum_of<Lanes>(other);
            exponentiate(other);
            for_each([&](T x, T, T) { sum += x; });
        } else {
            for_each([&](T x, T v, T) { sum += x * (Job == MATVEC ? v : x); });
        }
        if constexpr (Job == LAYERNORM) {
            for_each([&](T x, T, T) { other += x; });
            other = total_of<Lanes>(other);
        }
        return {total_of<Lanes>(sum), other};
    }

    __device__ void normalise(totals<T> of_row)
    {
        const T mean = Job == LAYERNORM ? of_row.other / on.columns : 0;
        const T scale = Job == SOFTMAX ? 1 / of_row.sum : rsqrt(of_row.sum / on.columns - mean * mean + T(1e-5));
        for_each([&](T &x, T gain, T bias) {
            x = (x - mean) * scale;
            if (Job != SOFTMAX)
                x *= gain;
            if (Job == LAYERNORM)
                x += bias;
        });
#pragma unroll
        for (int j = 0; j < Items; j++)
            if (column(j) < on.columns)
                store(on.y, row * on.columns + column(j), items[j]);
    }
};

constexpr __host__ __device__ int block_for(int lanes)
{
    return lanes > 32 ? lanes : 256;
}

template <job Job, class T, int Lanes, int Items, int Width>
__global__ void __launch_bounds__(block_for(Lanes)) whole_row_kernel(const shape_operands on)
{
    share<Job, T, Lanes, Items, Width> mine(on, global_x() / Lanes, 0);
    const totals<T> of_row = mine.add_up();
    if constexpr (Job != MATVEC)
        mine.normalise(of_row);
    else if (threadIdx.x % Lanes == 0)
        static_cast<T *>(on.y)[mine.row] = of_row.sum;
}

// The rows fill whole blocks.
template <job Job, class T, int Lanes, int Items, int Width> void whole_rows(const void *data)
{
    const auto &on = operands_in(data);
    constexpr int block = block_for(Lanes);
    whole_row_kernel<Job, T, Lanes, Items, Width><<<on.rows / (block / Lanes), block, 0, stream_of(on)>>>(on);
}

// A long row is split among up to 256 blocks. One pass leaves their totals in the scratch, and the next combines them.
template <job Job> using part_share = share<Job, float, 256, 4, 4>;

template <job Job> __global__ void __launch_bounds__(256) add_up_parts_kernel(const shape_operands on)
{
    const totals<float> of_part = part_share<Job>(on, blockIdx.y, blockIdx.x).add_up();
    if (threadIdx.x == 0)
        static_cast<totals<float> *>(on.scratch)[blockIdx.y * 256 + blockIdx.x] = of_part;
}

template <job Job> __device__ totals<float> combine_parts(const shape_operands &on, int parts)
{
    totals<float> part = {0, -INFINITY};
    if (threadIdx.x < parts)
        part = static_cast<const totals<float> *>(on.scratch)[blockIdx.y * 256 + threadIdx.x];
    if constexpr (Job == SOFTMAX) {
        const float top = maximum_of<256>(part.other);
        part = {part.sum * expf(part.other - top), top};
    }
    return {total_of<256>(part.sum), part.other};
}

template <job Job> __global__ void __launch_bounds__(256) finish_parts_kernel(const shape_operands on, int parts)
{
    if constexpr (Job == MATVEC) {
        const float sum = combine_parts<Job>(on, parts).sum;
        if (threadIdx.x == 0)
            static_cast<float *>(on.y)[blockIdx.y] = sum;
    } else {
        part_share<Job> mine(on, blockIdx.y, blockIdx.x);
        const totals<float> of_row = combine_parts<Job>(on, parts);
        if constexpr (Job == SOFTMAX)
            mine.exponentiate(of_row.other);
        mine.normalise(of_row);
    }
}

template <job Job> void split_rows(const void *data)
{
    const auto &on = operands_in(data);
    const int parts = blocks_for(on.columns, part_share<Job>::span);
    add_up_parts_kernel<Job><<<dim3(parts, on.rows), 256, 0, stream_of(on)>>>(on);
    finish_parts_kernel<Job><<<dim3(Job == MATVEC ? 1 : parts, on.rows), 256, 0, stream_of(on)>>>(on, parts);
}

} // namespace

// clang-format off
#define SWEEP(name, Job)                                                                      \
    {name "/2^20x8", "CUDA, a thread a row", whole_rows<Job, float, 1, 2, 4>},                \
    {name "/2^20x8", "CUDA, 2 threads a row", whole_rows<Job, float, 2, 1, 4>},               \
    {name "/2^18x128", "CUDA, 8 threads a row", whole_rows<Job, float, 8, 4, 4>},             \
    {name "/2^18x128", "CUDA, 16 threads a row", whole_rows<Job, float, 16, 2, 4>},           \
    {name "/8x2^20", "CUDA, 256 blocks a row", split_rows<Job>},                              \
    {name "/5003x6007", "CUDA, 256 threads a row", whole_rows<Job, float, 256, 24, 1>},       \
    {name "/5003x6007", "CUDA, 512 threads a row", whole_rows<Job, float, 512, 12, 1>},       \
    {name "/double", "CUDA, 256 threads a row", whole_rows<Job, double, 256, 8, 2>},          \
    {name "/double", "CUDA, 512 threads a row", whole_rows<Job, double, 512, 4, 2>}
// clang-format on

const peer cuda_row_peers[] = {
    SWEEP("softmax", SOFTMAX),
    SWEEP("rmsnorm", RMSNORM),
    SWEEP("matvec", MATVEC),
    {"layernorm/32768x768", "CUDA, a warp a row", whole_rows<LAYERNORM, float, 32, 6, 4>},
    {"layernorm/32768x768", "CUDA, 64 threads a row", whole_rows<LAYERNORM, float, 64, 3, 4>},
    {},
};
