// The CUDA runtime's transfers, and a graph.
#include "peers_cuda.cuh"

namespace
{

void transfer(const void *data)
{
    const typed<float> on(data);
    must(cudaMemcpyAsync(on.a, on.b, on.count * sizeof(float), cudaMemcpyDefault, on.stream));
    must(cudaStreamSynchronize(on.stream));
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
    {"replay", "a CUDA graph", replay},
    {nullptr, nullptr, nullptr},
};
