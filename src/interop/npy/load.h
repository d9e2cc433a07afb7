/* Loading a .npy file, a few MiB at a time. */
#ifndef SLY_INTEROP_NPY_LOAD_H
#define SLY_INTEROP_NPY_LOAD_H

#include "interop/npy/input.h"

#include <sley/array.h>

/* NULL stands for the file's own type. */
sley_status sly_check_loadable(const sley_type *type);

/* The type has been checked. `call` is the public one. On error *array is cleared. */
sley_status sly_load_npy(sley_array *array, const char *call, const sley_type *type, const sly_npy_input *file);

#endif
