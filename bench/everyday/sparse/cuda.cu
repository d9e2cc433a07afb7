#include "../cuda.cuh"
#include "operands.h"
#include "spmv.cuh"

namespace
{

template <int Lanes> void spmv(const void *data)
{
    const auto &on = *static_cast<const sparse_operands *>(data);
    spmv_kernel<Lanes><<<on.rows / 256 * Lanes, 256, 0, stream_of(on)>>>(on.y, on.start, on.column, on.entry, on.x);
}

__global__ void begin_kernel(int *level, int *queue, int *tail)
{
    level[global_x()] = global_x() == 0 ? 0 : -1;
    if (global_x() == 0) {
        queue[0] = 0;
        *tail = 1;
    }
}

template <int Lanes>
__global__ void expand_kernel(int *level, int *queue, int *tail, const int *__restrict__ start,
                              const int *__restrict__ column, int head, int end, int depth)
{
    const int i = head + global_x() / Lanes;
    if (i >= end)
        return;
    const int vertex = queue[i];
    for (int k = start[vertex] + global_x() % Lanes; k < start[vertex + 1]; k += Lanes) {
        const int neighbour = column[k];
        if (level[neighbour] < 0 && atomicCAS(&level[neighbour], -1, depth) < 0)
            queue[atomicAdd(tail, 1)] = neighbour;
    }
}

int read_back(const int *value, cudaStream_t stream)
{
    static int *pinned;
    if (!pinned)
        must(cudaMallocHost(&pinned, sizeof *pinned));
    must(cudaMemcpyAsync(pinned, value, sizeof *pinned, cudaMemcpyDeviceToHost, stream));
    must(cudaStreamSynchronize(stream));
    return *pinned;
}

template <int Lanes> void bfs(const void *data)
{
    const auto &on = *static_cast<const sparse_operands *>(data);
    int *const tail = on.queue + on.rows;
    begin_kernel<<<on.rows / 256, 256, 0, stream_of(on)>>>(on.level, on.queue, tail);
    for (int depth = 1, head = 0, end = 1; head < end; depth++) {
        expand_kernel<Lanes><<<blocks_for((end - head) * Lanes, 256), 256, 0, stream_of(on)>>>(
            on.level, on.queue, tail, on.start, on.column, head, end, depth);
        head = end;
        end = read_back(tail, stream_of(on));
    }
}

} // namespace

const peer cuda_sparse_peers[] = {
    ON_BOTH_MATRICES("spmv", "CUDA, a thread a row", spmv<1>),
    ON_BOTH_MATRICES("spmv", "CUDA, 8 threads a row", spmv<8>),
    ON_BOTH_MATRICES("spmv", "CUDA, a warp a row", spmv<32>),
    ON_BOTH_MATRICES("bfs", "CUDA, a thread a vertex", bfs<1>),
    ON_BOTH_MATRICES("bfs", "CUDA, a warp a vertex", bfs<32>),
    {},
};
