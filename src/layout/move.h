/* A copy or a fill, reduced to the fewest loops over runs of adjacent bytes. This is all that a back end sees. */
#ifndef SLY_LAYOUT_MOVE_H
#define SLY_LAYOUT_MOVE_H

#include "layout/shape.h"

/* Where one side's runs start, in bytes. */
typedef struct sly_side {
    sley_index offset;
    sley_index stride[SLEY_MAX_RANK];
} sly_side;

/* The loops are ordered by the destination's strides, which fall from the first to the last and are never negative. */
typedef struct sly_move {
    sley_index run; /* in the destination's bytes, a whole number of elements */
    sley_extent loops;
    sly_side to, from;
    sley_scalar to_scalar, from_scalar; /* they differ if the move converts numbers */
} sly_move;

/* The views have one extent, not empty, and either one type or numbers with the same lanes. A fill passes its view
 * twice. */
sly_move sly_plan_move(const sley_array *to, const sley_array *from);

static inline bool sly_converts(const sly_move *move)
{
    return move->to_scalar != move->from_scalar;
}

/* Whether it is one memcpy. */
static inline bool sly_is_plain_run(const sly_move *move)
{
    return move->loops.rank == 0 && !sly_converts(move);
}

/* Steps through a move's runs. */
typedef struct sly_cursor {
    sley_index index[SLEY_MAX_RANK];
    sley_index to, from;
} sly_cursor;

sly_cursor sly_cursor_at(const sly_move *move, sley_index run_number);

/* Goes on by `steps` runs, which must not pass the end of the last loop. */
static inline void sly_advance(sly_cursor *cursor, const sly_move *move, sley_index steps)
{
    for (int axis = move->loops.rank - 1; axis >= 0; axis--) {
        const bool wraps = cursor->index[axis] + steps == move->loops.size[axis];
        const sley_index change = wraps ? -cursor->index[axis] : steps;
        cursor->index[axis] += change;
        cursor->to += change * move->to.stride[axis];
        cursor->from += change * move->from.stride[axis];
        if (!wraps)
            break;
        steps = 1;
    }
}

/* The largest power of two, up to `limit`, that divides the run and every offset and stride. */
sley_index sly_move_alignment(const sly_move *move, sley_index limit);

#endif
