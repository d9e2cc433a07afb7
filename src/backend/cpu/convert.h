/* Converts numbers on the CPU, by the rules in sley/data.h. */
#ifndef SLY_BACKEND_CPU_CONVERT_H
#define SLY_BACKEND_CPU_CONVERT_H

#include <sley/types.h>

/* Strides are in bytes, and the two scalars differ. */
void sly_convert(char *to, sley_index to_stride, sley_scalar to_scalar, const char *from, sley_index from_stride,
                 sley_scalar from_scalar, sley_index count);

#endif
