/* NumPy's .npy files. */
#ifndef SLEY_NPY_H
#define SLEY_NPY_H

#include <sley/array.h>

/** A new row-major array on the current device, of the file's type and shape. The caller owns it. Takes booleans and
 * integer, real and complex numbers, in either byte order and either axis order. */
SLEY_API_ sley_array sley_load_npy(const char *path);

/** Waits, and saves any view of numbers; a short vector's lanes become a last axis. The file appears whole or not at
 * all, and a failed save leaves an older one as it was. */
SLEY_API_ sley_status sley_save_npy(const char *path, sley_array array);

#endif
