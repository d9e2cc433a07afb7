/* A header's 'descr': a type code such as '<f4', or for a structured array a list of (name, descr, shape). */
#ifndef SLY_INTEROP_NPY_DESCR_H
#define SLY_INTEROP_NPY_DESCR_H

#include "interop/npy/conversion.h"
#include "interop/npy/scanner.h"
#include "layout/record.h"

/* Refuses anything but a number. */
sley_status sly_scan_number_descr(sly_scanner *in, sley_type *type, bool *big_endian);

/* Refuses anything but the record's fields. Starts the conversion, whose runs the caller frees even on error. */
sley_status sly_scan_record_descr(sly_scanner *in, const sly_record *record, sly_npy_conversion *conversion);

/* Of a record, or of one lane of a number or short vector. */
void sly_format_descr(sly_text *text, sley_type type);

/* A tuple of the sizes and then, if there are several, the lanes. */
void sly_format_shape(sly_text *text, const sley_extent *extent, int lanes);

#endif
