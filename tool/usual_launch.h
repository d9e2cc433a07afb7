/* The launch that the commands assume, as they have no arguments: a large one, over whole contiguous arrays whose axes
 * all have one size. Integer values are that size too, and other values are zeros. */
#ifndef TOOL_USUAL_LAUNCH_H
#define TOOL_USUAL_LAUNCH_H

#include "backend/backend.h"

/* It lasts until the next call. */
const sly_launch *usual_launch(const sley_kernel_ *kernel);

#endif
