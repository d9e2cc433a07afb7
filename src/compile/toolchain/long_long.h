/* Device code takes a long to have 64 bits, as it has in OpenCL. NVRTC's is the host's, which on Windows has 32. */
#ifndef SLY_COMPILE_TOOLCHAIN_LONG_LONG_H
#define SLY_COMPILE_TOOLCHAIN_LONG_LONG_H

#include "base/text.h"

/* Appends the source with each long made a long long, and each integer's L an LL. Strings and lines stay as they are.
 */
void sly_widen_longs(sly_text *widened, const char *source);

#endif
