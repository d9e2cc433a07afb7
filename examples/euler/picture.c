#include "picture.h"

#include <sley/sley.h>

#include <math.h>
#include <png.h>
#include <stdio.h>

enum { SHADES = 128 };

const bool can_draw = true;

/* From night blue through teal to sand. */
static void mix_palette(unsigned char palette[SHADES][3])
{
    static const double stops[][3] = {{10, 18, 48}, {22, 74, 122}, {40, 158, 164}, {236, 170, 84}, {253, 242, 208}};
    for (int shade = 0; shade < SHADES; shade++) {
        const double place = 4.0 * shade / SHADES;
        const int stop = (int)place;
        for (int k = 0; k < 3; k++)
            palette[shade][k] =
                (unsigned char)(stops[stop][k] + (place - stop) * (stops[stop + 1][k] - stops[stop][k]));
    }
}

static void find_shades(unsigned char *shades, const double *values, sley_index count)
{
    double low = values[0], high = values[0];
    for (sley_index k = 0; k < count; k++) {
        low = fmin(low, values[k]);
        high = fmax(high, values[k]);
    }
    for (sley_index k = 0; k < count; k++)
        shades[k] = high > low ? (unsigned char)lround((values[k] - low) / (high - low) * (SHADES - 1)) : 0;
}

bool draw_picture(const char *path, sley_array values)
{
    const sley_index count = sley_count(values), rows = values.extent.size[0];
    png_image image = {.version = PNG_IMAGE_VERSION,
                       .width = values.extent.size[1],
                       .height = rows,
                       .format = PNG_FORMAT_RGB_COLORMAP,
                       .colormap_entries = SHADES};
    unsigned char palette[SHADES][3], *const shades = malloc(count);
    double *const host = malloc(count * sizeof *host);
    bool is_drawn = false;
    if (host && shades) {
        sley_must(sley_download(host, count, sley_slice(values, 0, rows - 1, rows, -1)));
        mix_palette(palette);
        find_shades(shades, host, count);
        is_drawn = png_image_write_to_file(&image, path, 0, shades, 0, palette);
    }
    if (!is_drawn)
        (void)fprintf(stderr, "euler: can't draw '%s': %s\n", path, host && shades ? image.message : "out of memory");
    free(host);
    free(shades);
    return is_drawn;
}
