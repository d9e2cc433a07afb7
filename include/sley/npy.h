/* NumPy's .npy files. They stream through a few MiB of host memory, whatever their size. docs/files.md is the guide. */
#ifndef SLEY_NPY_H
#define SLEY_NPY_H

#include <sley/array.h>
#include <sley/record.h>

/** A new row-major array on the current device, of the file's type and shape. The caller owns it. Takes booleans and
 * integer, real and complex numbers, in either byte order and either axis order. */
SLEY_API_ sley_array sley_load_npy(const char *path);

/** The same, but the file must hold this type: nothing is converted. A short vector takes its lanes from the last
 * axis. A record takes a structured file whose fields have its fields' names, types and shapes, in any order and with
 * any padding. */
SLEY_API_ sley_array sley_load_npy_as(sley_type type, const char *path);

/** sley_load_npy_records(R, path): an array of the record R, from a structured file. */
#define sley_load_npy_records(R, path) SLEY_MADE_HERE_(sley_load_npy_as(SLEY_FULL_RECORD_TYPE_(R), path))

/** Waits, and saves any view of numbers or records; a short vector's lanes become a last axis. The file appears whole
 * or not at all, and a failed save leaves an older one as it was. */
SLEY_API_ sley_status sley_save_npy(const char *path, sley_array array);

#endif
