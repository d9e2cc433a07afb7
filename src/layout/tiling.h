/* Cuts a copy into tiles: boxes of its indices that have long stretches of adjacent bytes on both sides. Whatever the
 * order of the axes, and however short they are, a tile can then be read in the source's order and written in the
 * destination's, from a GPU's shared memory or a CPU's cache. */
#ifndef SLY_LAYOUT_TILING_H
#define SLY_LAYOUT_TILING_H

#include "layout/move.h"

enum { SLY_TO, SLY_FROM, SLY_SIDES };

enum { SLY_MOST_AXES = SLEY_MAX_RANK + 1 }; /* a run of several items is one more */

typedef struct sly_axis {
    sley_index size, tile;
    sley_index stride[SLY_SIDES]; /* in items */
} sly_axis;

/* An item is a number if the copy converts, and otherwise the widest word that its alignment allows. */
typedef struct sly_tiling {
    int rank;
    sly_axis axes[SLY_MOST_AXES];                       /* in the destination's order; none has size 1 */
    int order[SLY_SIDES][SLY_MOST_AXES];                /* from the shortest stride up, but a stride of 0 is last */
    sley_index item_size[SLY_SIDES], offset[SLY_SIDES]; /* in bytes */
} sly_tiling;

/* Gives tiles of one item. `widest_word` is a power of two that the two allocations are aligned to. */
sly_tiling sly_start_tiling(const sly_move *move, sley_index widest_word);

/* Sizes the tiles to hold at most `volume` items, which lie less than 2^31 items apart. They are about equal: a last
 * one can be moved back to end with its axis, and then overlaps little. */
void sly_size_tiles(sly_tiling *tiling, sley_index volume);

/* Whether the source must be read in its own order, to be read in stretches of this many bytes. */
bool sly_is_transposed(const sly_tiling *tiling, sley_index stretch);

sley_index sly_tiles_along(const sly_axis *axis);
sley_index sly_tile_count(const sly_tiling *tiling);

#endif
