#ifndef HEAT_PREVIEW_H
#define HEAT_PREVIEW_H

#include <sley/sley.h>

/* Draws a 2-D array of floats on standard output: in colour on a terminal, and otherwise in characters. */
void print_preview(sley_array field);

#endif
