/* The elements of an array that get printed, brought to the host. */
#ifndef SLY_INTEROP_PRINT_EXCERPT_H
#define SLY_INTEROP_PRINT_EXCERPT_H

#include <sley/print.h>

/* A short vector's lanes are one more axis. */
typedef struct sly_excerpt {
    sley_type type;
    int rank;
    sley_index size[SLEY_MAX_RANK + 1], count;
    bool is_cut[SLEY_MAX_RANK + 1]; /* its two halves are the two ends of the array's axis */
    char *elements;                 /* row-major; the caller frees them, even on error */
} sly_excerpt;

/* The view has been checked, and is not empty. */
sley_status sly_take_excerpt(sly_excerpt *excerpt, const char *call, const sley_array *view,
                             const sley_print_options *options);

#endif
