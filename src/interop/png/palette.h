/* Colour maps, and a picture's 256 colours. */
#ifndef SLY_INTEROP_PNG_PALETTE_H
#define SLY_INTEROP_PNG_PALETTE_H

#include "base/error.h"

#include <sley/png.h>

enum { SLY_PALETTE_SIZE = 256 };

typedef struct sly_palette {
    unsigned char colours[SLY_PALETTE_SIZE][3];
    int first_shade; /* 1 if colour 0 is transparent, else 0 */
} sly_palette;

/* Checks the options' map or colours, and interpolates them. */
sley_status sly_mix_palette(sly_palette *palette, const sley_png_options *options, bool needs_transparency);

#endif
