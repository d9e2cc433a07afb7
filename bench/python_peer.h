/* The peers in python/, which run in one process beside the benchmark and time themselves. */
#ifndef BENCH_PYTHON_PEER_H
#define BENCH_PYTHON_PEER_H

#include "harness.h"

#include <sley/sley.h>

/* Adds those that are installed, set up to copy this permutation or, if `axes` has rank 0, to fill the interior. They
 * last until the next call. */
void add_python_peers(row *work, bool on_gpu, int element_size, sley_extent extent, sley_extent axes);

/* The same for NumPy's sort of random keys. */
void add_numpy_sort(row *work, sley_type type, sley_index count);

/* The same for a job of keyed.c. */
void add_numpy_keyed(row *work, const char *job, sley_index count, int run);

/* The same for a job of sorting.c. */
void add_numpy_sorting(row *work, const char *job, sley_index count, int length, int k);

/* The same for a job of the everyday rows, at its workload's size. */
void add_python_job(row *work, const char *job, bool on_gpu, sley_index size);

/* The same for a job of the shapes, on floats or doubles. */
void add_python_shape(row *work, const char *job, bool on_gpu, sley_extent extent, bool is_double);

/* Runs a job's peer once, and gives its result's elements at these places in row-major order. */
void sample_python_peer(const contender *runner, const sley_index *places, int count, double *values);

/* So that it gives its memory back. */
void stop_python_peers(void);

#endif
