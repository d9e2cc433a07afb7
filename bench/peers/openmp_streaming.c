/* OpenMP loops whose stores go past the caches, which saves reading each line before it is written. They are for large
 * arrays, which start and end on a vector's boundary. */
#include "openmp.h"

#include <stddef.h>
#include <string.h>

#if VECTOR_WIDTH == 512 ? defined __AVX512F__ : defined __AVX__
#define HAS_STREAMING_STORES
#include <immintrin.h>

enum { VECTOR_BYTES = VECTOR_WIDTH / 8 };

#if VECTOR_WIDTH == 512
typedef __m512i bits;
#define STREAM_STORE _mm512_stream_si512
#else
typedef __m256i bits;
#define STREAM_STORE _mm256_stream_si256
#endif

#define LOOP(name, T, expression)                                                                                  \
    static void name(const void *data)                                                                             \
    {                                                                                                              \
        typedef T vector __attribute__((vector_size(VECTOR_BYTES)));                                               \
        const operands *const given = data;                                                                        \
        _Pragma("omp parallel")                                                                                    \
        {                                                                                                          \
            bits *const a = given->a;                                                                              \
            const vector *const b = given->b, *const c = given->c;                                                 \
            const int64_t count = given->count * (int64_t)sizeof(T) / VECTOR_BYTES;                                \
            (void)c;                                                                                               \
            _Pragma("omp for nowait") for (int64_t i = 0; i < count; i++) STREAM_STORE(a + i, (bits)(expression)); \
            _mm_sfence();                                                                                          \
        }                                                                                                          \
    }

#define BABELSTREAM(T)                \
    LOOP(copy_##T, T, b[i])           \
    LOOP(mul_##T, T, (T)SCALAR *b[i]) \
    LOOP(add_##T, T, b[i] + c[i])     \
    LOOP(triad_##T, T, b[i] + (T)SCALAR * c[i])

BABELSTREAM(float)
BABELSTREAM(double)

/* Three vectors hold a whole number of elements of each size. */
static void fill(const operands *given, int element_size)
{
    bits pattern[3];
    const int64_t bytes = given->count * element_size, repeats = bytes / (int64_t)sizeof pattern;
    bits *const a = given->a;
    for (size_t at = 0; at < sizeof pattern; at += (size_t)element_size)
        memcpy((char *)pattern + at, given->element, (size_t)element_size);
#pragma omp parallel firstprivate(pattern, a)
    {
#pragma omp for nowait
        for (int64_t i = 0; i < repeats; i++)
            for (int k = 0; k < 3; k++)
                STREAM_STORE(a + 3 * i + k, pattern[k]);
        _mm_sfence();
    }
    memcpy(a + 3 * repeats, pattern, (size_t)bytes % sizeof pattern);
}

#define FILL(size)                            \
    static void fill_##size(const void *data) \
    {                                         \
        fill(data, size);                     \
    }
FILL(1)
FILL(4)
FILL(8)
FILL(12)

#endif

#define STREAMING PEER_NAME ", streaming stores"

const peer OPENMP_LIST(streaming_peers)[] = {
#ifdef HAS_STREAMING_STORES
    {"copy float", STREAMING, copy_float},
    {"copy double", STREAMING, copy_double},
    {"mul float", STREAMING, mul_float},
    {"mul double", STREAMING, mul_double},
    {"add float", STREAMING, add_float},
    {"add double", STREAMING, add_double},
    {"triad float", STREAMING, triad_float},
    {"triad double", STREAMING, triad_double},
    {"fill 1 byte", STREAMING, fill_1},
    {"fill 4 bytes", STREAMING, fill_4},
    {"fill 8 bytes", STREAMING, fill_8},
    {"fill 12 bytes", STREAMING, fill_12},
#endif
    {NULL, NULL, NULL},
};
