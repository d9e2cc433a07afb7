#ifndef EULER_PICTURE_H
#define EULER_PICTURE_H

#include <sley/array.h>

/* False if the program was built without libpng. */
extern const bool can_draw;

/* Draws a 2-D array of doubles as a PNG, with row 0 at the bottom. If it fails, it says why. */
bool draw_picture(const char *path, sley_array values);

#endif
