/* Copies and fills on the CPU. Threads share a move by its bytes, so one long run divides as well as many short ones. */
#include "backend/cpu/cpu.h"
#include "backend/cpu/threads.h"
#include "base/util.h"

#include <string.h>

enum { LINE = 64, MOST_PERIOD = 16 * LINE };

static const sley_index worth_threads = 128 * SLY_KIB, worth_balancing = 32 * SLY_MIB;

typedef char line __attribute__((vector_size(LINE), aligned(1), may_alias));
typedef void line_writer(char *to, const char *period, sley_index period_size, sley_index size);

typedef struct job {
    char *to;
    const char *from; /* NULL for a fill */
    sly_pattern pattern;
    line_writer *write_lines;
    sley_index period; /* of the pattern, in bytes, as whole lines; 0 if that would be too long */
    sly_move move;
    char repeated[2 * MOST_PERIOD]; /* two periods, so that one can start anywhere in the first */
} job;

/* Repeats a period of whole lines over `size` bytes, which are whole periods. */
SLEY_INLINE_ void write_lines(char *restrict to, const char *restrict period, sley_index period_size, sley_index size)
{
    if (period_size == LINE) {
#pragma GCC unroll 4
        for (sley_index at = 0; at < size; at += LINE)
            *(line *)(to + at) = *(const line *)period;
    } else {
        for (sley_index at = 0, phase = 0; at < size; at += LINE) {
            *(line *)(to + at) = *(const line *)(period + phase);
            phase = phase + LINE == period_size ? 0 : phase + LINE;
        }
    }
}

#define DEFINE_LINE_WRITER(name, attributes)                                                            \
    attributes static void name(char *to, const char *period, sley_index period_size, sley_index size) \
    {                                                                                                   \
        write_lines(to, period, period_size, size);                                                     \
    }

DEFINE_LINE_WRITER(write_portably, )
#ifdef __x86_64__
DEFINE_LINE_WRITER(write_with_avx2, __attribute__((target("avx2"))))
DEFINE_LINE_WRITER(write_with_avx512, __attribute__((target("avx512f"))))
static line_writer *const line_writers[] = {write_portably, write_portably, write_with_avx2, write_with_avx512};
#else
static line_writer *const line_writers[] = {write_portably, write_portably};
#endif

/* `phase` is the byte of the pattern that comes first. */
static void fill_bytes(const job *work, char *to, sley_index phase, sley_index size)
{
    if (work->pattern.size == 1) {
        memset(to, work->pattern.bytes[0], (size_t)size);
    } else if (work->period > 0) {
        const sley_index head = sly_min(size, (sley_index)(-(uintptr_t)to % LINE));
        const sley_index body = (size - head) / work->period * work->period;
        const char *const period = work->repeated + (phase + head) % work->period;
        memcpy(to, work->repeated + phase, (size_t)head);
        work->write_lines(to + head, period, work->period, body);
        memcpy(to + head + body, period, (size_t)(size - head - body));
    } else {
        for (sley_index at = 0, piece; at < size; at += piece, phase = 0) {
            piece = sly_min(work->pattern.size - phase, size - at);
            memcpy(to + at, work->pattern.bytes + phase, (size_t)piece);
        }
    }
}

SLEY_INLINE_ void copy_strided(char *to, sley_index to_stride, const char *from, sley_index from_stride,
                               sley_index count, size_t size)
{
    for (sley_index k = 0; k < count; k++)
        memcpy(to + k * to_stride, from + k * from_stride, size);
}

/* Whole short runs along the last loop. A constant size turns memcpy into one load and one store. */
static void move_short_runs(const job *work, const sly_cursor *cursor, sley_index count)
{
    const int last = work->move.loops.rank - 1;
    const char *const from = work->from ? work->from + cursor->from : work->repeated;
    const sley_index to_stride = work->move.to.stride[last], from_stride = work->from ? work->move.from.stride[last] : 0;
    switch (work->move.run) {
#define CASE(size)                                                                       \
    case size:                                                                           \
        copy_strided(work->to + cursor->to, to_stride, from, from_stride, count, size); \
        break
        CASE(1);
        CASE(2);
        CASE(4);
        CASE(8);
        CASE(16);
    default:
        copy_strided(work->to + cursor->to, to_stride, from, from_stride, count, (size_t)work->move.run);
    }
}

static void run(const void *shared, sly_range bytes)
{
    const job *const work = shared;
    const sly_move *const move = &work->move;
    const int last = move->loops.rank - 1;
    const bool runs_are_short = last >= 0 && move->run <= LINE && (work->from || work->period > 0);
    sly_cursor cursor = sly_cursor_at(move, bytes.begin / move->run);
    for (sley_index skip = bytes.begin % move->run, left = bytes.end - bytes.begin; left > 0; skip = 0) {
        sley_index runs = 1, size = sly_min(move->run - skip, left);
        if (runs_are_short && size == move->run) {
            runs = sly_min(move->loops.size[last] - cursor.index[last], left / size);
            move_short_runs(work, &cursor, runs);
        } else if (work->from) {
            memcpy(work->to + cursor.to + skip, work->from + cursor.from + skip, (size_t)size);
        } else {
            fill_bytes(work, work->to + cursor.to + skip, skip % work->pattern.size, size);
        }
        left -= runs * size;
        sly_advance(&cursor, move, runs);
    }
}

static sley_status share(const job *work)
{
    const sley_index runs = sly_element_count(&work->move.loops);
    const sly_range bytes = {0, runs * work->move.run};
    const sley_index traffic = runs * sly_max(work->move.run, LINE / 4);
    /* libc streams a long copy past the cache, which it would not do for the balancer's small pieces. */
    const bool is_one_memcpy = work->from && runs == 1;
    if (traffic < worth_threads || sly_thread_count() == 1)
        run(work, bytes);
    else if (traffic < worth_balancing || is_one_memcpy)
        sly_share_equally(run, work, bytes);
    else
        sly_share_and_balance(run, work, bytes);
    return SLEY_OK;
}

sley_status sly_cpu_copy(void *state, void *to, const void *from, const sly_move *move)
{
    job work; /* large, so only what is used gets set */
    (void)state;
    work.to = to;
    work.from = from;
    work.move = *move;
    return share(&work);
}

sley_status sly_cpu_fill(void *state, void *to, const sly_move *move, sly_pattern pattern)
{
    const sley_index period = pattern.size / sly_min(pattern.size & -pattern.size, LINE) * LINE;
    job work;
    work.to = to;
    work.from = NULL;
    work.pattern = pattern;
    work.write_lines = line_writers[((const sly_cpu *)state)->best_loop];
    work.period = period <= MOST_PERIOD ? period : 0;
    work.move = *move;
    if (work.period > 0) {
        memcpy(work.repeated, pattern.bytes, (size_t)pattern.size);
        for (sley_index done = pattern.size; done < 2 * period; done *= 2)
            memcpy(work.repeated + done, work.repeated, (size_t)sly_min(done, 2 * period - done));
    }
    return share(&work);
}
