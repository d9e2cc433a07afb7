/* Definitions and constants that several of Sley's own kernels need from the host. */
#ifndef SLY_BACKEND_GPU_DEVICE_CODE_H
#define SLY_BACKEND_GPU_DEVICE_CODE_H

#include "base/text.h"
#include "layout/record.h"

/* The files in device/. */
extern const char sly_loops_h[], sly_fill_h[], sly_blocks_h[], sly_copy_h[], sly_convert_h[];

/* Appends backend/gpu/device/convert.h, for these two types. */
void sly_add_conversion(sly_text *source, sley_scalar to, sley_scalar from);

/* Defines SLEY_LEAVES(X) as X(offset, count, size) for each run of a record's scalars. */
void sly_define_leaves(sly_text *source, const sly_fields *fields);

/* What sley_divide, in compile/device/integers.h, wants for a divisor; 0 for one that it can't take. */
uint32_t sly_inverse_of(sley_index divisor);

#endif
