/* From a kernel's description to its source for a device compiler, without the entry function. */
#ifndef SLY_COMPILE_TRANSLATE_H
#define SLY_COMPILE_TRANSLATE_H

#include "base/text.h"

#include <sley/detail/launch.h>

/* What a kernel's body and its helpers are like, which decides how many indices a GPU thread takes. */
typedef struct sly_traits {
    int tokens;
    bool has_loop, has_branch;
} sly_traits;

typedef struct sly_translation {
    sly_text source;
    sly_traits traits;
} sly_translation;

/* The text of SLEY_CODE has no lines. `locate` looks for them in the program's source files, as is worth doing once
 * there is an error to report. The caller frees translation->source, which is empty on error. */
sley_status sly_translate(sly_translation *translation, const sley_kernel_ *kernel, bool locate);

#endif
