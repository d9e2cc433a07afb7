/* A producer (runtime/launch/computation.h) on a GPU: a fused kernel's body, which an algorithm's own entry calls
 * through algorithm/device/producer.h. Its pack follows the algorithm's parameters, and its allocations the
 * algorithm's. */
#ifndef SLY_BACKEND_GPU_PRODUCER_H
#define SLY_BACKEND_GPU_PRODUCER_H

#include "backend/gpu/gpu.h"

/* All that its source depends on. It is compared as bytes, so it has no padding. */
typedef struct sly_producer_form {
    const sley_kernel_ *kernel; /* NULL if there is no producer */
    uint64_t unit_stride;
    uint16_t overlaps;   /* the algorithm writes one of its arrays */
    uint16_t is_aligned; /* each of its flat arrays starts at a multiple of 16 bytes */
    uint32_t stores;     /* if not, it only gives the source, and can be run again */
} sly_producer_form;

sly_producer_form sly_form_of_producer(const sly_launch *launch, bool stores);

/* Whether it can go without stores, and reads so little that running it twice pays. */
bool sly_is_worth_repeating(const sly_launch *launch);

/* Starts the source of an algorithm's kernel. */
sley_status sly_start_with_producer(sly_text *source, const sly_gpu *gpu, const sly_producer_form *form, bool wide);

enum { SLY_MOST_PRODUCING_BYTES = 4000 }; /* of such a kernel's parameters */

/* Adds to those of an algorithm's launch. `params` has room for that many bytes. */
sley_status sly_bind_producer(sly_builtin_launch *launch, void *params, const sly_gpu *gpu, const sly_launch *producer,
                              bool wide);

#endif
