// The dot product, the tiled multiply and the n-body step, by CUB and in hand-written CUDA.
#include "cuda.cuh"

#include <cub/device/device_reduce.cuh>
#include <thrust/iterator/zip_iterator.h>

namespace
{

struct product {
    template <class Pair> __device__ auto operator()(Pair pair) const
    {
        return thrust::get<0>(pair) * thrust::get<1>(pair);
    }
    __device__ float operator()(thrust::tuple<float4, float4> pair) const
    {
        const float4 b = thrust::get<0>(pair), c = thrust::get<1>(pair);
        return b.x * c.x + b.y * c.y + b.z * c.z + b.w * c.w;
    }
    __device__ double operator()(thrust::tuple<double2, double2> pair) const
    {
        const double2 b = thrust::get<0>(pair), c = thrust::get<1>(pair);
        return b.x * c.x + b.y * c.y;
    }
};

// CUB can't widen the loads of a zip, so one form hands it vectors.
template <class T, class Item> void cub_dot(const void *data)
{
    static void *scratch;
    const typed<T> on(data);
    size_t size = 1 << 20;
    if (!scratch)
        must(cudaMalloc(&scratch, size));
    const auto pairs =
        thrust::make_zip_iterator(reinterpret_cast<const Item *>(on.b), reinterpret_cast<const Item *>(on.c));
    const auto multiply = [] __device__(thrust::tuple<Item, Item> pair) -> T { return product()(pair); };
    must(cub::DeviceReduce::TransformReduce(scratch, size, pairs, on.a, on.count / int(sizeof(Item) / sizeof(T)),
                                            cuda::std::plus<T>(), multiply, T(), on.stream));
}

constexpr int side = 32;

template <bool SkipsTests>
__global__ void __launch_bounds__(side *side)
    multiply_kernel(float *__restrict__ c, const float *__restrict__ a, const float *__restrict__ b, int rows,
                    int columns, int inner)
{
    __shared__ __align__(16) float from_a[side][side], from_b[side][side];
    const int x = threadIdx.x, y = threadIdx.y, row = side * blockIdx.y + y, column = side * blockIdx.x + x;
    float total = 0;
    for (int start = 0; start < inner; start += side) {
        if (SkipsTests && side * int(blockIdx.y) + side <= rows && side * int(blockIdx.x) + side <= columns &&
            start + side <= inner) {
            from_a[y][x] = a[row * inner + start + x];
            from_b[y][x] = b[(start + y) * columns + column];
        } else {
            from_a[y][x] = row < rows && start + x < inner ? a[row * inner + start + x] : 0;
            from_b[y][x] = start + y < inner && column < columns ? b[(start + y) * columns + column] : 0;
        }
        __syncthreads();
#pragma unroll
        for (int k = 0; k < side; k++)
            total += from_a[y][k] * from_b[k][x];
        __syncthreads();
    }
    if (row < rows && column < columns)
        c[row * columns + column] = total;
}

template <bool SkipsTests> void multiply(const void *data)
{
    const typed<float> on(data);
    const unsigned tiles = blocks_for(on.rows, side);
    multiply_kernel<SkipsTests>
        <<<dim3(tiles, tiles), dim3(side, side), 0, on.stream>>>(on.a, on.b, on.c, on.rows, on.rows, on.rows);
    must(cudaGetLastError());
}

template <int Unroll>
__global__ void __launch_bounds__(BODIES_PER_TILE)
    attract_kernel(float4 *__restrict__ pulls, const float4 *__restrict__ bodies, int count)
{
    __shared__ float4 others[BODIES_PER_TILE];
    const int i = blockIdx.x * BODIES_PER_TILE + threadIdx.x;
    const float4 me = bodies[i];
    float4 pull = {};
    for (int start = 0; start < count; start += BODIES_PER_TILE) {
        others[threadIdx.x] = bodies[start + threadIdx.x];
        __syncthreads();
#pragma unroll Unroll
        for (int k = 0; k < BODIES_PER_TILE; k++) {
            const float4 other = others[k];
            const float dx = other.x - me.x, dy = other.y - me.y, dz = other.z - me.z;
            float inverse = dx * dx + dy * dy + dz * dz + SOFTENING;
            asm("rsqrt.approx.ftz.f32 %0, %0;" : "+f"(inverse));
            const float strength = other.w * inverse * inverse * inverse;
            pull.x += strength * dx;
            pull.y += strength * dy;
            pull.z += strength * dz;
        }
        __syncthreads();
    }
    pulls[i] = pull;
}

template <int Unroll> void attract(const void *data)
{
    const typed<float4> on(data);
    attract_kernel<Unroll><<<on.count / BODIES_PER_TILE, BODIES_PER_TILE, 0, on.stream>>>(on.a, on.b, on.count);
    must(cudaGetLastError());
}

} // namespace

const peer cuda_language_peers[] = {
    {"dot float", "CUB", cub_dot<float, float>},
    {"dot float", "CUB, 16 bytes", cub_dot<float, float4>},
    {"dot double", "CUB", cub_dot<double, double>},
    {"dot double", "CUB, 16 bytes", cub_dot<double, double2>},
    {"multiply", "CUDA", multiply<false>},
    {"multiply", "CUDA, whole tiles untested", multiply<true>},
    {"n-body", "CUDA, unrolled by 8", attract<8>},
    {"n-body", "CUDA, unrolled by 32", attract<32>},
    {"n-body", "CUDA, unrolled whole", attract<BODIES_PER_TILE>},
    {nullptr, nullptr, nullptr},
};
