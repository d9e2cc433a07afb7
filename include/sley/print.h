/* Printing an array as NumPy's print does, whatever the locale. docs/files.md is the guide. */
#ifndef SLEY_PRINT_H
#define SLEY_PRINT_H

#include <sley/array.h>

#include <stdio.h>

enum { SLEY_NO_DECIMALS = -1 };

/** As NumPy's print options. Leave zero what should keep its default. */
typedef struct sley_print_options {
    size_t size;           /**< ignored */
    sley_index threshold;  /**< an array with more elements than this is shortened: 1000 */
    sley_index edge_items; /**< how many indices a shortened axis shows at each end: 3 */
    int precision;         /**< the most digits after the point, or SLEY_NO_DECIMALS: 8 */
    int line_width;        /**< 75 */
} sley_print_options;

/** Waits, and prints any view and a newline to stdout. Only the elements that are shown leave the device. A short
 * vector's lanes are a last axis, a record is a tuple of its fields, and any other struct is its bytes. */
SLEY_API_ sley_status sley_print(sley_array array);

/** The same to any stream, which is not flushed. `options` may be NULL. */
SLEY_API_ sley_status sley_print_to(FILE *stream, sley_array array, const sley_print_options *options);

#endif
