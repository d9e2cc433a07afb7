// Thrust, CUB and hand-written CUDA, each in several forms so that the harness can take the best.
#include "cuda.cuh"

#include <cub/device/device_transform.cuh>
#include <cuda.h>
#include <thrust/execution_policy.h>
#include <thrust/transform.h>

namespace
{

// Each operation makes a[i] from b[i], from b[i] and c[i], or in place from a[i].
struct copy {
    static constexpr int inputs = 1;
    template <class T> __device__ T operator()(T b, T = 0) const
    {
        return b;
    }
};
struct mul {
    static constexpr int inputs = 1;
    template <class T> __device__ T operator()(T b, T = 0) const
    {
        return T(SCALAR) * b;
    }
};
struct add {
    static constexpr int inputs = 2;
    template <class T> __device__ T operator()(T b, T c) const
    {
        return b + c;
    }
};
struct triad {
    static constexpr int inputs = 2;
    template <class T> __device__ T operator()(T b, T c) const
    {
        return b + T(SCALAR) * c;
    }
};
struct increment {
    static constexpr int inputs = 0;
    template <class T> __device__ T operator()(T a, T = 0) const
    {
        return a + INCREMENT;
    }
};

template <class T, int Width> struct alignas(Width * sizeof(T)) pack {
    T at[Width];
};

// The benchmark's counts are multiples of every width.
template <class T, class Operation, int Width>
__global__ void stream_kernel(pack<T, Width> *__restrict__ a, const pack<T, Width> *__restrict__ b,
                              const pack<T, Width> *__restrict__ c, int packs)
{
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= packs)
        return;
    pack<T, Width> x = Operation::inputs == 0 ? a[i] : b[i];
    const pack<T, Width> y = Operation::inputs == 2 ? c[i] : x;
#pragma unroll
    for (int k = 0; k < Width; k++)
        x.at[k] = Operation()(x.at[k], y.at[k]);
    a[i] = x;
}

template <class T, class Operation, int Width, int Threads> void by_hand(const void *data)
{
    const typed<pack<T, Width>> on(data);
    const int packs = on.count / Width;
    stream_kernel<T, Operation, Width><<<blocks_for(packs, Threads), Threads, 0, on.stream>>>(on.a, on.b, on.c, packs);
    must(cudaGetLastError());
}

template <class T, class Operation> void by_thrust(const void *data)
{
    const typed<T> on(data);
    const auto policy = thrust::cuda::par_nosync.on(on.stream);
    const T *const first = Operation::inputs == 0 ? on.a : on.b;
    if constexpr (Operation::inputs == 2)
        thrust::transform(policy, first, first + on.count, on.c, on.a, Operation());
    else
        thrust::transform(policy, first, first + on.count, on.a, Operation());
}

// Letting CUB copy the arguments opens its bulk-copy path.
template <class T, class Operation> void by_cub(const void *data)
{
    const typed<T> on(data);
    const auto operation = cuda::proclaim_copyable_arguments(Operation());
    if constexpr (Operation::inputs == 2)
        must(cub::DeviceTransform::Transform(cuda::std::make_tuple(on.b, on.c), on.a, on.count, operation, on.stream));
    else
        must(cub::DeviceTransform::Transform(on.b, on.a, on.count, operation, on.stream));
}

template <class T> void by_memcpy(const void *data)
{
    const typed<T> on(data);
    must(cudaMemcpyAsync(on.a, on.b, on.count * sizeof(T), cudaMemcpyDeviceToDevice, on.stream));
}

template <int Size> void by_memset(const void *data)
{
    const typed<char> on(data);
    must(cudaMemsetAsync(on.a, FILL_BYTE, static_cast<size_t>(on.count) * Size, on.stream));
}

__global__ void branch_kernel(float *__restrict__ a, const float *__restrict__ b, const float *__restrict__ c,
                              int count)
{
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count && b[i] > 0.5F)
        a[i] = b[i] + c[i];
}

void branch(const void *data)
{
    const typed<float> on(data);
    branch_kernel<<<blocks_for(on.count, 256), 256, 0, on.stream>>>(on.a, on.b, on.c, on.count);
    must(cudaGetLastError());
}

// A thread has Width adjacent columns, and walks down Height rows with the last three in registers.
template <int Width, int Height>
__global__ void stencil_kernel(float *__restrict__ next, const float *__restrict__ field, int rows, int columns)
{
    typedef pack<float, Width> cells;
    const int x = (blockIdx.x * blockDim.x + threadIdx.x) * Width;
    const int top = 1 + (blockIdx.y * blockDim.y + threadIdx.y) * Height;
    if (x >= columns || top >= rows - 1)
        return;
    cells row[Height + 2];
    float west[Height], east[Height];
#pragma unroll
    for (int k = 0; k < Height + 2; k++) {
        const float *const from = field + min(top - 1 + k, rows - 1) * columns + x;
        row[k] = *reinterpret_cast<const cells *>(from);
        if (k > 0 && k <= Height) {
            west[k - 1] = x > 0 ? from[-1] : 0;
            east[k - 1] = x + Width < columns ? from[Width] : 0;
        }
    }
#pragma unroll
    for (int k = 0; k < Height && top + k < rows - 1; k++) {
        cells result;
        const float *const centre = row[k + 1].at;
#pragma unroll
        for (int j = 0; j < Width; j++)
            result.at[j] = 0.2F * (centre[j] + (j > 0 ? centre[j - 1] : west[k]) +
                                   (j < Width - 1 ? centre[j + 1] : east[k]) + row[k].at[j] + row[k + 2].at[j]);
        float *const to = next + (top + k) * columns + x;
        if (x > 0 && x + Width < columns) {
            *reinterpret_cast<cells *>(to) = result;
        } else {
#pragma unroll
            for (int j = 0; j < Width; j++)
                if (x + j > 0 && x + j < columns - 1)
                    to[j] = result.at[j];
        }
    }
}

