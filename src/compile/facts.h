/* What the runtime asks about a kernel's device code, beside its summary. */
#ifndef SLY_COMPILE_FACTS_H
#define SLY_COMPILE_FACTS_H

#include <sley/detail/launch.h>

/* Whether any device code that the kernel could reach has this text. */
bool sly_may_mention(const sley_kernel_ *kernel, const char *name);

/* Sets sley_type's fingerprint for each view of structs, and 0 for the other parameters and where it is unknown. Fails
 * only for lack of memory. */
sley_status sly_fingerprint_parameters(uint32_t fingerprints[SLEY_MAX_PARAMETERS_], const sley_kernel_ *kernel);

#endif
