/* Copies and fills on the CPU. Threads share a move by its bytes, so one long run divides as well as many short ones.
 */
#include "backend/cpu/cpu.h"
#include "backend/cpu/pattern.h"
#include "backend/cpu/threads.h"
#include "backend/cpu/tiles.h"
#include "base/util.h"

#include <string.h>

static const sley_index worth_threads = 128 * SLY_KIB, worth_balancing = 32 * SLY_MIB;
static const sley_index shortest_untiled = 4L * SLY_LINE; /* run; longer ones are whole cache lines, or nearly */
static const sley_index shortest_streamed = 2 * SLY_KIB;  /* run; the lines at its ends are read with no prefetch */

/* Small, and complete for a single run with a short pattern, so that threads needn't follow its pointers. */
typedef struct job {
    char *to;
    const char *from;     /* NULL for a fill */
    const sly_move *move; /* NULL for a single run, to which `to` and `from` then point */
    sly_pattern pattern;
    unsigned char short_pattern[32];
    int loop, streams; /* with no padding, as jobs are compared as bytes */
} job;

SLEY_INLINE_ void copy_strided(char *to, sley_index to_stride, const char *from, sley_index from_stride,
                               sley_index count, size_t size)
{
    for (sley_index k = 0; k < count; k++)
        memcpy(to + k * to_stride, from + k * from_stride, size);
}

/* A constant size turns memcpy into one load and one store. */
void sly_cpu_copy_strided(char *to, sley_index to_stride, const char *from, sley_index from_stride, sley_index count,
                          sley_index size)
{
    switch (size) {
#define CASE(constant)                                                   \
    case constant:                                                       \
        copy_strided(to, to_stride, from, from_stride, count, constant); \
        break
        CASE(1);
        CASE(2);
        CASE(4);
        CASE(8);
        CASE(16);
    default:
        copy_strided(to, to_stride, from, from_stride, count, (size_t)size);
    }
}

/* Whole short runs along the last loop. */
static void move_short_runs(const job *work, const sly_brush *brush, const sly_cursor *cursor, sley_index count)
{
    const sly_move *const move = work->move;
    const int last = move->loops.rank - 1;
    sly_cpu_copy_strided(work->to + cursor->to, move->to.stride[last],
                         work->from ? work->from + cursor->from : brush->repeated,
                         work->from ? move->from.stride[last] : 0, count, move->run);
}

static void move_part_of_run(const job *work, const sly_brush *brush, const sly_cursor *cursor, sly_range bytes)
{
    char *const to = work->to + cursor->to + bytes.begin;
    if (work->from && work->streams)
        sly_stream_bytes(to, work->from + cursor->from + bytes.begin, bytes.end - bytes.begin);
    else if (work->from)
        memcpy(to, work->from + cursor->from + bytes.begin, (size_t)(bytes.end - bytes.begin));
    else
        sly_paint(brush, to, bytes.begin % brush->pattern.size, bytes.end - bytes.begin);
}

static void move_runs(const job *work, const sly_brush *brush, sly_range bytes)
{
    const sly_move *const move = work->move;
    const int last = move->loops.rank - 1;
    const bool runs_are_short = move->run <= SLY_LINE && (work->from || brush->period > 0);
    sly_cursor cursor = sly_cursor_at(move, bytes.begin / move->run);
    for (sley_index skip = bytes.begin % move->run, left = bytes.end - bytes.begin; left > 0; skip = 0) {
        const sley_index size = sly_min(move->run - skip, left);
        sley_index runs = 1;
        if (runs_are_short && size == move->run) {
            runs = sly_min(move->loops.size[last] - cursor.index[last], left / size);
            move_short_runs(work, brush, &cursor, runs);
        } else {
            move_part_of_run(work, brush, &cursor, (sly_range){skip, skip + size});
        }
        left -= runs * size;
        sly_advance(&cursor, move, runs);
    }
}

static void run(const void *shared, sly_range bytes)
{
    static const sly_cursor at_start;
    const job *const work = shared;
    sly_brush brush;
    if (!work->from)
        sly_load_brush(&brush,
                       work->pattern.bytes ? work->pattern : (sly_pattern){work->short_pattern, work->pattern.size},
                       work->loop, work->streams);
    if (work->move)
        move_runs(work, &brush, bytes);
    else
        move_part_of_run(work, &brush, &at_start, bytes);
    if (work->streams)
        sly_finish_streaming();
}

static sley_status share(job *work, const sly_move *move)
{
    const sley_index runs = sly_element_count(&move->loops), traffic = runs * sly_max(move->run, SLY_LINE / 4);
    const sly_range bytes = {0, runs * move->run};
    work->streams = sly_is_worth_streaming(bytes.end) && move->run >= shortest_streamed;
    if (runs > 1) {
        work->move = move;
    } else {
        work->to += move->to.offset;
        work->from = work->from ? work->from + move->from.offset : NULL;
    }
    if (traffic < worth_threads || sley_cpu_threads() == 1)
        run(work, bytes);
    else if (traffic < worth_balancing)
        sly_share_equally(run, work, sizeof *work, bytes);
    else
        sly_share_and_balance(run, work, bytes);
    return SLEY_OK;
}

static sley_status copy_in_tiles(void *argument)
{
    const job *const work = argument;
    sly_copy_in_tiles(work->to, work->from, work->move);
    return SLEY_OK;
}

sley_status sly_cpu_copy(void *state, void *to, const void *from, const sly_move *move)
{
    (void)state;
    if (sly_converts(move) || (move->loops.rank > 1 && move->run < shortest_untiled))
        return sly_cpu_call(SLY_KERNEL_STACK_BYTES, copy_in_tiles, &(job){.to = to, .from = from, .move = move});
    return share(&(job){.to = to, .from = from}, move);
}

sley_status sly_cpu_fill(void *state, void *to, const sly_move *move, sly_pattern pattern)
{
    job work = {.to = to, .pattern = pattern, .loop = ((const sly_cpu *)state)->best_loop};
    if ((size_t)pattern.size <= sizeof work.short_pattern) {
        memcpy(work.short_pattern, pattern.bytes, (size_t)pattern.size);
        work.pattern.bytes = NULL;
    }
    return share(&work, move);
}
