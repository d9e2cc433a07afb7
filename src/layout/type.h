/* Element types. */
#ifndef SLY_LAYOUT_TYPE_H
#define SLY_LAYOUT_TYPE_H

#include "base/error.h"

#include <sley/types.h>

/* A few words for a message, returned by value so that they can be made inside its arguments. */
typedef struct sly_phrase {
    char text[200];
} sly_phrase;

SLY_PRINTF(1, 2) sly_phrase sly_phrase_of(const char *format, ...);

typedef enum sly_family { SLY_OPAQUE, SLY_TRUTH, SLY_SIGNED, SLY_UNSIGNED, SLY_REAL, SLY_COMPLEX } sly_family;

enum { SLY_SCALARS = SLEY_COMPLEX128 + 1 };

sly_family sly_scalar_family(sley_scalar scalar);

static inline bool sly_has_doubles(sley_scalar scalar)
{
    return scalar == SLEY_FLOAT64 || scalar == SLEY_COMPLEX128;
}

/* The type with one lane of this scalar, which is not SLEY_STRUCT. */
sley_type sly_scalar_type(sley_scalar scalar);

/* A type of no size with this record stands for one that there was no memory for, as the handler has heard. */
enum { SLY_UNMADE_RECORD = 1 };

/* Whether sley_type_of could have made it. */
sley_status sly_check_type(sley_type type);

/* "float", or "a struct of 12 bytes aligned to 4". */
sly_phrase sly_describe_type(sley_type type);

/* The same, after `other` has been described in a message that says that they differ. */
sly_phrase sly_describe_type_beside(sley_type type, sley_type other);

/* A record and its plain struct are the same here. */
static inline bool sly_same_type(sley_type a, sley_type b)
{
    return a.size == b.size && a.alignment == b.alignment && a.scalar == b.scalar && a.lanes == b.lanes &&
           (a.fingerprint == b.fingerprint || !a.fingerprint || !b.fingerprint);
}

#endif
