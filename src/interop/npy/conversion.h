/* How a file's elements become the host's, or the host's a file's: which numbers go where, and in what byte order. */
#ifndef SLY_INTEROP_NPY_CONVERSION_H
#define SLY_INTEROP_NPY_CONVERSION_H

#include "base/text.h"

#include <sley/types.h>

/* Numbers of one type that follow one another in both elements. */
typedef struct sly_npy_run {
    sley_index to, from, count;
    sley_scalar scalar;
    bool big_endian;
} sly_npy_run;

typedef struct sly_npy_conversion {
    sley_index to_size, from_size; /* of an element */
    sly_text runs;                 /* holds sly_npy_run */
} sly_npy_conversion;

/* Adds `count` copies of a part's runs, which lie end to end from these offsets on. */
void sly_add_npy_part(sly_npy_conversion *conversion, const sly_npy_conversion *part, sley_index to, sley_index from,
                      sley_index count);

/* Starts the plan for one number. */
sley_status sly_start_npy_conversion(sly_npy_conversion *conversion, sley_scalar scalar, bool big_endian);

/* The conversion that copies a record's or a vector's numbers, and not its padding. */
sley_status sly_plain_npy_conversion(sly_npy_conversion *conversion, sley_type type);

/* Whether a conversion would only copy every byte. */
bool sly_is_verbatim(const sly_npy_conversion *conversion);

/* Leaves the destination's padding as it was. */
void sly_convert_npy(void *to, const void *from, sley_index count, const sly_npy_conversion *conversion);

#endif
