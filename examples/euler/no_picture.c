/* Stands in for picture.c where there is no libpng. */
#include "picture.h"

const bool can_draw = false;

bool draw_picture(const char *path, sley_array values)
{
    (void)path, (void)values;
    return false;
}
