/* Copies and fills with blocks of records on one side or both. */
#include "backend/cpu/cpu.h"
#include "backend/cpu/threads.h"
#include "base/util.h"

#include <string.h>

typedef struct job {
    char *to;
    const char *from;
    const sly_block_move *move;
} job;

/* One scalar of several records that lie, on each side, within a block or each in its own. */
static void move_lanes(const job *work, sley_index to, sley_index from, sley_index count, sley_index offset,
                       sley_index size)
{
    const sly_block_move *const move = work->move;
    const char *const source =
        work->from ? work->from + sly_leaf_byte(&move->from, from, offset, size) : (const char *)&move->constant;
    const sley_index lane_stride = move->from.width_log ? size : move->from.stride;
    const sley_index from_stride = work->from ? lane_stride : 0;
    sly_cpu_copy_strided(work->to + sly_leaf_byte(&move->to, to, offset, size),
                         move->to.width_log ? size : move->to.stride, source, from_stride, count, size);
}

static sley_index lanes_left(const sly_blocking *side, sley_index position)
{
    enum { PLAIN_RECORDS = 64 }; /* few enough to stay in cache while each of their scalars is moved */
    const sley_index width = (sley_index)1 << side->width_log;
    return width > 1 ? width - (position & (width - 1)) : PLAIN_RECORDS;
}

static void run(const void *shared, sly_range elements)
{
    const job *const work = shared;
    const sly_block_move *const move = work->move;
    const sly_fields *const fields = move->fields;
    sly_cursor cursor = sly_cursor_at(&move->positions, elements.begin / move->positions.run);
    for (sley_index within = elements.begin % move->positions.run; elements.begin < elements.end;) {
        const sley_index to = cursor.to + within, from = cursor.from + within;
        const sley_index count = sly_min(sly_min(move->positions.run - within, elements.end - elements.begin),
                                         sly_min(lanes_left(&move->to, to), lanes_left(&move->from, from)));
        for (const sly_leaves *leaves = fields->leaves; leaves < fields->leaves + fields->count; leaves++)
            for (sley_index k = 0; k < leaves->count; k++)
                move_lanes(work, to, from, count, leaves->offset + k * leaves->size, leaves->size);
        elements.begin += count;
        within += count;
        if (within == move->positions.run) {
            within = 0;
            sly_advance(&cursor, &move->positions, 1);
        }
    }
}

sley_status sly_cpu_move_blocks(void *state, void *to, const void *from, const sly_block_move *move)
{
    const job work = {to, from, move};
    const sly_range elements = {0, sly_element_count(&move->positions.loops) * move->positions.run};
    (void)state;
    if (elements.end * move->fields->plain.size < 64 * SLY_KIB || sley_cpu_threads() == 1)
        run(&work, elements);
    else
        sly_share_equally(run, &work, sizeof work, elements);
    return SLEY_OK;
}
