/* The benchmark's rows, by subject. */
#ifndef BENCH_ROWS_H
#define BENCH_ROWS_H

#include "harness.h"

/* The everyday rows are kernels in their obvious form, and count in the geometric mean. A variant is the same work in
 * another form, or more work of the same kind. */
void run_everyday_rows(benchmark *bench, bool on_gpu);
void run_variant_rows(benchmark *bench, bool on_gpu);

/* The time that it takes to end a long recording. */
void run_optimise_rows(benchmark *bench);

/* The everyday kernels on other shapes and in doubles, and kernels of other families. */
void run_shape_rows(benchmark *bench, bool on_gpu);

/* A Lennard-Jones liquid: sorting by cell, a neighbour list, and steps that use it. */
void run_particle_rows(benchmark *bench, bool on_gpu);

/* Element-wise kernels, fills and a stencil on the current device, over arrays of this many bytes each. */
void run_stream_rows(benchmark *bench, bool on_gpu, int64_t array_bytes);

/* A reduction, and the tile kernels. */
void run_dot_rows(benchmark *bench, bool on_gpu, int64_t array_bytes);
void run_tile_rows(benchmark *bench, bool on_gpu);

/* The same work through OpenCL, beside Sley on CUDA. */
void run_opencl_rows(benchmark *bench, int64_t array_bytes);

/* The cost of a launch itself: on the GPU, and beside a parallel region that has little or nothing to do. */
void run_launch_row(benchmark *bench);
void run_short_launch_rows(benchmark *bench, int threads);

/* Records, their conversion, the ensemble example and growth; on the CPU only the three-body rows. */
void run_record_rows(benchmark *bench, bool on_gpu);

/* Strided copies and fills, beside PyTorch and CuPy or beside NumPy; and the same over random permutations. */
void run_copy_rows(benchmark *bench, bool on_gpu);
void run_permutation_rows(benchmark *bench, bool on_gpu);

/* Uploads, downloads, a pipeline of both, and replay, on the GPU. */
void run_transfer_rows(benchmark *bench);

/* The parallel algorithms, beside CUB or beside OpenMP, qsort and NumPy. */
void run_gpu_algorithm_rows(benchmark *bench);
void run_cpu_algorithm_rows(benchmark *bench, bool has_all_threads);

/* Searches, merges, set operations, and scans and reductions that start again, beside CUB and Thrust or NumPy. */
void run_keyed_rows(benchmark *bench, bool on_gpu);

/* Sorts of rows and segments or by a comparison, and the k largest, beside CUB or NumPy. */
void run_sorting_rows(benchmark *bench, bool on_gpu);

/* Products and transforms, beside their libraries. */
void run_linear_algebra_rows(benchmark *bench, bool on_gpu);

/* A million mixed calls, and ten times the usual count of things, on the current device. */
void run_endurance_rows(benchmark *bench);

/* Starts `self --first-launch` in new processes, which call time_first_launch. */
void run_compile_rows(benchmark *bench, const char *self);
void time_first_launch(void);

void run_build_row(benchmark *bench);

#endif
