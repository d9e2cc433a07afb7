/* The bytes of a .npy file, in order, from a file of its own or from an archive. */
#ifndef SLY_INTEROP_NPY_INPUT_H
#define SLY_INTEROP_NPY_INPUT_H

#include "base/file.h"

typedef struct sly_npy_input {
    const char *path;                                             /* for messages */
    sley_index size;                                              /* -1 if it is not known */
    sley_status (*read)(void *context, void *bytes, size_t size); /* as sly_read */
    void *context;
} sly_npy_input;

static inline sley_status sly_read_npy_bytes(const sly_npy_input *input, void *bytes, size_t size)
{
    return input->read(input->context, bytes, size);
}

sly_npy_input sly_npy_input_of(sly_reader *file);

#endif
