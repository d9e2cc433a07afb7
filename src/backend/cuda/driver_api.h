/* The part of the CUDA driver's interface that Sley uses. tests/unit/cuda_headers.c holds it against cuda.h. Names with
 * _v2 are what cuda.h's macros mean by the plain ones, which the library still exports with 32-bit sizes. */
#ifndef SLY_BACKEND_CUDA_DRIVER_API_H
#define SLY_BACKEND_CUDA_DRIVER_API_H

#include <stddef.h>

typedef unsigned sly_cu_result;
typedef unsigned long long sly_cu_address;
typedef struct CUctx_st *sly_cu_context;
typedef struct CUstream_st *sly_cu_stream;
typedef struct CUevent_st *sly_cu_event;
typedef struct CUgraph_st *sly_cu_graph;
typedef struct CUgraphExec_st *sly_cu_graph_exec;
typedef struct CUmod_st *sly_cu_module;
typedef struct CUfunc_st *sly_cu_function;

typedef unsigned long long sly_cu_allocation;

/* Functions take the driver's own tags, which stay incomplete here. These have the same layouts. */
struct CUmemAllocationProp_st;
struct CUmemAccessDesc_st;
typedef struct sly_cu_location {
    unsigned type;
    int id;
} sly_cu_location;
typedef struct sly_cu_placement {
    unsigned type, handle_types;
    sly_cu_location location;
    void *unused[2];
} sly_cu_placement;
typedef struct sly_cu_access {
    sly_cu_location location;
    unsigned flags;
} sly_cu_access;

#define SLY_CUDA_CONSTANTS(X)                                        \
    X(CU_MEM_ALLOCATION_TYPE_PINNED, 1)                              \
    X(CU_MEM_LOCATION_TYPE_DEVICE, 1)                                \
    X(CU_MEM_ACCESS_FLAGS_PROT_READWRITE, 3)                         \
    X(CU_MEM_ALLOC_GRANULARITY_RECOMMENDED, 1)                       \
    X(CU_DEVICE_ATTRIBUTE_VIRTUAL_MEMORY_MANAGEMENT_SUPPORTED, 102)  \
    X(CUDA_ERROR_OUT_OF_MEMORY, 2)                                   \
    X(CUDA_ERROR_DEINITIALIZED, 4)                                   \
    X(CUDA_ERROR_ECC_UNCORRECTABLE, 214)                             \
    X(CUDA_ERROR_ILLEGAL_ADDRESS, 700)                               \
    X(CUDA_ERROR_LAUNCH_TIMEOUT, 702)                                \
    X(CUDA_ERROR_ASSERT, 710)                                        \
    X(CUDA_ERROR_HARDWARE_STACK_ERROR, 714)                          \
    X(CUDA_ERROR_LAUNCH_FAILED, 719)                                 \
    X(CUDA_ERROR_NOT_READY, 600)                                     \
    X(CU_MEMHOSTALLOC_PORTABLE, 1)                                   \
    X(CU_MEMORYTYPE_HOST, 1)                                         \
    X(CU_MEMORYTYPE_DEVICE, 2)                                       \
    X(CU_POINTER_ATTRIBUTE_IS_MANAGED, 8)                            \
    X(CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL, 9)                        \
    X(CU_POINTER_ATTRIBUTE_MEMORY_TYPE, 2)                           \
    X(CU_POINTER_ATTRIBUTE_RANGE_START_ADDR, 11)                     \
    X(CU_POINTER_ATTRIBUTE_RANGE_SIZE, 12)                           \
    X(CU_STREAM_CAPTURE_MODE_RELAXED, 2)                             \
    X(CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, 8)            \
    X(CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES, 3)                         \
    X(CU_DEVICE_ATTRIBUTE_SINGLE_TO_DOUBLE_PRECISION_PERF_RATIO, 87) \
    X(CU_STREAM_PER_THREAD, 2)                                       \
    X(CU_STREAM_NON_BLOCKING, 1)                                     \
    X(CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT, 16)                  \
    X(CU_DEVICE_ATTRIBUTE_COOPERATIVE_LAUNCH, 95)                    \
    X(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, 75)              \
    X(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, 76)

