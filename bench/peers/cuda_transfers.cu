// The CUDA runtime's transfers, and a graph.
#include "cuda.cuh"

namespace
{

void transfer(const void *data)
{
    const typed<float> on(data);
    must(cudaMemcpyAsync(on.a, on.b, on.count * sizeof(float), cudaMemcpyDefault, on.stream));
    must(cudaStreamSynchronize(on.stream));
}

// Unrelated uploads and downloads on two streams, whole or in chunks: all that the bus can do.
template <bool InChunks> void both_ways(const void *data)
{
    static cudaStream_t up, down;
    static float *device;
    const typed<float> on(data);
    if (!device) {
        must(cudaStreamCreateWithFlags(&up, cudaStreamNonBlocking));
        must(cudaStreamCreateWithFlags(&down, cudaStreamNonBlocking));
        must(cudaMalloc(&device, 2 * sizeof(float) * on.count));
    }
    const int step = InChunks ? on.columns : on.count;
    for (int first = 0; first < on.count; first += step) {
        must(cudaMemcpyAsync(device + first, on.b + first, step * sizeof(float), cudaMemcpyDefault, up));
        must(cudaMemcpyAsync(on.a + first, device + on.count + first, step * sizeof(float), cudaMemcpyDefault, down));
    }
    must(cudaStreamSynchronize(up));
    must(cudaStreamSynchronize(down));
}

__global__ void increment_kernel(int *a, int count)
{
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count)
        a[i] += INCREMENT;
}

void replay(const void *data)
{
    static cudaGraphExec_t runnable;
    const typed<int> on(data);
    if (!runnable) {
        cudaGraph_t graph;
        must(cudaStreamBeginCapture(on.stream, cudaStreamCaptureModeRelaxed));
        for (int k = 0; k < REPLAYED_LAUNCHES; k++)
            increment_kernel<<<1, on.count, 0, on.stream>>>(on.a, on.count);
        must(cudaStreamEndCapture(on.stream, &graph));
        must(cudaGraphInstantiate(&runnable, graph));
        must(cudaGraphDestroy(graph));
    }
    must(cudaGraphLaunch(runnable, on.stream));
}

} // namespace

const peer cuda_transfer_peers[] = {
    {"transfer", "cudaMemcpy", transfer},
    {"both ways", "cudaMemcpy both ways", both_ways<false>},
    {"both ways", "cudaMemcpy both ways, in chunks", both_ways<true>},
    {"replay", "a CUDA graph", replay},
    {nullptr, nullptr, nullptr},
};
