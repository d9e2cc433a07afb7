/* The built-in operators on runs of neighbouring elements, in AVX2. A short run is one padded vector, and so costs no
 * branch that depends on its length. The results have the bits of the tree. */
#ifndef SLY_ALGORITHM_REDUCE_CPU_RUNS_H
#define SLY_ALGORITHM_REDUCE_CPU_RUNS_H

#include <sley/reduce.h>

enum { SLY_READ_BEYOND_RUN = 128 }; /* bytes, which must be there */

/* As an operator's `runs`, but of any length. None is longer than `longest`, and without `starts` each is that long. */
typedef void sly_vector_runs(void *to, const void *from, const sley_index *starts, sley_index count,
                             sley_index longest);

/* NULL if this CPU has none for them. */
sly_vector_runs *sly_vector_runs_for(int op, sley_scalar scalar);

#endif
