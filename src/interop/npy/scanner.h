/* The few Python literals that a .npy header is made of. */
#ifndef SLY_INTEROP_NPY_SCANNER_H
#define SLY_INTEROP_NPY_SCANNER_H

#include "base/error.h"

#include <sley/types.h>

typedef struct sly_scanner {
    const char *path, *start, *at; /* the text ends in a zero */
} sly_scanner;

/* What stands between a string's quotes, escapes and all. */
typedef struct sly_quoted {
    const char *text;
    int length;
} sly_quoted;

bool sly_quoted_is(sly_quoted string, const char *text);

/* Each skips white space, and then what it looks for if that is there. */
bool sly_scan(sly_scanner *in, const char *text);
bool sly_scan_string(sly_scanner *in, sly_quoted *string);

/* Adds a tuple's sizes to the extent's. */
sley_status sly_scan_shape(sly_scanner *in, sley_extent *extent);

sley_status sly_fail_to_scan(const sly_scanner *in, const char *expected);

/* Fails, quoting the text, unless it is next. */
sley_status sly_scan_past(sly_scanner *in, const char *text);

#endif