#define SLY_CUDA_FUNCTIONS(X)                                                                                 \
    X(cuInit, (unsigned))                                                                                     \
    X(cuDriverGetVersion, (int *))                                                                            \
    X(cuGetErrorName, (sly_cu_result, const char **))                                                         \
    X(cuGetErrorString, (sly_cu_result, const char **))                                                       \
    X(cuDeviceGetCount, (int *))                                                                              \
    X(cuDeviceGet, (int *, int))                                                                              \
    X(cuDeviceGetName, (char *, int, int))                                                                    \
    X(cuDeviceGetAttribute, (int *, unsigned, int))                                                           \
    X(cuDeviceTotalMem_v2, (size_t *, int))                                                                   \
    X(cuDevicePrimaryCtxRetain, (sly_cu_context *, int))                                                      \
    X(cuCtxGetCurrent, (sly_cu_context *))                                                                    \
    X(cuCtxSetCurrent, (sly_cu_context))                                                                      \
    X(cuCtxSynchronize, (void))                                                                               \
    X(cuStreamGetCtx, (sly_cu_stream, sly_cu_context *))                                                      \
    X(cuStreamCreate, (sly_cu_stream *, unsigned))                                                            \
    X(cuStreamSynchronize, (sly_cu_stream))                                                                   \
    X(cuStreamDestroy_v2, (sly_cu_stream))                                                                    \
    X(cuStreamWaitEvent, (sly_cu_stream, sly_cu_event, unsigned))                                             \
    X(cuEventCreate, (sly_cu_event *, unsigned))                                                              \
    X(cuEventRecord, (sly_cu_event, sly_cu_stream))                                                           \
    X(cuEventQuery, (sly_cu_event))                                                                           \
    X(cuEventSynchronize, (sly_cu_event))                                                                     \
    X(cuEventElapsedTime, (float *, sly_cu_event, sly_cu_event))                                              \
    X(cuEventDestroy_v2, (sly_cu_event))                                                                      \
    X(cuStreamBeginCapture_v2, (sly_cu_stream, unsigned))                                                     \
    X(cuStreamEndCapture, (sly_cu_stream, sly_cu_graph *))                                                    \
    X(cuGraphInstantiateWithFlags, (sly_cu_graph_exec *, sly_cu_graph, unsigned long long))                   \
    X(cuGraphLaunch, (sly_cu_graph_exec, sly_cu_stream))                                                      \
    X(cuGraphDestroy, (sly_cu_graph))                                                                         \
    X(cuGraphExecDestroy, (sly_cu_graph_exec))                                                                \
    X(cuMemHostAlloc, (void **, size_t, unsigned))                                                            \
    X(cuMemFreeHost, (void *))                                                                                \
    X(cuPointerGetAttributes, (unsigned, unsigned *, void **, sly_cu_address))                                \
    X(cuMemGetInfo_v2, (size_t *, size_t *))                                                                  \
    X(cuMemAlloc_v2, (sly_cu_address *, size_t))                                                              \
    X(cuMemFree_v2, (sly_cu_address))                                                                         \
    X(cuMemGetAllocationGranularity, (size_t *, const struct CUmemAllocationProp_st *, unsigned))             \
    X(cuMemAddressReserve, (sly_cu_address *, size_t, size_t, sly_cu_address, unsigned long long))            \
    X(cuMemAddressFree, (sly_cu_address, size_t))                                                             \
    X(cuMemCreate, (sly_cu_allocation *, size_t, const struct CUmemAllocationProp_st *, unsigned long long))  \
    X(cuMemRelease, (sly_cu_allocation))                                                                      \
    X(cuMemMap, (sly_cu_address, size_t, size_t, sly_cu_allocation, unsigned long long))                      \
    X(cuMemUnmap, (sly_cu_address, size_t))                                                                   \
    X(cuMemSetAccess, (sly_cu_address, size_t, const struct CUmemAccessDesc_st *, size_t))                    \
    X(cuMemcpyHtoDAsync_v2, (sly_cu_address, const void *, size_t, sly_cu_stream))                            \
    X(cuMemcpyDtoHAsync_v2, (void *, sly_cu_address, size_t, sly_cu_stream))                                  \
    X(cuMemcpyDtoDAsync_v2, (sly_cu_address, sly_cu_address, size_t, sly_cu_stream))                          \
    X(cuMemsetD8Async, (sly_cu_address, unsigned char, size_t, sly_cu_stream))                                \
    X(cuMemsetD16Async, (sly_cu_address, unsigned short, size_t, sly_cu_stream))                              \
    X(cuMemsetD32Async, (sly_cu_address, unsigned, size_t, sly_cu_stream))                                    \
    X(cuModuleLoadData, (sly_cu_module *, const void *))                                                      \
    X(cuModuleUnload, (sly_cu_module))                                                                        \
    X(cuModuleGetFunction, (sly_cu_function *, sly_cu_module, const char *))                                  \
    X(cuFuncGetAttribute, (int *, unsigned, sly_cu_function))                                                 \
    X(cuFuncSetAttribute, (sly_cu_function, unsigned, int))                                                   \
    X(cuLaunchKernel, (sly_cu_function, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, \
                       sly_cu_stream, void **, void **))                                                      \
    X(cuLaunchCooperativeKernel,                                                                              \
      (sly_cu_function, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, sly_cu_stream, void **))

#define SLY_CUDA_CONSTANT(name, value) SLY_##name = (value),
enum { SLY_CUDA_CONSTANTS(SLY_CUDA_CONSTANT) };

#define SLY_CUDA_MEMBER(name, parameters) __typeof__(sly_cu_result parameters) *(name);
typedef struct sly_cuda_api {
    SLY_CUDA_FUNCTIONS(SLY_CUDA_MEMBER)
} sly_cuda_api;

#endif
