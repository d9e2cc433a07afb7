/* The peers in peers.py, which run in one process beside the benchmark and time themselves. */
#ifndef BENCH_PYTHON_PEER_H
#define BENCH_PYTHON_PEER_H

#include "harness.h"

#include <sley/sley.h>

/* Adds those that are installed, set up to copy this permutation or, if `axes` has rank 0, to fill the interior. They
 * last until the next call. */
void add_python_peers(row *work, bool on_gpu, int element_size, sley_extent extent, sley_extent axes);

/* The same for NumPy's sort of random keys. */
void add_numpy_sort(row *work, sley_type type, sley_index count);

/* So that it gives its memory back. */
void stop_python_peers(void);

#endif
