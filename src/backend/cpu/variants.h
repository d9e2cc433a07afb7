/* What generated code may take for granted about a launch. */
#ifndef SLY_BACKEND_CPU_VARIANTS_H
#define SLY_BACKEND_CPU_VARIANTS_H

#include "backend/backend.h"
#include "compile/summary.h"
#include "compile/vector/vectorize.h"

/* Whether its arrays are large enough for a sley_for's sum to be reordered. That changes bits, so it goes by whole
 * allocations: a section of a launch, or of its views, then gets the answer that the whole does. */
bool sly_may_reorder(const sly_launch *launch);

/* These fill in all but what depends on the processor and the settings. The first returns why no generated code can
 * take the arguments, or NULL. The second is for a large launch on contiguous arrays. */
const char *sly_find_variant(sly_vector_variant *variant, const sly_launch *launch);
void sly_find_usual_variant(sly_vector_variant *variant, const sley_kernel_ *kernel, const sly_summary *summary);

/* The SLEY_FUSES_... of the kernel's host loops. */
int sly_fusions_of(const sley_kernel_ *kernel);

#endif
