/* The functions that pretend_cuda.c leaves out. They ignore their arguments. */
#include "backend/cuda/driver_api.h"

extern sly_cu_result fault;

#define DO_NOTHING(name, parameters)               \
    sly_cu_result name(void);                      \
    __attribute__((weak)) sly_cu_result name(void) \
    {                                              \
        return fault;                              \
    }
SLY_CUDA_FUNCTIONS(DO_NOTHING)
