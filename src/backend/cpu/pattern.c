#include "backend/cpu/pattern.h"

#include "base/util.h"

#include <string.h>

typedef void period_writer(char *to, const char *period, sley_index period_size, sley_index size);

/* `size` is whole periods. The two common periods are spelled out so that they stay in registers. */
#define DEFINE_PERIOD_WRITER(name, width, attributes)                                                   \
    attributes static void name(char *restrict to, const char *restrict period, sley_index period_size, \
                                sley_index size)                                                        \
    {                                                                                                   \
        typedef char vector __attribute__((vector_size(width), aligned(1), may_alias));                 \
        if (period_size == SLY_LINE)                                                                    \
            REPEAT(SLY_LINE, width)                                                                     \
        else if (period_size == 3L * SLY_LINE)                                                          \
            REPEAT(3L * SLY_LINE, width)                                                                \
        else                                                                                            \
            REPEAT(period_size, width)                                                                  \
    }
#define REPEAT(bytes, width)                                                                  \
    for (sley_index at = 0; at < size; at += (bytes)) {                                       \
        _Pragma("GCC unroll 12") for (sley_index part = 0; part < (bytes); part += (width)) * \
            (vector *)(to + at + part) = *(const vector *)(period + part);                    \
    }

DEFINE_PERIOD_WRITER(write_portably, 16, )
#ifdef __x86_64__
DEFINE_PERIOD_WRITER(write_with_avx2, 32, __attribute__((target("avx2"))))
DEFINE_PERIOD_WRITER(write_with_avx512, 64, __attribute__((target("avx512f"))))
static period_writer *const writers[] = {[SLEY_LOOP_DENSE_] = write_portably, write_with_avx2, write_with_avx512};
#else
static period_writer *const writers[] = {[SLEY_LOOP_DENSE_] = write_portably};
#endif

/* AMD's string instructions write lines of zeros twice as fast as streaming stores do. */
static bool is_quick_to_clear(sly_pattern pattern)
{
#ifdef __x86_64__
    bool is = __builtin_cpu_is("amd");
#else
    bool is = false;
#endif
    for (sley_index k = 0; is && k < pattern.size; k++)
        is = pattern.bytes[k] == 0;
    return is;
}

void sly_load_brush(sly_brush *brush, sly_pattern pattern, int loop, bool streams)
{
    const sley_index period = pattern.size / sly_min(pattern.size & -pattern.size, SLY_LINE) * SLY_LINE;
    brush->pattern = pattern;
    brush->loop = loop;
    brush->streams = streams;
    brush->uses_memset = streams ? is_quick_to_clear(pattern) : pattern.size == 1;
    brush->period = period <= SLY_MOST_PERIOD ? period : 0;
    if (brush->period > 0) {
        memcpy(brush->repeated, pattern.bytes, (size_t)pattern.size);
        for (sley_index done = pattern.size; done < 2 * period; done *= 2)
            memcpy(brush->repeated + done, brush->repeated, (size_t)sly_min(done, 2 * period - done));
    }
}

void sly_paint(const sly_brush *brush, char *to, sley_index phase, sley_index size)
{
    if (brush->uses_memset) {
        memset(to, brush->pattern.bytes[0], (size_t)size);
    } else if (brush->period > 0) {
        const sley_index head = sly_min(size, (sley_index)(-(uintptr_t)to % SLY_LINE));
        const sley_index body = (size - head) / brush->period * brush->period;
        const char *const period = brush->repeated + (phase + head) % brush->period;
        memcpy(to, brush->repeated + phase, (size_t)head);
        for (sley_index at = 0; brush->streams && at < body; at += brush->period)
            sly_stream_lines(to + head + at, period, brush->period);
        if (!brush->streams)
            writers[brush->loop](to + head, period, brush->period, body);
        memcpy(to + head + body, period, (size_t)(size - head - body));
    } else {
        for (sley_index at = 0, piece; at < size; at += piece, phase = 0) {
            piece = sly_min(brush->pattern.size - phase, size - at);
            memcpy(to + at, brush->pattern.bytes + phase, (size_t)piece);
        }
    }
}
