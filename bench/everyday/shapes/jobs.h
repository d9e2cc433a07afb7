/* A job is a kernel that runs on inputs of any shape, with its set-up and its result in plain C. One is set up at a
 * time. */
#ifndef BENCH_SHAPES_JOBS_H
#define BENCH_SHAPES_JOBS_H

#include "operands.h"

#include <sley/sley.h>

typedef struct shape_job {
    const char *name;
    void (*set_up)(void); /* makes the result, and all inputs but the first */
    void (*run)(void);
    double (*expected)(sley_index i);
} shape_job;

/* Up to a null name. */
extern const shape_job shape_jobs[];

/* Makes the arrays on the current device, for a first input of this extent. Returns the result. */
const sley_array *set_up_shape(const shape_job *job, sley_extent extent, bool is_double, shape_operands *for_peers);
void tear_down_shape(void);

#endif
