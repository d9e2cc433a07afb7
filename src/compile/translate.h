/* From a kernel's description to its source for a device compiler, without the entry function. */
#ifndef SLY_COMPILE_TRANSLATE_H
#define SLY_COMPILE_TRANSLATE_H

#include "base/text.h"

#include <sley/detail/launch.h>

typedef enum sly_language { SLY_CUDA, SLY_OPENCL } sly_language;

/* All that a translation depends on, beside the kernel. */
typedef struct sly_dialect {
    sly_language language;
    bool checks_bounds;
    bool lacks_doubles, lacks_long_atomics, lacks_exact_floats;
    const char *device; /* the one that lacks them */
} sly_dialect;

/* What a kernel's body and its helpers are like, which decides how many indices a GPU thread takes. */
typedef struct sly_traits {
    int tokens;
    bool has_loop, has_branch;
    bool asserts, has_atomics;
} sly_traits;

/* How a kernel uses the elements at its own indices, as a bit for each parameter. */
typedef struct sly_own_elements {
    uint32_t stored; /* every index assigns to its own, and does nothing else with the elements */
    uint32_t read;   /* an index may read its own */
} sly_own_elements;

typedef struct sly_translation {
    sly_dialect dialect;
    sly_text source;
    sly_text
        sites; /* "file:line", any asserted condition, and a zero after each, for each place that can report a fault */
    sly_text copying; /* statements for the entry function: see tables.h */
    int table_count, shared_count;
    bool has_context;
    bool renames_entry; /* with an underscore after it, as all the program's other names have */
    sly_traits traits;
    sly_own_elements own_elements; /* only in a survey */
} sly_translation;

static inline bool sly_reports_faults(const sly_translation *translation)
{
    return translation->dialect.checks_bounds || translation->traits.asserts;
}

/* The text of SLEY_CODE has no lines. `locate` looks for them in the program's source files, as is worth doing once
 * there is an error to report. On error there is nothing to free. */
sley_status sly_translate(sly_translation *translation, const sley_kernel_ *kernel, const sly_dialect *dialect,
                          bool locate);

/* Only what the kernel's code is like. It accepts what only the CPU can run. */
sley_status sly_survey(sly_traits *traits, const sley_kernel_ *kernel);
sley_status sly_survey_own_elements(sly_own_elements *found, const sley_kernel_ *kernel);

void sly_free_translation(sly_translation *translation);

#endif
