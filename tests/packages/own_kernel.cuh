// The part of features.cpp that only nvcc builds: a __global__ kernel between two of Sley's calls, on Sley's stream.
#include <cuda_runtime.h>
#include <string_view>

__global__ void swap_lanes(sley_span span)
{
    sley_float2 &pair = static_cast<sley_float2 *>(span.data)[threadIdx.x * span.stride[0]];
    pair = {pair.y, pair.x};
}

static void beside_an_own_kernel()
{
    if (std::string_view(sley_device_name()).substr(0, 4) != "cuda")
        return;
    const owner<sley_float2> pairs = {{1, 2}, {3, 4}, {5, 6}};
    sley_span span;
    sley_must(sley_access(&span, sley_slice(pairs.array, 0, 0, 2, 2), SLEY_READ | SLEY_WRITE));
    swap_lanes<<<1, 2, 0, static_cast<cudaStream_t>(span.stream)>>>(span);
    CHECK(cudaGetLastError() == cudaSuccess);
    CHECK(contents<float>(sley_reinterpret(float, pairs.array)) == std::vector<float>{2, 1, 3, 4, 6, 5});
}
