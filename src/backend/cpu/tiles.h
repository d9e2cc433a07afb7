/* Copies that reorder short runs or convert numbers, a cache's worth at a time. */
#ifndef SLY_BACKEND_CPU_TILES_H
#define SLY_BACKEND_CPU_TILES_H

#include "layout/move.h"

void sly_copy_in_tiles(void *to, const void *from, const sly_move *move);

#endif
