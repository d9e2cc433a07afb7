#include "layout/move.h"

#include "base/util.h"

static void set_loop(sly_move *move, int at, sley_index size, sley_index to_stride, sley_index from_stride)
{
    move->loops.size[at] = size;
    move->to.stride[at] = to_stride;
    move->from.stride[at] = from_stride;
}

static void insert_loop(sly_move *move, sley_index size, sley_index to_stride, sley_index from_stride)
{
    if (to_stride < 0) { /* run through it from the other end */
        move->to.offset += (size - 1) * to_stride;
        move->from.offset += (size - 1) * from_stride;
        to_stride = -to_stride;
        from_stride = -from_stride;
    }
    int at = move->loops.rank++;
    for (; at > 0 && move->to.stride[at - 1] < to_stride; at--)
        set_loop(move, at, move->loops.size[at - 1], move->to.stride[at - 1], move->from.stride[at - 1]);
    set_loop(move, at, size, to_stride, from_stride);
}

static void merge_loops(sly_move *move, sley_index from_run)
{
    int kept = 0;
    for (int axis = 0; axis < move->loops.rank; axis++) {
        const sley_index size = move->loops.size[axis], to = move->to.stride[axis], from = move->from.stride[axis];
        if (kept > 0 && move->to.stride[kept - 1] == size * to && move->from.stride[kept - 1] == size * from)
            set_loop(move, kept - 1, move->loops.size[kept - 1] * size, to, from);
        else
            set_loop(move, kept++, size, to, from);
    }
    if (kept > 0 && move->to.stride[kept - 1] == move->run && move->from.stride[kept - 1] == from_run)
        move->run *= move->loops.size[--kept];
    move->loops.rank = kept;
}

sly_move sly_plan_move(const sley_array *to, const sley_array *from)
{
    const sley_index to_size = to->type.size, from_size = from->type.size;
    sly_move move = {.run = to_size,
                     .to.offset = sly_first_byte(to),
                     .from.offset = sly_first_byte(from),
                     .to_scalar = (sley_scalar)to->type.scalar,
                     .from_scalar = (sley_scalar)from->type.scalar};
    for (int axis = 0; axis < to->extent.rank; axis++)
        if (to->extent.size[axis] > 1)
            insert_loop(&move, to->extent.size[axis], to->stride[axis] * to_size, from->stride[axis] * from_size);
    merge_loops(&move, from_size);
    return move;
}

sly_cursor sly_cursor_at(const sly_move *move, sley_index run_number)
{
    sly_cursor cursor = {.to = move->to.offset, .from = move->from.offset};
    for (int axis = move->loops.rank - 1; axis >= 0; axis--) {
        cursor.index[axis] = run_number % move->loops.size[axis];
        run_number /= move->loops.size[axis];
        cursor.to += cursor.index[axis] * move->to.stride[axis];
        cursor.from += cursor.index[axis] * move->from.stride[axis];
    }
    return cursor;
}

sley_index sly_move_alignment(const sly_move *move, sley_index limit)
{
    sley_index bits = limit | move->run | move->to.offset | move->from.offset;
    for (int axis = 0; axis < move->loops.rank; axis++)
        bits |= move->to.stride[axis] | move->from.stride[axis];
    return bits & -bits;
}
