/* A workload is a small program as a user would write it: some arrays, and a table of rows that work on them. Each has
 * a folder with its kernels, its rows and its peers. docs/performance.md says how to add a row. */
#ifndef BENCH_EVERYDAY_WORKLOAD_H
#define BENCH_EVERYDAY_WORKLOAD_H

#include "../rows.h"

typedef enum row_kind { EVERYDAY, VARIANT } row_kind;

typedef struct workload_row {
    const char *name; /* JOB or JOB/FORM. The row's peers are those that are listed for the job */
    row_kind kind;
    void (*run)(void);
    const sley_array *result;         /* set to zeros before each contender's check */
    double (*expected)(sley_index i); /* the result's element i in row-major order, by plain C */
    double tolerance;                 /* for the sum of the errors over the sum of the magnitudes */
    bool (*can_run)(void);            /* NULL for a row that runs on every device */
} workload_row;

typedef struct workload {
    sley_index size, small_size;

    /* Makes the arrays on the current device, and returns the operands that the workload's peers take. */
    const void *(*set_up)(sley_index size);
    void (*tear_down)(void);
    const workload_row *rows; /* up to a null name */
} workload;

extern const workload llm_workload, image_workload, compute_workload, chain_workload;
extern const workload sparse_27_workload, sparse_power_workload;
extern const workload heat_workload, heat3d_workload, reaction_workload, yee_workload;

/* Checks each contender's result, and then measures the row. Returns its ratio, or 0 if it has no peer. */
double check_and_measure_row(benchmark *bench, const workload_row *entry, const row *work);

/* The contender that calls the row's `run`. */
contender sley_contender(const workload_row *entry);

/* A new array of floats, whose element i in row-major order is noise_at(i, seed). */
sley_array create_noise(sley_extent extent, uint32_t seed);

/* A peer's pointer to the elements, in the current device's memory. */
void *address_of(sley_array array);

/* Zeros on the host, to be freed. */
void *allocate(sley_index count, size_t size);

#endif
