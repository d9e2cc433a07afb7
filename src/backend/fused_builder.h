/* Puts a fused kernel together, with its launch. Those of one form share a kernel, which is never freed, as the
 * program's are not. */
#ifndef SLY_BACKEND_FUSED_BUILDER_H
#define SLY_BACKEND_FUSED_BUILDER_H

#include "backend/fused_kernels.h"

typedef struct sly_kept_kernel {
    sly_fused_kernel fused;
    sley_parameter_ parameters[SLEY_MAX_PARAMETERS_];
    struct sly_kernel *state;
    struct sly_kept_kernel *next;
} sly_kept_kernel;

typedef struct sly_fused_builder {
    sly_fused_launch *made;
    sly_kept_kernel *draft;
    size_t value_bytes;
    bool is_too_large; /* for a kernel's limits */
} sly_fused_builder;

/* If it succeeds, sly_finish_fused_kernel must follow. */
sley_status sly_start_fused_kernel(sly_fused_builder *state, sly_fused_launch *made, sly_fused_kind kind, int rank);

sly_fused_part *sly_add_fused_part(const sly_fused_builder *state, const sly_launch *launch);

/* These return the parameter's number. A value's bytes must outlast the launch. */
int8_t sly_add_fused_parameter(sly_fused_builder *state, sley_parameter_ parameter, sly_argument argument);
int8_t sly_add_fused_value(sly_fused_builder *state, const char *name, sley_type type, const void *bytes);

/* Gives the launch its kernel, unless that is too large. It is named after the steps, one for each part. */
sley_status sly_finish_fused_kernel(const sly_fused_builder *state, const sly_analysed_step *const *steps);

#endif
