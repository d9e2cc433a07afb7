/* A sum and a scan in OpenMP, built as peers_openmp.c is. */
#include "openmp.h"

#include <omp.h>

/* Several sums hide the latency of an addition. Taking them in blocks keeps a long sum of floats right. */
static void sum(const void *data)
{
    enum { LANES = 64, BLOCK = 1024 };
    const operands *const given = data;
    const float *restrict const from = given->b;
    double total = 0;
#pragma omp parallel for reduction(+ : total)
    for (int64_t first = 0; first < given->count; first += 64L * BLOCK) {
        const int64_t end = first + 64L * BLOCK < given->count ? first + 64L * BLOCK : given->count;
        float lanes[LANES] = {0};
        for (int64_t i = first; i < end; i += LANES)
            for (int k = 0; k < LANES; k++)
                lanes[k] += from[i + k];
        for (int k = 0; k < LANES; k++)
            total += lanes[k];
    }
    *(float *)given->a = (float)total;
}

/* Each thread totals its part, and then scans it in vectors from what the parts before come to. */
static void scan(const void *data)
{
    enum { MOST_THREADS = 1024 };
    const operands *const given = data;
    const uint32_t *restrict const from = given->b;
    uint32_t *restrict const to = given->a, totals[MOST_THREADS];
#pragma omp parallel num_threads(omp_get_max_threads() < MOST_THREADS ? omp_get_max_threads() : MOST_THREADS)
    {
        const int me = omp_get_thread_num(), all = omp_get_num_threads();
        const int64_t first = given->count * me / all, end = given->count * (me + 1) / all;
        uint32_t so_far = 0;
        for (int64_t i = first; me < all - 1 && i < end; i++)
            so_far += from[i];
        totals[me] = so_far;
#pragma omp barrier
        so_far = 0;
        for (int k = 0; k < me; k++)
            so_far += totals[k];
#pragma omp simd reduction(inscan, + : so_far)
        for (int64_t i = first; i < end; i++) {
            so_far += from[i];
#pragma omp scan inclusive(so_far)
            to[i] = so_far;
        }
    }
}

const peer OPENMP_LIST(algorithm_peers)[] = {{"sum", PEER_NAME, sum}, {"scan int32", PEER_NAME, scan}, {0, 0, 0}};
