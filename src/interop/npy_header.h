/* The header of a .npy file, as numpy.lib.format describes it: a magic string, a version, a length, and a Python dict.
 */
#ifndef SLY_INTEROP_NPY_HEADER_H
#define SLY_INTEROP_NPY_HEADER_H

#include "base/file.h"

typedef struct sly_npy_header {
    sley_type type;
    sley_extent extent;
    bool big_endian, fortran_order;
    sley_index size; /* in bytes: where the data starts */
} sly_npy_header;

sley_status sly_read_npy_header(sly_npy_header *header, const sly_reader *file);

/* Appends a version 1.0 header for row-major data in the host's byte order. */
sley_status sly_format_npy_header(sly_text *text, sley_type type, const sley_extent *extent);

#endif
