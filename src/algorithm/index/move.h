/* A gather or a scatter on the CPU. */
#ifndef SLY_ALGORITHM_INDEX_MOVE_H
#define SLY_ALGORITHM_INDEX_MOVE_H

#include "algorithm/access.h"

typedef struct sly_indexed_move {
    sly_access to, from, positions;
    int kind;
    bool is_flat;     /* both sides are, and their elements are primitive */
    sley_index limit; /* the elements of the side that is indexed */
    sly_index_error *index_error;
} sly_indexed_move;

/* Returns whether position number k is in range, and notes it if not. */
static inline bool sly_check_position(const sly_indexed_move *move, sley_index k, sley_index position)
{
    if (position >= 0 && position < move->limit)
        return true;
    sly_note_index_error(move->index_error, move->kind, k, position, move->limit);
    return false;
}

/* A task, whose job is a sly_indexed_move. */
void sly_move_in_order(const void *move, sly_range numbers);

void sly_scatter_on_cpu(const sly_indexed_move *move, sley_index count);

#endif
