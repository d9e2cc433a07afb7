/* A view as the bytes of a .npy file, a few MiB at a time. */
#ifndef SLY_INTEROP_NPY_SAVE_H
#define SLY_INTEROP_NPY_SAVE_H

#include "interop/npy/stage.h"

#include <sley/array.h>

typedef struct sly_npy_output {
    const char *call; /* the public one */
    const sley_array *view;
    sly_text header;
    sley_index size; /* of the whole file */
    sly_npy_conversion conversion;
    sly_npy_stage stage; /* has memory from the first piece of elements until the end */
    bool gave_header;
    sley_index elements_given;
} sly_npy_output;

/* Checks the view. Always follow with sly_end_npy_output, which may be repeated. */
sley_status sly_begin_npy_output(sly_npy_output *output, const char *call, const sley_array *view);

/* The next bytes, which last until the next call. There are none at the end. */
sley_status sly_next_npy_piece(sly_npy_output *output, const void **bytes, size_t *size);

void sly_end_npy_output(sly_npy_output *output);

#endif
