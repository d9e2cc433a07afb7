/* What the compiler has proved about a kernel, for every device, as plain data that outlives it. "Unknown" is always
 * safe: it costs a transfer or a check, and never an answer. */
#ifndef SLY_COMPILE_SUMMARY_H
#define SLY_COMPILE_SUMMARY_H

#include "base/text.h"
#include "compile/affine.h"

enum { SLY_MOST_LOOPS = 4, SLY_MOST_INTERVALS = 48 };

/* Each index of the launch surely goes to `lowest` and to `highest` along an axis of a view, provided that the loops
 * around the access have iterations, as they do if none of the conditions is negative. */
typedef struct sly_interval {
    int parameter, axis;
    sly_affine lowest, highest;
    int condition_count;
    sly_affine conditions[SLY_MOST_LOOPS];
    const char *lowest_site, *highest_site; /* "file:line" */
} sly_interval;

/* What a kernel's body and its helpers may do. */
typedef struct sly_traits {
    uint64_t read, written; /* bit k stands for parameter k */
    uint64_t real_sums;     /* it is a `sum` of floats or doubles */
    int operations;         /* in their text, whatever loops repeat */
    bool has_loop, has_parallel_loop;
    bool asserts, prints, has_atomics;
    bool needs_scalar_loop; /* of the host's: see analysis/complex_products.h */
} sly_traits;

/* Bit k of a mask stands for parameter k. */
typedef struct sly_summary {
    bool is_known; /* if not, the rest is zeros */
    char *mistake; /* why no device may run it; else NULL */
    sly_traits traits;

    uint64_t read, written; /* it may be */
    uint64_t walked;        /* a pointer to one element goes on to the next in memory */
    uint64_t unused;        /* it is a bundle's member that the kernel never names, and so is bound as an empty view */
    uint64_t own_stored;    /* each index assigns to its own element, and does nothing else with the view */
    uint64_t own_only;      /* an index uses no element but its own */
    uint64_t own_read;      /* an index may read its own element */

    int interval_count;
    sly_interval *intervals;

    /* For a view that is never read: one interval for each axis, of a box whose every element is surely written. At
     * rank 1 that holds only if the launch's indices step through it without gaps. */
    sly_interval *written_boxes[SLEY_MAX_PARAMETERS_];
} sly_summary;

/* Fails only for lack of memory. For `locate`, see sly_translate. */
sley_status sly_summarise(sly_summary *summary, const sley_kernel_ *kernel, bool locate);

void sly_free_summary(sly_summary *summary);

#endif
