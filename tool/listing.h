/* The kernels of a source file, exactly as a program would have them. The host compiler builds the file into a small
 * library that keeps only their descriptions and device code, and that is loaded. */
#ifndef TOOL_LISTING_H
#define TOOL_LISTING_H

#include "base/error.h"

#include <sley/detail/launch.h>

enum { MOST_FLAGS = 512 };

/* `flags` ends in NULL. The compiler prints its own messages. The list is from the last kernel to the first, and
 * lasts as long as the process. */
sley_status list_kernels(const char *file, const char *const *flags, const sley_listed_ **kernels);

#endif
