/* Stores that go past the caches, for moves too large to stay in them. An ordinary store first reads its line from
 * memory, and these don't. On other processors than x86-64 they are ordinary. */
#ifndef SLY_BACKEND_CPU_STREAM_H
#define SLY_BACKEND_CPU_STREAM_H

#include "base/error.h"
#include "base/util.h"

#ifdef __x86_64__
#include <emmintrin.h>
#endif

enum { SLY_LINE = 64 };

/* The fewest bytes that are streamed, and the most that a kernel can use in all and still find in the caches. */
extern sley_index sly_fewest_streamed, sly_most_cached;

/* AMD's processors lose a fifth or more by streaming the results of a stencil, or of much arithmetic. */
extern bool sly_streams_heavy_kernels;

/* Sets those, as the CPU is opened. */
sley_status sly_choose_streaming(void);

static inline bool sly_is_worth_streaming(sley_index bytes)
{
    return bytes >= sly_fewest_streamed;
}

/* `to` is the start of a line. */
static inline void sly_stream_lines(char *to, const char *from, sley_index size)
{
#ifdef __x86_64__
#pragma GCC unroll 4
    for (sley_index at = 0; at < size; at += (sley_index)sizeof(__m128i))
        _mm_stream_si128((void *)(to + at), _mm_loadu_si128((const void *)(from + at)));
#else
    memcpy(to, from, (size_t)size);
#endif
}

/* As memcpy. Lines that it writes only in part go through the cache. */
static inline void sly_stream_bytes(char *to, const char *from, sley_index size)
{
    const sley_index head = sly_min(size, (sley_index)(-(uintptr_t)to % SLY_LINE)), body = (size - head) & -SLY_LINE;
    if (head > 0)
        memcpy(to, from, (size_t)head);
    sly_stream_lines(to + head, from + head, body);
    if (head + body < size)
        memcpy(to + head + body, from + head + body, (size_t)(size - head - body));
}

/* Before another thread, or a device, may look. */
static inline void sly_finish_streaming(void)
{
#ifdef __x86_64__
    _mm_sfence();
#endif
}

#endif
