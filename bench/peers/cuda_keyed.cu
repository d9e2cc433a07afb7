// Searches, merges, set operations and keyed scans and reductions, by CUB or, where that has none, by Thrust.
#include "keyed.h"
#include "storage.cuh"

#include <cub/device/device_merge.cuh>
#include <cub/device/device_reduce.cuh>
#include <cub/device/device_run_length_encode.cuh>
#include <cub/device/device_scan.cuh>
#include <thrust/binary_search.h>
#include <thrust/execution_policy.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>
#include <thrust/set_operations.h>

namespace
{

struct job : keyed_operands {
    cudaStream_t queue;
    int half;

    explicit job(const void *data)
        : keyed_operands(*static_cast<const keyed_operands *>(data)), queue(static_cast<cudaStream_t>(stream)),
          half(count / 2)
    {
    }

    auto policy() const
    {
        static block_cache cache;
        return thrust::cuda::par_nosync(cache).on(queue);
    }
};

void upper_bound(const void *data)
{
    const job on(data);
    thrust::upper_bound(on.policy(), on.keys, on.keys + on.count, on.values,
                        on.values + on.count / KEYS_FOR_EACH_WANTED, on.results);
}

void merge(const void *data)
{
    const job on(data);
    with_storage_for(on.count, [&](void *at, size_t &size) {
        return cub::DeviceMerge::MergeKeys(at, size, on.keys, on.half, on.keys + on.half, on.half, on.results,
                                           cuda::std::less<>(), on.queue);
    });
}

void merge_pairs(const void *data)
{
    const job on(data);
    with_storage_for(on.count, [&](void *at, size_t &size) {
        return cub::DeviceMerge::MergePairs(at, size, on.keys, on.values, on.half, on.keys + on.half,
                                            on.values + on.half, on.half, on.result_keys, on.results,
                                            cuda::std::less<>(), on.queue);
    });
}

// Thrust's set operations give their count to the host, and leave `found` alone.
void set_union(const void *data)
{
    const job on(data);
    thrust::set_union(on.policy(), on.keys, on.keys + on.half, on.keys + on.half, on.keys + on.count, on.results);
}

void set_intersection(const void *data)
{
    const job on(data);
    thrust::set_intersection(on.policy(), on.keys, on.keys + on.half, on.keys + on.half, on.keys + on.count,
                             on.results);
}

void set_difference(const void *data)
{
    const job on(data);
    thrust::set_difference(on.policy(), on.keys, on.keys + on.half, on.keys + on.half, on.keys + on.count, on.results);
}

void run_lengths(const void *data)
{
    const job on(data);
    with_storage_for(on.count, [&](void *at, size_t &size) {
        return cub::DeviceRunLengthEncode::Encode(at, size, on.keys, on.result_keys,
                                                  reinterpret_cast<int *>(on.results), on.found, on.count, on.queue);
    });
}

void reduce_by_key(const void *data)
{
    const job on(data);
    with_storage_for(on.count, [&](void *at, size_t &size) {
        return cub::DeviceReduce::ReduceByKey(at, size, on.keys, on.result_keys, on.values, on.results, on.found,
                                              cuda::std::plus<>(), on.count, on.queue);
    });
}

template <class Keys> void scan_runs(const job &on, Keys keys)
{
    with_storage_for(on.count, [&](void *at, size_t &size) {
        return cub::DeviceScan::InclusiveSumByKey(at, size, keys, on.values, on.results, on.count,
                                                  cuda::std::equal_to<>(), on.queue);
    });
}

void scan_by_key(const void *data)
{
    const job on(data);
    scan_runs(on, on.keys);
}

struct row_of {
    int shift;

    __host__ __device__ int operator()(int number) const
    {
        return number >> shift;
    }
};

void scan_rows(const void *data)
{
    const job on(data);
    scan_runs(on,
              thrust::make_transform_iterator(thrust::make_counting_iterator(0), row_of{__builtin_ctz(on.columns)}));
}

__global__ void walk_columns(uint32_t *__restrict__ to, const uint32_t *__restrict__ from, int rows, int columns)
{
    const int column = blockIdx.x * blockDim.x + threadIdx.x;
    uint32_t total = 0;
#pragma unroll 32
    for (int row = 0; row < rows; row++)
        to[row * columns + column] = total += from[row * columns + column];
}

// The columns fill whole blocks.
void scan_columns(const void *data)
{
    const job on(data);
    walk_columns<<<on.columns / 64, 64, 0, on.queue>>>(on.results, on.values, on.count / on.columns, on.columns);
}

} // namespace

const peer cuda_keyed_peers[] = {
    {"upper_bound", "Thrust", upper_bound},
    {"merge", "CUB", merge},
    {"merge_pairs", "CUB", merge_pairs},
    {"union", "Thrust", set_union},
    {"intersection", "Thrust", set_intersection},
    {"difference", "Thrust", set_difference},
    {"run_lengths", "CUB", run_lengths},
    {"reduce_by_key", "CUB", reduce_by_key},
    {"scan_by_key", "CUB", scan_by_key},
    {"scan_segments", "CUB, by key", scan_by_key},
    {"scan_rows", "CUB, by key", scan_rows},
    {"scan_columns", "a thread a column", scan_columns},
    {nullptr, nullptr, nullptr},
};
