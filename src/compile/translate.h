/* From a kernel's description to its source for a device compiler, without the entry function. */
#ifndef SLY_COMPILE_TRANSLATE_H
#define SLY_COMPILE_TRANSLATE_H

#include "compile/patterns.h"
#include "compile/summary.h"

typedef enum sly_language { SLY_CUDA, SLY_OPENCL } sly_language;

/* All that a translation depends on, beside the kernel. */
typedef struct sly_dialect {
    sly_language language;
    bool checks_bounds;
    bool lacks_doubles, lacks_long_atomics, lacks_exact_floats;
    const char *device;    /* the one that lacks them */
    bool is_cpu;           /* it keeps the variables of all a block's threads on one stack */
    bool is_for_algorithm; /* whose own entry calls it, with no schedule and no buffer of tables */
} sly_dialect;

/* What a group of threads needs in order to run one index together: see transform/schedule.h. */
typedef struct sly_group_needs {
    uint32_t loops;       /* bit n: the group can share sley_for number n */
    uint32_t reducers;    /* bit SLY_TOTAL_TYPES * kind + type: it reduces a total of that kind and type */
    uint64_t owned;       /* see analysis/ownership.h */
    uint64_t read_by_all; /* the parameters that code outside the shared loops may read */
    bool is_in_step;      /* every index reaches the same loops in the same order, and no other barrier */
    bool writes_in_loop;  /* to global memory */
} sly_group_needs;

enum { SLY_TOTAL_TYPES = 6, SLY_REDUCTION_KINDS = 3 };

typedef struct sly_translation {
    sly_dialect dialect;
    sly_text source;
    sly_text
        sites; /* for each place that can report a fault: "file:line", any asserted condition, and a zero after each */
    sly_text tables; /* those that are too large for constant memory, which the entry takes in a buffer */
    int shared_count;
    bool has_context;   /* each function's first parameter is sley_here: see device/context.h */
    bool is_exact;      /* the vendor's compiler is to contract nothing */
    bool renames_entry; /* with an underscore after it, as all the program's other names have */
    sly_traits traits;
    sly_patterns patterns;
    sly_group_needs group;
} sly_translation;

static inline bool sly_reports_faults(const sly_translation *translation)
{
    return translation->dialect.checks_bounds || translation->traits.asserts;
}

/* Whether the vendor's compiler chooses the multiply-adds, as it sees fit. It finds more than transform/contract.h
 * does, which matters in a kernel that has loops or tiles. A CPU's OpenCL goes by the expressions alone. */
bool sly_rounds_by_context(const sley_kernel_ *kernel, const sly_traits *traits, const sly_dialect *dialect);

/* The text of SLEY_CODE has no lines. `locate` looks for them in the program's source files, as is worth doing once
 * there is an error to report. On error there is nothing to free. */
sley_status sly_translate(sly_translation *translation, const sley_kernel_ *kernel, const sly_dialect *dialect,
                          bool locate);

void sly_free_translation(sly_translation *translation);

/* Appends a name of the program's in the letters that every device takes. */
void sly_add_device_name(sly_text *text, const char *name);

#endif
