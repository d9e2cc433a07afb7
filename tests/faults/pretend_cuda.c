/* A CUDA driver whose memory is the host's and whose kernels do nothing, except that one named `overrun` faults. As
 * with the real one, the fault shows when the host next waits, and every call fails from then on. */
#include "backend/cuda/driver_api.h"

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#define DECLARE(name, parameters) sly_cu_result name parameters;
SLY_CUDA_FUNCTIONS(DECLARE)
#pragma GCC diagnostic ignored "-Wunused-parameter"

static char things[256]; /* for handles: any other, the function that faults, and each other function */
static int functions = 2;
static _Thread_local sly_cu_context current;
static bool will_fault;
sly_cu_result fault; /* which pretend_cuda_rest.c gives for every other function */

/* NOLINTBEGIN: parameters that a pretence ignores, and addresses that are integers */
#define DOES(name, parameters, ...) \
    sly_cu_result name parameters   \
    {                               \
        if (!fault) {               \
            __VA_ARGS__;            \
        }                           \
        return fault;               \
    }
#define ALWAYS(name, parameters, ...) \
    sly_cu_result name parameters     \
    {                                 \
        __VA_ARGS__;                  \
        return 0;                     \
    }
#define WAIT fault = will_fault ? SLY_CUDA_ERROR_ILLEGAL_ADDRESS : 0
#define HANDLE ((void *)things)
#define MEMORY(address) ((void *)(size_t)(address))

/* clang-format off */
ALWAYS(cuGetErrorName, (sly_cu_result r, const char **name), *name = "CUDA_ERROR_ILLEGAL_ADDRESS")
ALWAYS(cuGetErrorString, (sly_cu_result r, const char **text), *text = "an illegal memory access was encountered")
ALWAYS(cuCtxGetCurrent, (sly_cu_context *context), *context = current)
ALWAYS(cuCtxSetCurrent, (sly_cu_context context), current = context)
ALWAYS(cuMemFree_v2, (sly_cu_address address), free(MEMORY(address)))
ALWAYS(cuMemFreeHost, (void *host), free(host))
DOES(cuDriverGetVersion, (int *version), *version = 99000)
DOES(cuDeviceGetCount, (int *count), *count = 1)
DOES(cuDeviceGet, (int *device, int ordinal), *device = 0)
DOES(cuDeviceGetName, (char *name, int size, int device), strcpy(name, "no GPU"))
DOES(cuDeviceGetAttribute, (int *value, unsigned which, int device),
     *value = which == SLY_CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR ? 8 : 0)
DOES(cuDeviceTotalMem_v2, (size_t *bytes, int device), *bytes = 1 << 30)
DOES(cuDevicePrimaryCtxRetain, (sly_cu_context *context, int device), *context = HANDLE)
DOES(cuStreamCreate, (sly_cu_stream *stream, unsigned flags), *stream = HANDLE)
DOES(cuEventCreate, (sly_cu_event *event, unsigned flags), *event = HANDLE)
DOES(cuStreamSynchronize, (sly_cu_stream stream), WAIT)
DOES(cuEventSynchronize, (sly_cu_event event), WAIT)
DOES(cuEventQuery, (sly_cu_event event), WAIT)
DOES(cuMemAlloc_v2, (sly_cu_address *address, size_t bytes), *address = (size_t)aligned_alloc(256, bytes))
DOES(cuMemHostAlloc, (void **host, size_t bytes, unsigned flags), *host = malloc(bytes))
DOES(cuMemcpyHtoDAsync_v2, (sly_cu_address to, const void *from, size_t bytes, sly_cu_stream stream),
     memcpy(MEMORY(to), from, bytes))
DOES(cuMemcpyDtoHAsync_v2, (void *to, sly_cu_address from, size_t bytes, sly_cu_stream stream),
     memcpy(to, MEMORY(from), bytes))
/* A driver that is a minor version behind NVRTC takes its cubins, but not its PTX. */
DOES(cuModuleLoadData, (sly_cu_module *module, const void *image), if (memcmp(image, "\177ELF", 4) != 0) return 222)
DOES(cuModuleGetFunction, (sly_cu_function *function, sly_cu_module module, const char *name),
     *function = (void *)&things[strcmp(name, "overrun") == 0 ? 1 : functions++])
DOES(cuLaunchKernel, (sly_cu_function function, unsigned x, unsigned y, unsigned z, unsigned tx, unsigned ty, unsigned tz,
                      unsigned shared, sly_cu_stream stream, void **parameters, void **extra),
     will_fault |= (void *)function == &things[1])
DOES(cuLaunchCooperativeKernel, (sly_cu_function function, unsigned x, unsigned y, unsigned z, unsigned tx, unsigned ty,
                                 unsigned tz, unsigned shared, sly_cu_stream stream, void **parameters), (void)0)
/* clang-format on */

/* NOLINTEND */
