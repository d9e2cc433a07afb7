#include "layout/tiling.h"

#include "base/util.h"

enum { LINE = 128 };      /* bytes: the longest cache line */
enum { LONG_READ = 512 }; /* bytes; a longer one is no faster */
enum { WRITE_BIAS = 2 };  /* a stretch that ends inside a line costs a write more than it costs a read */

static uint64_t rank_in_source(const sly_axis *axis)
{
    return (uint64_t)llabs(axis->stride[SLY_FROM]) - 1;
}

static void add_axis(sly_tiling *tiling, sley_index size, sley_index to_stride, sley_index from_stride)
{
    if (size == 1)
        return;
    const int added = tiling->rank++;
    int *const order = tiling->order[SLY_FROM], at = added;
    tiling->axes[added] = (sly_axis){size, 1, {to_stride, from_stride}};
    tiling->order[SLY_TO][added] = added;
    for (; at > 0 && rank_in_source(&tiling->axes[order[at - 1]]) > rank_in_source(&tiling->axes[added]); at--)
        order[at] = order[at - 1];
    order[at] = added;
}

sly_tiling sly_start_tiling(const sly_move *move, sley_index widest_word)
{
    const sley_index word = sly_move_alignment(move, widest_word);
    const sley_index to = sly_converts(move) ? sly_scalar_type(move->to_scalar).size : word;
    const sley_index from = sly_converts(move) ? sly_scalar_type(move->from_scalar).size : word;
    sly_tiling tiling = {.item_size = {to, from}, .offset = {move->to.offset, move->from.offset}};
    add_axis(&tiling, move->run / to, 1, 1);
    for (int loop = move->loops.rank - 1; loop >= 0; loop--)
        add_axis(&tiling, move->loops.size[loop], move->to.stride[loop] / to, move->from.stride[loop] / from);
    return tiling;
}

/* The longest that a tile may be along one axis, as the others stand. */
static sley_index room_along(const sly_tiling *tiling, const sly_axis *axis, sley_index volume)
{
    sley_index room = axis->size, reach[SLY_SIDES] = {INT32_MAX, INT32_MAX};
    for (const sly_axis *other = tiling->axes; other < tiling->axes + tiling->rank; other++) {
        if (other == axis)
            continue;
        volume /= other->tile;
        for (int side = 0; side < SLY_SIDES; side++)
            reach[side] -= (other->tile - 1) * llabs(other->stride[side]);
    }
    for (int side = 0; side < SLY_SIDES; side++)
        room = sly_min(room, reach[side] / sly_max(llabs(axis->stride[side]), 1) + 1);
    return sly_min(room, volume);
}

/* The axis that would lengthen a side's stretches, and their length so far; NULL if there is none that can grow. */
static sly_axis *limiting_axis(sly_tiling *tiling, int side, sley_index volume, sley_index *stretch)
{
    *stretch = tiling->item_size[side];
    for (int k = 0; k < tiling->rank; k++) {
        sly_axis *const axis = &tiling->axes[tiling->order[side][k]];
        *stretch *= axis->tile;
        if (axis->tile < axis->size)
            return axis->stride[side] != 0 && room_along(tiling, axis, volume) > axis->tile ? axis : NULL;
    }
    return NULL;
}

/* As few tiles as the room allows, of whole lines, or parts of them, if that wastes little. */
static void even_out(const sly_tiling *tiling, sly_axis *axis, sley_index volume)
{
    const sley_index room = room_along(tiling, axis, volume), count = sly_divide_up(axis->size, room);
    axis->tile = sly_divide_up(axis->size, count);
    for (sley_index unit = 2; unit * sly_min(tiling->item_size[SLY_TO], tiling->item_size[SLY_FROM]) <= LINE;
         unit *= 2) {
        const sley_index rounded = sly_round_up(axis->tile, unit);
        if (rounded <= room && rounded * count - axis->size <= axis->size / 16)
            axis->tile = rounded;
    }
}

void sly_size_tiles(sly_tiling *tiling, sley_index volume)
{
    for (int k = 0; k < tiling->rank; k++)
        tiling->axes[k].tile = 1;
    for (;;) {
        sley_index to_stretch, from_stretch;
        sly_axis *const to = limiting_axis(tiling, SLY_TO, volume, &to_stretch);
        sly_axis *const from = limiting_axis(tiling, SLY_FROM, volume, &from_stretch);
        const bool lags = from && from_stretch < LONG_READ && WRITE_BIAS * from_stretch < to_stretch;
        sly_axis *const shorter = !to || lags ? from : to;
        if (!shorter)
            break;
        shorter->tile = sly_min(2 * shorter->tile, room_along(tiling, shorter, volume));
    }
    for (int pass = 0; pass < 2; pass++) /* what one axis gives up, another can use */
        for (sly_axis *axis = tiling->axes; axis < tiling->axes + tiling->rank; axis++)
            if (axis->tile > 1 && axis->tile < axis->size)
                even_out(tiling, axis, volume);
}

bool sly_is_transposed(const sly_tiling *tiling, sley_index stretch)
{
    sley_index shared = tiling->item_size[SLY_FROM];
    for (int k = 0, in_source = 0; k < tiling->rank && shared < stretch; k++) {
        const sly_axis *const axis = &tiling->axes[k];
        if (axis->stride[SLY_FROM] != 0 && tiling->order[SLY_FROM][in_source++] != k)
            return true;
        shared *= axis->size;
    }
    return false;
}

sley_index sly_tiles_along(const sly_axis *axis)
{
    return sly_divide_up(axis->size, axis->tile);
}

sley_index sly_tile_count(const sly_tiling *tiling)
{
    sley_index count = 1;
    for (int k = 0; k < tiling->rank; k++)
        count *= sly_tiles_along(&tiling->axes[k]);
    return count;
}
