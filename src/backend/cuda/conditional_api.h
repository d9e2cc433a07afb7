/* The driver's conditional graph nodes, which it has had since CUDA 12.3. An older driver works without them.
 * tests/unit/cuda_headers.c holds this against cuda.h. */
#ifndef SLY_BACKEND_CUDA_CONDITIONAL_API_H
#define SLY_BACKEND_CUDA_CONDITIONAL_API_H

#include "backend/cuda/driver_api.h"

#include <stdint.h>

typedef struct CUgraphNode_st *sly_cu_node;
typedef uint64_t sly_cu_condition;
struct CUgraphEdgeData_st;
struct CUgraphNodeParams_st;

/* Laid out as CUgraphNodeParams is for a conditional node. What is reserved must be zero. */
typedef struct sly_cu_conditional_node {
    unsigned node_type;
    int reserved[3];
    sly_cu_condition condition;
    unsigned condition_type, body_count;
    sly_cu_graph *bodies; /* which the driver sets, and owns */
    sly_cu_context context;
    long long more_reserved[26];
} sly_cu_conditional_node;

#define SLY_CUDA_CONDITIONAL_CONSTANTS(X) \
    X(CU_GRAPH_NODE_TYPE_CONDITIONAL, 13) \
    X(CU_GRAPH_COND_TYPE_WHILE, 1)

#define SLY_CUDA_CONDITIONAL_FUNCTIONS(X)                                                                              \
    X(cuGraphCreate, (sly_cu_graph *, unsigned))                                                                       \
    X(cuGraphGetNodes, (sly_cu_graph, sly_cu_node *, size_t *))                                                        \
    X(cuGraphConditionalHandleCreate, (sly_cu_condition *, sly_cu_graph, sly_cu_context, unsigned, unsigned))          \
    X(cuGraphAddNode_v2, (sly_cu_node *, sly_cu_graph, const sly_cu_node *, const struct CUgraphEdgeData_st *, size_t, \
                          struct CUgraphNodeParams_st *))                                                              \
    X(cuStreamBeginCaptureToGraph,                                                                                     \
      (sly_cu_stream, sly_cu_graph, const sly_cu_node *, const struct CUgraphEdgeData_st *, size_t, unsigned))

enum { SLY_CUDA_CONDITIONAL_CONSTANTS(SLY_CUDA_CONSTANT) };

typedef struct sly_cuda_conditional_api {
    SLY_CUDA_CONDITIONAL_FUNCTIONS(SLY_CUDA_MEMBER)
} sly_cuda_conditional_api;

#endif
