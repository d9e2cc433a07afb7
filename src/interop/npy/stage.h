/* Host memory for a piece of the elements, before and after a conversion. If that changes nothing, the two are one. */
#ifndef SLY_INTEROP_NPY_STAGE_H
#define SLY_INTEROP_NPY_STAGE_H

#include "interop/npy/conversion.h"

typedef struct sly_npy_stage {
    const sly_npy_conversion *conversion;
    sley_index capacity; /* in elements */
    unsigned char *before, *after;
} sly_npy_stage;

/* For `count` elements in all. The caller frees `after`. */
sley_status sly_set_npy_stage(sly_npy_stage *stage, const sly_npy_conversion *conversion, sley_index count);

void sly_convert_npy_stage(const sly_npy_stage *stage, sley_index count);

#endif
