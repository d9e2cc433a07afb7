#include "../openmp.h"
#include "operands.h"

static void spmv(const void *data)
{
    const sparse_operands on = *(const sparse_operands *)data;
#pragma omp parallel for schedule(dynamic, 1024) firstprivate(on)
    for (int64_t i = 0; i < on.rows; i++) {
        float sum = 0;
        for (int64_t k = on.start[i]; k < on.start[i + 1]; k++)
            sum += on.entry[k] * on.x[on.column[k]];
        on.y[i] = sum;
    }
}

static void bfs(const void *data)
{
    const sparse_operands on = *(const sparse_operands *)data;
#pragma omp parallel for firstprivate(on)
    for (int64_t i = 0; i < on.rows; i++)
        on.level[i] = -1;
    on.level[0] = 0;
    on.queue[0] = 0;
    for (int depth = 1, head = 0, tail = 1; head < tail; depth++) {
        const int end = tail;
#pragma omp parallel for schedule(dynamic, 64) firstprivate(on, depth)
        for (int i = head; i < end; i++) {
            const int vertex = on.queue[i], last = on.start[vertex + 1];
            for (int k = on.start[vertex]; k < last; k++) {
                int *const level = &on.level[on.column[k]];
                if (__atomic_load_n(level, __ATOMIC_RELAXED) < 0 && __sync_bool_compare_and_swap(level, -1, depth))
                    on.queue[__sync_fetch_and_add(&tail, 1)] = on.column[k];
            }
        }
        head = end;
    }
}

const peer OPENMP_LIST(sparse_peers)[] = {
    ON_BOTH_MATRICES("spmv", PEER_NAME, spmv),
    ON_BOTH_MATRICES("bfs", PEER_NAME, bfs),
    {NULL, NULL, NULL},
};
