#ifndef HEAT_PICTURE_H
#define HEAT_PICTURE_H

#include <sley/sley.h>

/* Draws a 2-D array of floats on standard output: in colour on a terminal, and otherwise in characters. */
void draw_picture(sley_array field);

#endif
