/* Writes a PNG of palette indices through libpng, a row at a time, and turns libpng's errors into statuses. */
#ifndef SLY_INTEROP_PNG_ENCODER_H
#define SLY_INTEROP_PNG_ENCODER_H

#include "base/file.h"
#include "interop/png/libpng.h"
#include "interop/png/palette.h"

#include <setjmp.h>

typedef struct sly_png_encoder {
    sly_libpng library;
    sly_writer file; /* has a path once it must be closed */
    sley_index bytes_written;
    sly_png *png;
    sly_png_info *info;
    sley_status status; /* of the first callback that failed */
    jmp_buf on_error;
} sly_png_encoder;

/* The extent has rank 2, and sizes that PNG allows. Always follow with sly_close_png. */
sley_status sly_open_png(sly_png_encoder *encoder, const char *path, const sley_extent *extent,
                         const sly_palette *palette);

sley_status sly_write_png_row(sly_png_encoder *encoder, const unsigned char *row);

/* Keeps the file if `status` is SLEY_OK. Returns the first error. */
sley_status sly_close_png(sly_png_encoder *encoder, sley_status status);

#endif
