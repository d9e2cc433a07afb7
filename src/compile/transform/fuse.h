/* Makes the parser's tree for a compile/fused_kernel.h. */
#ifndef SLY_COMPILE_FUSE_H
#define SLY_COMPILE_FUSE_H

#include "compile/fused_kernel.h"
#include "compile/tree/tree.h"

/* `parts` has the parsed module of each part that is a kernel, and is used up. */
sly_module *sly_fuse_modules(sly_arena *arena, const sley_kernel_ *kernel, sly_module *const *parts);

#endif