template <int Width, int Height, int Across, int Down> void stencil(const void *data)
{
    const typed<float> on(data);
    const dim3 blocks(blocks_for(on.columns, Across * Width), blocks_for(on.rows - 2, Down * Height));
    stencil_kernel<Width, Height><<<blocks, dim3(Across, Down), 0, on.stream>>>(on.a, on.b, on.rows, on.columns);
    must(cudaGetLastError());
}

// The driver's own call, without the runtime's layer above it.
void launch_by_driver(const void *data)
{
    static decltype(&cuLaunchKernel) launch;
    static cudaFunction_t function;
    if (!launch) {
        must(cudaGetDriverEntryPointByVersion("cuLaunchKernel", reinterpret_cast<void **>(&launch), 12000, 0));
        must(cudaGetFuncBySymbol(&function, reinterpret_cast<const void *>(stream_kernel<float, triad, 1>)));
    }
    typed<float> on(data);
    void *parameters[] = {&on.a, &on.b, &on.c, &on.count};
    if (launch(function, 1, 1, 1, on.count, 1, 1, 0, on.stream, parameters, nullptr) != CUDA_SUCCESS)
        must(cudaErrorLaunchFailure);
}

} // namespace

// clang-format off
#define BY_HAND(job, T, Operation)                                                   \
    {job, "CUDA, 1 element a thread", by_hand<T, Operation, 1, 1024>},               \
    {job, "CUDA, 16 bytes x 128", by_hand<T, Operation, 16 / sizeof(T), 128>},       \
    {job, "CUDA, 16 bytes x 256", by_hand<T, Operation, 16 / sizeof(T), 256>},       \
    {job, "CUDA, 16 bytes x 1024", by_hand<T, Operation, 16 / sizeof(T), 1024>}
#define ALL_FORMS(T, Operation)                                                      \
    BY_HAND(#Operation " " #T, T, Operation),                                        \
    {#Operation " " #T, "Thrust", by_thrust<T, Operation>},                          \
    {#Operation " " #T, "CUB", by_cub<T, Operation>}
#define STREAM(T) \
    ALL_FORMS(T, copy), {"copy " #T, "cudaMemcpy", by_memcpy<T>}, \
    ALL_FORMS(T, mul), ALL_FORMS(T, add), ALL_FORMS(T, triad)
#define SCALAR_STENCILS(job)                                                         \
    {job, "CUDA, 1 cell a thread", stencil<1, 1, 128, 2>},                           \
    {job, "CUDA, 4 rows a thread", stencil<1, 4, 256, 1>},                           \
    {job, "CUDA, 8 rows a thread", stencil<1, 8, 128, 1>}
// clang-format on

const peer cuda_peers[] = {
    STREAM(float),
    STREAM(double),
    {"a += k int32", "Thrust", by_thrust<int32_t, increment>},
    {"a += k uint8", "CUDA, 1 element a thread", by_hand<uint8_t, increment, 1, 256>},
    {"a += k uint8", "CUDA, 1 element a thread", by_hand<uint8_t, increment, 1, 1024>},
    BY_HAND("a += k uint8, best peer", uint8_t, increment),
    {"branch float", "CUDA, 1 element a thread", branch},
    {"fill 1 byte", "cudaMemset", by_memset<1>},
    {"fill 4 bytes", "cudaMemset", by_memset<4>},
    {"fill 8 bytes", "cudaMemset", by_memset<8>},
    {"fill 12 bytes", "cudaMemset", by_memset<12>},
    SCALAR_STENCILS("stencil"),
    {"stencil", "CUDA, float4", stencil<4, 1, 64, 4>},
    {"stencil", "CUDA, float4 x 2 rows", stencil<4, 2, 128, 1>},
    {"stencil", "CUDA, float4 x 4 rows", stencil<4, 4, 128, 1>},
    {"stencil", "CUDA, float4 x 8 rows", stencil<4, 8, 128, 1>},
    SCALAR_STENCILS("stencil, odd width"),
    {"launch", "CUDA <<< >>>", by_hand<float, triad, 1, 32>},
    {"launch", "cuLaunchKernel", launch_by_driver},
    {nullptr, nullptr, nullptr},
};
