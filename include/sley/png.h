/* Pictures of 2-D views. They need libpng when the program runs. docs/pictures.md is the guide. */
#ifndef SLEY_PNG_H
#define SLEY_PNG_H

#include <sley/array.h>

/** Later releases may add to these. */
typedef enum sley_colour_map {
    SLEY_MAP_VIRIDIS = 0,  /**< purple, green, yellow */
    SLEY_MAP_INFERNO = 1,  /**< black, red, yellow */
    SLEY_MAP_GREY = 2,     /**< black to white */
    SLEY_MAP_DIVERGING = 3 /**< blue, white, red. Its default range has zero in the middle */
} sley_colour_map;

/** Leave zero what should keep its default. */
typedef struct sley_png_options {
    sley_colour_map map;
    const uint32_t *colours; /**< in place of `map`: colours as 0xRRGGBB, evenly spaced from `low` to `high` */
    int colour_count;        /**< 2 to 256 */
    double low, high;        /**< the values of the first and last colours: the least and greatest finite ones */
    bool logarithmic;        /**< colours follow the values' logarithms */
    bool bottom_up;          /**< row 0 is at the bottom, as in a plot */
} sley_png_options;

/** Waits, and saves a 2-D view of numbers with one pixel for each element. A complex number or a short vector shows
 * its magnitude, and NaN is transparent. `options` may be NULL. The file appears whole or not at all, and a failed save
 * leaves an older one as it was. */
SLEY_API_ sley_status sley_save_png(const char *path, sley_array array, const sley_png_options *options);

#endif
