/* A kernel that takes bundles is launched as one whose parameters are their members, so the rest of the library sees
 * only values and views. A pointer is a view of rank 1. */
#ifndef SLY_RUNTIME_FLAT_KERNEL_H
#define SLY_RUNTIME_FLAT_KERNEL_H

#include <sley/detail/launch.h>

typedef struct sly_flat_kernel {
    sley_kernel_ kernel;
    sley_parameter_ parameters[SLEY_MAX_PARAMETERS_];
    char *paths[SLEY_MAX_PARAMETERS_]; /* the members' names, such as "b.inner.x" */
    struct {
        int argument;
        size_t offset;
    } sources[SLEY_MAX_PARAMETERS_]; /* where each lies among the caller's arguments */
    uint64_t members, pointers;      /* a bit for each parameter that is one */
    struct sly_flat_kernel *next;
} sly_flat_kernel;

/* For a kernel whose `flattened` is not null. It is made at the first call, and lasts as long as the process. */
sley_status sly_flatten_kernel(const sley_kernel_ *declared, const sly_flat_kernel **flat);

/* `flattened` and `views` have room for each parameter. A pointer's array is replaced with a view of rank 1, if it is
 * contiguous, and each array in `unused` with an empty view that has no buffer. Nothing is refused here: what is left
 * as it was fails the launch's checks. */
void sly_flatten_arguments(const void **flattened, sley_array *views, const sly_flat_kernel *flat,
                           const void *const *arguments, uint64_t unused);

#endif
