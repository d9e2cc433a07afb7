// The parallel algorithms by CUB, with their temporary storage at hand, and a small sum by Thrust.
#include "storage.cuh"

#include <cub/device/device_histogram.cuh>
#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_reduce.cuh>
#include <cub/device/device_scan.cuh>
#include <cub/device/device_select.cuh>
#include <thrust/execution_policy.h>
#include <thrust/reduce.h>

namespace
{

template <class Call> void with_storage(const void *data, Call call)
{
    with_storage_for(static_cast<const operands *>(data)->count, call);
}

void sum(const void *data)
{
    const typed<float> on(data);
    with_storage(data, [&](void *at, size_t &size) {
        return cub::DeviceReduce::Sum(at, size, on.b, on.a, on.count, on.stream);
    });
}

template <class T> void scan(const void *data)
{
    const typed<T> on(data);
    with_storage(data, [&](void *at, size_t &size) {
        return cub::DeviceScan::InclusiveSum(at, size, on.b, on.a, on.count, on.stream);
    });
}

struct is_low {
    __device__ bool operator()(float x) const
    {
        return x < SELECTED_SHARE;
    }
};

int64_t *count_of(const void *data)
{
    return static_cast<int64_t *>(static_cast<const operands *>(data)->more[0]);
}

void select_if(const void *data)
{
    const typed<float> on(data);
    with_storage(data, [&](void *at, size_t &size) {
        return cub::DeviceSelect::If(at, size, on.b, on.a, count_of(data), on.count, is_low(), on.stream);
    });
}

void select_flagged(const void *data)
{
    const typed<float> on(data);
    const bool *const flags = reinterpret_cast<const bool *>(on.c);
    with_storage(data, [&](void *at, size_t &size) {
        return cub::DeviceSelect::Flagged(at, size, on.b, flags, on.a, count_of(data), on.count, on.stream);
    });
}

template <class T, class Level, int High> void histogram(const void *data)
{
    const typed<T> on(data);
    with_storage(data, [&](void *at, size_t &size) {
        return cub::DeviceHistogram::HistogramEven(at, size, on.b, reinterpret_cast<int *>(on.a), BIN_COUNT + 1,
                                                   Level(0), Level(High), on.count, on.stream);
    });
}

// With double buffers and an even number of passes, the result is where the keys were.
template <class T> void sort(const void *data)
{
    const typed<T> on(data);
    cub::DoubleBuffer<T> keys(on.a, static_cast<T *>(static_cast<const operands *>(data)->more[1]));
    with_storage(data, [&](void *at, size_t &size) {
        return cub::DeviceRadixSort::SortKeys(at, size, keys, on.count, 0, 8 * int(sizeof(T)), on.stream);
    });
    *static_cast<const operands *>(data)->is_in_spare = keys.selector;
}

void sort_pairs(const void *data)
{
    const typed<uint32_t> on(data);
    void *const *const more = static_cast<const operands *>(data)->more;
    cub::DoubleBuffer<uint32_t> keys(on.a, static_cast<uint32_t *>(more[1]));
    cub::DoubleBuffer<uint32_t> values(static_cast<uint32_t *>(more[0]), static_cast<uint32_t *>(more[2]));
    with_storage(data, [&](void *at, size_t &size) {
        return cub::DeviceRadixSort::SortPairs(at, size, keys, values, on.count, 0, 32, on.stream);
    });
    *static_cast<const operands *>(data)->is_in_spare = keys.selector;
}

template <bool IsPinned> void sum_to_host(const void *data)
{
    static float *pinned;
    const typed<float> on(data);
    float *const result = static_cast<float *>(static_cast<const operands *>(data)->more[0]);
    if (IsPinned && !pinned)
        must(cudaMallocHost(&pinned, sizeof *pinned));
    sum(data);
    must(cudaMemcpyAsync(IsPinned ? pinned : result, on.a, sizeof *result, cudaMemcpyDeviceToHost, on.stream));
    must(cudaStreamSynchronize(on.stream));
    if (IsPinned)
        *result = *pinned;
}

void thrust_sum(const void *data)
{
    const typed<float> on(data);
    *static_cast<float *>(static_cast<const operands *>(data)->more[0]) =
        thrust::reduce(thrust::cuda::par.on(on.stream), on.b, on.b + on.count);
}

} // namespace

int64_t free_gpu_bytes(void)
{
    size_t free, all;
    if (cudaMemGetInfo(&free, &all) != cudaSuccess)
        return 0; // there is no GPU
    return static_cast<int64_t>(free);
}

const peer cuda_algorithm_peers[] = {
    {"sum", "CUB", sum},
    {"scan float", "CUB", scan<float>},
    {"scan int32", "CUB", scan<uint32_t>},
    {"select if", "CUB", select_if},
    {"select flagged", "CUB", select_flagged},
    {"histogram float", "CUB", histogram<float, float, 1>},
    {"histogram uint8", "CUB", histogram<uint8_t, int, BIN_COUNT>},
    {"sort uint32", "CUB", sort<uint32_t>},
    {"sort float", "CUB", sort<float>},
    {"sort uint64", "CUB", sort<uint64_t>},
    {"sort pairs", "CUB", sort_pairs},
    {"sum to host", "CUB and a copy", sum_to_host<false>},
    {"sum to host", "CUB and a pinned copy", sum_to_host<true>},
    {"sum to host, Thrust", "thrust::reduce", thrust_sum},
    {nullptr, nullptr, nullptr},
};
