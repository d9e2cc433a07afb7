/* One element as text, lined up with the others that are printed. */
#ifndef SLY_INTEROP_PRINT_ELEMENT_H
#define SLY_INTEROP_PRINT_ELEMENT_H

#include "base/text.h"

#include <sley/print.h>

typedef struct sly_element_format sly_element_format;

/* The format that suits all these elements, which are no short vectors. The options have no zeros that stand for
 * defaults, and must outlast it. `is_lone` is for an array of rank 0. Free it even on error. */
sley_status sly_fit_format(sly_element_format **format, sley_type type, const void *elements, sley_index count,
                           bool is_lone, const sley_print_options *options);

void sly_write_element(sly_text *text, const sly_element_format *format, const void *element);

void sly_free_format(sly_element_format *format);

/* Whether an axis loses its middle, in an array that is shortened. */
static inline bool sly_loses_middle(sley_index size, const sley_print_options *options)
{
    return size - options->edge_items > options->edge_items;
}

#endif
