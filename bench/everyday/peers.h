/* The workloads' peers in C, CUDA and ISPC. Each list ends in a null name. */
#ifndef BENCH_EVERYDAY_PEERS_H
#define BENCH_EVERYDAY_PEERS_H

#include "../peers/peers.h"

#define EACH_WORKLOAD(X) X(llm) X(image) X(compute) X(chain) X(sparse) X(steps)

#ifdef __cplusplus
extern "C" {
#endif

#define DECLARE_PEERS(name) \
    extern const peer cuda_##name##_peers[], openmp_256_##name##_peers[], openmp_512_##name##_peers[];
EACH_WORKLOAD(DECLARE_PEERS)
DECLARE_PEERS(shapes)
extern const peer cuda_row_peers[];
extern const peer ispc_peers[];

#ifdef __cplusplus
}
#endif

#endif
