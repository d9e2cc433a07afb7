/* Arrays over another library's memory, with any strides. */
#ifndef SLY_ARRAY_FOREIGN_H
#define SLY_ARRAY_FOREIGN_H

#include "array/array.h"

/* As sley_wrap_span, on this device. On error *array is cleared. */
sley_status sly_wrap_span(sley_array *array, sly_device *device, sley_type type, const sley_span *span, int use,
                          sly_lender lender);

#endif
