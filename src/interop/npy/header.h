/* The header of a .npy file, as numpy.lib.format describes it: a magic string, a version, a length, and a Python dict.
 */
#ifndef SLY_INTEROP_NPY_HEADER_H
#define SLY_INTEROP_NPY_HEADER_H

#include "interop/npy/conversion.h"
#include "interop/npy/input.h"
#include "layout/record.h"

typedef struct sly_npy_header {
    sley_type type;
    sley_extent extent;
    bool big_endian, fortran_order;
    sley_index size; /* in bytes: where the data starts */
} sly_npy_header;

/* For a file of numbers. */
sley_status sly_read_npy_header(sly_npy_header *header, const sly_npy_input *file);

/* For a structured file that must match the record. The caller frees the conversion's runs, even on error. */
sley_status sly_read_npy_record_header(sly_npy_header *header, sly_npy_conversion *conversion,
                                       const sly_npy_input *file, const sly_record *record);

/* Appends a header for row-major numbers, short vectors or plain records in the host's byte order. It has the lowest
 * version that can hold it. */
sley_status sly_format_npy_header(sly_text *text, sley_type type, const sley_extent *extent);

#endif
