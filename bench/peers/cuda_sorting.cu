// CUB's stable sorts by segments and by a comparison. It finds the largest keys by sorting all.
#include "sorting.h"
#include "storage.cuh"

#include <cub/device/device_merge_sort.cuh>
#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_segmented_radix_sort.cuh>
#include <cub/device/device_segmented_sort.cuh>

namespace
{

struct job : sorting_operands {
    cudaStream_t queue;

    explicit job(const void *data)
        : sorting_operands(*static_cast<const sorting_operands *>(data)), queue(static_cast<cudaStream_t>(stream))
    {
    }

    template <class Call> void run(Call call) const
    {
        with_storage_for(int64_t(count) << 32 | segments, call);
    }

    void take_first() const
    {
        const size_t pitch = size_t(count / segments) * 4, width = size_t(k) * 4;
        must(cudaMemcpy2DAsync(top, width, keys, pitch, width, segments, cudaMemcpyDeviceToDevice, queue));
        must(cudaMemcpy2DAsync(positions, width, values, pitch, width, segments, cudaMemcpyDeviceToDevice, queue));
    }
};

void sort_segments(const void *data)
{
    const job on(data);
    on.run([&](void *at, size_t &size) {
        return cub::DeviceSegmentedSort::StableSortKeysDescending(at, size, on.source, on.keys, on.count, on.segments,
                                                                  on.offsets, on.offsets + 1, on.queue);
    });
}

void radix_sort_segments(const void *data)
{
    const job on(data);
    on.run([&](void *at, size_t &size) {
        return cub::DeviceSegmentedRadixSort::SortKeysDescending(at, size, on.source, on.keys, on.count, on.segments,
                                                                 on.offsets, on.offsets + 1, 0, 32, on.queue);
    });
}

void sort_pairs(const void *data)
{
    const job on(data);
    on.run([&](void *at, size_t &size) {
        return cub::DeviceSegmentedSort::StableSortPairsDescending(at, size, on.source, on.keys, on.numbers, on.values,
                                                                   on.count, on.segments, on.offsets, on.offsets + 1,
                                                                   on.queue);
    });
}

void top_k_of_rows(const void *data)
{
    sort_pairs(data);
    job(data).take_first();
}

void top_k(const void *data)
{
    const job on(data);
    on.run([&](void *at, size_t &size) {
        return cub::DeviceRadixSort::SortPairsDescending(at, size, on.source, on.keys, on.numbers, on.values, on.count,
                                                         0, 32, on.queue);
    });
    on.take_first();
}

struct is_smaller {
    __device__ bool operator()(float a, float b) const
    {
        return fabsf(a) < fabsf(b);
    }
};

void sort_by(const void *data)
{
    const job on(data);
    on.run([&](void *at, size_t &size) {
        return cub::DeviceMergeSort::StableSortKeys(at, size, on.keys, on.count, is_smaller(), on.queue);
    });
}

void sort_pairs_by(const void *data)
{
    const job on(data);
    on.run([&](void *at, size_t &size) {
        return cub::DeviceMergeSort::StableSortPairs(at, size, on.keys, on.values, on.count, is_smaller(), on.queue);
    });
}

} // namespace

const peer cuda_sorting_peers[] = {
    {"sort_rows", "CUB", sort_segments},         {"sort_pairs_rows", "CUB", sort_pairs},
    {"sort_segments", "CUB", sort_segments},     {"top_k", "CUB's sort", top_k},
    {"top_k_rows", "CUB's sort", top_k_of_rows}, {"sort_by", "CUB", sort_by},
    {"sort_pairs_by", "CUB", sort_pairs_by},     {nullptr, nullptr, nullptr},
};

const peer cuda_long_sorting_peers[] = {
    {"sort_rows", "CUB's radix sort", radix_sort_segments},
    {"sort_segments", "CUB's radix sort", radix_sort_segments},
    {nullptr, nullptr, nullptr},
};
