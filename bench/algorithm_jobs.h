/* The algorithms that the benchmark times: how each is set up, run by Sley, and checked. */
#ifndef BENCH_ALGORITHM_JOBS_H
#define BENCH_ALGORITHM_JOBS_H

#include "harness.h"

#include <sley/sley.h>

typedef enum job_kind { SUM, SCAN, SELECT_IF, SELECT_FLAGGED, HISTOGRAM, SORT, SORT_PAIRS } job_kind;

typedef struct algorithm_job {
    const char *name;
    job_kind kind;
    sley_type type;
    double bytes_each; /* that an element must move; 0 for a sort, which is reported as a time */
    double target;
} algorithm_job;

typedef struct instance {
    const algorithm_job *job;
    sley_array source, result;
    sley_array flags, more[3]; /* as in `operands` */
    operands raw;
    int is_in_spare;
} instance;

void set_up_instance(instance *on, const algorithm_job *job, sley_index count);
void tear_down_instance(instance *on);

/* Gives a sort its unsorted keys again, and clears any other result. */
void reset_instance(const instance *on);

void run_instance(const void *data);
bool is_instance_right(const instance *on);

#endif
