#include "algorithm/reduce/cpu_runs.h"

#include "algorithm/operator.h"
#include "backend/cpu/cpu.h"
#include "base/util.h"

#ifdef __x86_64__
#include <immintrin.h>
#include <math.h>

/* Each function is inlined with a constant `kind`. Without an optimiser to prune them, the copies take minutes to
 * compile. But MinGW-w64's gcc can't pass these vectors to a function that is not inlined. */
#define WIDE __attribute__((target("avx2,bmi")))
#if defined __OPTIMIZE__ || defined _WIN32
#define INLINE WIDE __attribute__((always_inline)) static inline
#else
#define INLINE WIDE static inline
#endif

enum { VECTOR = 32, BLOCK = SLY_READ_BEYOND_RUN, MOST_LEVELS = 48 };

typedef struct kind {
    int op; /* SLEY_SUM to SLEY_MAX */
    bool finds_position;
    int size;
    bool is_signed, is_real;
} kind;

typedef uint8_t u8_vector __attribute__((vector_size(VECTOR)));
typedef uint16_t u16_vector __attribute__((vector_size(VECTOR)));
typedef uint32_t u32_vector __attribute__((vector_size(VECTOR)));
typedef uint64_t u64_vector __attribute__((vector_size(VECTOR)));

#define RETURN_SUM_OR_PRODUCT(V) return (__m256i)(of.op == SLEY_SUM ? (V)a + (V)b : (V)a * (V)b)

INLINE __m256i add_or_multiply(kind of, __m256i a, __m256i b)
{
    if (of.is_real && of.size == 4)
        RETURN_SUM_OR_PRODUCT(__m256);
    if (of.is_real)
        RETURN_SUM_OR_PRODUCT(__m256d);
    if (of.size == 1)
        RETURN_SUM_OR_PRODUCT(u8_vector);
    if (of.size == 2)
        RETURN_SUM_OR_PRODUCT(u16_vector);
    if (of.size == 4)
        RETURN_SUM_OR_PRODUCT(u32_vector);
    RETURN_SUM_OR_PRODUCT(u64_vector);
}

#define RETURN_EXTREME(V, suffix) \
    return (__m256i)(of.op == SLEY_MIN ? _mm256_min_##suffix((V)a, (V)b) : _mm256_max_##suffix((V)a, (V)b))

/* A minimum or a maximum of reals gives `b` for a NaN, and of two zeros. */
INLINE __m256i combine(kind of, __m256i a, __m256i b)
{
    if (of.op < SLEY_MIN)
        return add_or_multiply(of, a, b);
    if (of.is_real && of.size == 4)
        RETURN_EXTREME(__m256, ps);
    if (of.is_real)
        RETURN_EXTREME(__m256d, pd);
    switch (of.is_signed ? -of.size : of.size) {
    case -1:
        RETURN_EXTREME(__m256i, epi8);
    case 1:
        RETURN_EXTREME(__m256i, epu8);
    case -2:
        RETURN_EXTREME(__m256i, epi16);
    case 2:
        RETURN_EXTREME(__m256i, epu16);
    case -4:
        RETURN_EXTREME(__m256i, epi32);
    case 4:
        RETURN_EXTREME(__m256i, epu32);
    default: {
        const __m256i is_greater = of.is_signed ? _mm256_cmpgt_epi64(a, b) : (__m256i)((u64_vector)a > (u64_vector)b);
        return of.op == SLEY_MIN ? _mm256_blendv_epi8(a, b, is_greater) : _mm256_blendv_epi8(b, a, is_greater);
    }
    }
}

INLINE __m256i identity_of(kind of)
{
    static const float reals[] = {
        [SLEY_SUM] = -0.0F, [SLEY_PRODUCT] = 1, [SLEY_MIN] = INFINITY, [SLEY_MAX] = -INFINITY};
    if (of.is_real)
        return of.size == 4 ? (__m256i)_mm256_set1_ps(reals[of.op]) : (__m256i)_mm256_set1_pd(reals[of.op]);
    const uint64_t all = UINT64_MAX >> (64 - 8 * of.size), most = all >> of.is_signed;
    const uint64_t integers[] = {[SLEY_SUM] = 0, [SLEY_PRODUCT] = 1, [SLEY_MIN] = most, [SLEY_MAX] = all - most};
    return _mm256_set1_epi64x((int64_t)(integers[of.op] * (UINT64_MAX / all)));
}

INLINE __m256i equal(kind of, __m256i a, __m256i b)
{
    if (of.is_real)
        return of.size == 4 ? (__m256i)((__m256)a == (__m256)b) : (__m256i)((__m256d)a == (__m256d)b);
    if (of.size <= 2)
        return of.size == 1 ? _mm256_cmpeq_epi8(a, b) : _mm256_cmpeq_epi16(a, b);
    return of.size == 4 ? _mm256_cmpeq_epi32(a, b) : _mm256_cmpeq_epi64(a, b);
}

INLINE uint64_t bits_of(__m256i mask)
{
    return (uint32_t)_mm256_movemask_epi8(mask);
}

/* The lanes that are NaN in either. */
INLINE __m256i unordered(kind of, __m256i a, __m256i b)
{
    if (!of.is_real || of.op < SLEY_MIN)
        return _mm256_setzero_si256();
    return of.size == 4 ? (__m256i)_mm256_cmp_ps((__m256)a, (__m256)b, _CMP_UNORD_Q)
                        : (__m256i)_mm256_cmp_pd((__m256d)a, (__m256d)b, _CMP_UNORD_Q);
}

INLINE __m256i load(const char *from)
{
    return _mm256_loadu_si256((const void *)from);
}

#define EIGHT(x) x, x, x, x, x, x, x, x
static const int64_t first_bytes[] = {EIGHT(-1), EIGHT(-1), EIGHT(0), EIGHT(0)};

/* The vector at `offset` in a block that has so many bytes, with the identity after them. */
INLINE __m256i load_padded(kind of, const char *block, sley_index offset, sley_index bytes)
{
    const __m256i mask = load((const char *)first_bytes + BLOCK - bytes + offset);
    return (load(block + offset) & mask) | (identity_of(of) & ~mask);
}

/* Neighbours pair up, until each lane of the first `bytes` has the total of them all. */
INLINE __m256i fold(kind of, __m256i x, sley_index bytes)
{
    if (of.size == 1)
        x = combine(of, x, _mm256_slli_epi16(x, 8) | _mm256_srli_epi16(x, 8));
    if (of.size <= 2)
        x = combine(of, x, _mm256_shufflehi_epi16(_mm256_shufflelo_epi16(x, 0xb1), 0xb1));
    if (of.size == 4 || (of.size < 4 && bytes > 4))
        x = combine(of, x, _mm256_shuffle_epi32(x, 0xb1));
    if (of.size >= 4 || bytes > 8)
        x = combine(of, x, _mm256_shuffle_epi32(x, 0x4e));
    return bytes > 16 ? combine(of, x, _mm256_permute2x128_si256(x, x, 1)) : x;
}

/* Combines the neighbouring reals in each half of a, and then those in the same half of b. */
INLINE __m256i pairs_of(kind of, __m256i a, __m256i b)
{
    if (of.size == 8)
        return combine(of, _mm256_unpacklo_epi64(a, b), _mm256_unpackhi_epi64(a, b));
    return combine(of, (__m256i)_mm256_shuffle_ps((__m256)a, (__m256)b, 0x88),
                   (__m256i)_mm256_shuffle_ps((__m256)a, (__m256)b, 0xdd));
}

INLINE __m256i halves_of(kind of, __m256i a, __m256i b)
{
    return combine(of, _mm256_permute2x128_si256(a, b, 0x20), _mm256_permute2x128_si256(a, b, 0x31));
}

INLINE __m256i tree_of_block(kind of, const char *block, sley_index bytes, bool has_second_half)
{
    const __m256i first = pairs_of(of, load_padded(of, block, 0, bytes), load_padded(of, block, VECTOR, bytes));
    __m256i second = identity_of(of);
    if (has_second_half)
        second = pairs_of(of, load_padded(of, block, 2L * VECTOR, bytes), load_padded(of, block, 3L * VECTOR, bytes));
    if (of.size == 8)
        return fold(of, halves_of(of, first, second), VECTOR);
    const __m256i both = pairs_of(of, first, second);
    return fold(of, halves_of(of, both, both), VECTOR / 2);
}

/* For reals, whose order matters. Whole blocks join a stack as in binary counting. */
INLINE __m256i total_by_tree(kind of, const char *run, sley_index bytes)
{
    __m256i stack[MOST_LEVELS];
    int depth = 0;
    for (sley_index done = 0; bytes > BLOCK; done++, run += BLOCK, bytes -= BLOCK) {
        __m256i total = tree_of_block(of, run, BLOCK, true);
        for (sley_index carries = done; (carries & 1) && depth > 0; carries >>= 1)
            total = combine(of, stack[--depth], total);
        stack[depth++] = total;
    }
    __m256i total = tree_of_block(of, run, bytes, true);
    while (depth > 0)
        total = combine(of, stack[--depth], total);
    return total;
}

INLINE __m256i total_in_any_order(kind of, const char *run, sley_index bytes, __m256i *nans)
{
    __m256i even = identity_of(of), odd = even;
    for (; bytes > 2L * VECTOR; run += 2L * VECTOR, bytes -= 2L * VECTOR) {
        even = combine(of, even, load(run));
        odd = combine(of, odd, load(run + VECTOR));
        *nans |= unordered(of, load(run), load(run + VECTOR));
    }
    const __m256i first = load_padded(of, run, 0, bytes), second = load_padded(of, run, VECTOR, bytes);
    *nans |= unordered(of, first, second);
    return fold(of, combine(of, combine(of, even, first), combine(of, odd, second)), VECTOR);
}

INLINE uint64_t matches_in_two(kind of, const char *vectors, __m256i best)
{
    return bits_of(equal(of, load(vectors), best)) | bits_of(equal(of, load(vectors + VECTOR), best)) << VECTOR;
}

/* In bytes. There is one, and where it lies in a block decides no branch. */
INLINE sley_index first_match(kind of, const char *run, __m256i best, sley_index most)
{
    if (most <= VECTOR)
        return (sley_index)_tzcnt_u64(bits_of(equal(of, load(run), best)));
    if (most <= BLOCK / 2)
        return (sley_index)_tzcnt_u64(matches_in_two(of, run, best));
    for (sley_index offset = 0;; offset += BLOCK) {
        const uint64_t low = _tzcnt_u64(matches_in_two(of, run + offset, best));
        const uint64_t found = low + low / (BLOCK / 2) * _tzcnt_u64(matches_in_two(of, run + offset + BLOCK / 2, best));
        if (found < BLOCK)
            return offset + (sley_index)found;
    }
}

/* The first NaN has the position, and the tree gives the last. */
static sley_index find_nan(const char *run, sley_index bytes, int size, bool wants_first)
{
    sley_index found = -1;
    for (sley_index offset = 0; offset < bytes && (found < 0 || !wants_first); offset += size) {
        const void *const real = run + offset;
        if (size == 4 ? isnan(*(const float *)real) : isnan(*(const double *)real))
            found = offset;
    }
    return found;
}

INLINE bool is_zero(kind of, __m256i reals)
{
    return of.size == 4 ? ((__m256)reals)[0] == 0 : ((__m256d)reals)[0] == 0;
}

/* The run has from 1 to `most` bytes. */
INLINE void reduce_run(kind of, char *to, const char *run, sley_index bytes, sley_index most)
{
    __m256i total, nans = _mm256_setzero_si256();
    if (most <= VECTOR || bytes <= VECTOR) {
        const __m256i all = load_padded(of, run, 0, bytes);
        nans = unordered(of, all, all);
        total = fold(of, all, most);
    } else if (of.is_real && of.op < SLEY_MIN) {
        total = most <= BLOCK / 2 ? tree_of_block(of, run, bytes, false) : total_by_tree(of, run, bytes);
    } else {
        total = total_in_any_order(of, run, bytes, &nans);
    }
    const bool has_specials = of.is_real && of.op >= SLEY_MIN;
    sley_index offset;
    if (has_specials && __builtin_expect(bits_of(nans) != 0, 0)) {
        offset = find_nan(run, bytes, of.size, of.finds_position);
    } else if (of.finds_position || (has_specials && is_zero(of, total))) {
        offset = first_match(of, run, total, most);
    } else {
        const int64_t first_lanes = total[0];
        memcpy(to, &first_lanes, (size_t)of.size);
        return;
    }
    if (of.finds_position)
        memcpy(to, &(uint64_t){(uint64_t)offset / (uint64_t)of.size}, sizeof(uint64_t));
    else
        memcpy(to, run + offset, (size_t)of.size);
}

INLINE sley_index result_size(kind of)
{
    return of.finds_position ? (sley_index)sizeof(sley_index) : of.size;
}

/* For rows of two or three elements. Each lane reduces the row that would start there, and those of real rows are kept.
 * Returns how many it has done: it stops near the end, and at a NaN. */
INLINE sley_index reduce_tiny_rows(kind of, char *to, const char *from, sley_index count, int length)
{
    const int step = length * of.size, together = (VECTOR + step - 1) / step;
    sley_index row = 0;
    for (; row + together <= count; row += together) {
        const char *const rows = from + row * step;
        const __m256i first = load(rows), second = load(rows + of.size), third = load(rows + step - of.size);
        const __m256i of_two = combine(of, second, first), total = length == 3 ? combine(of, third, of_two) : of_two;
        if (bits_of(unordered(of, first, second) | unordered(of, third, third)))
            break;
        const uint64_t is_third = ~bits_of(equal(of, total, of_two)),
                       is_second = ~bits_of(equal(of, of_two, first)) & ~is_third;
        char lanes[VECTOR];
        _mm256_storeu_si256((void *)lanes, total);
#pragma GCC unroll 16
        for (sley_index k = 0; k < together; k++) {
            if (of.finds_position)
                ((sley_index *)(void *)to)[row + k] =
                    (sley_index)((is_second >> k * step & 1) + 2 * (is_third >> k * step & 1));
            else
                memcpy(to + (row + k) * of.size, lanes + k * step, (size_t)of.size);
        }
    }
    return row;
}

INLINE void reduce_runs(kind of, char *to, const char *from, const sley_index *starts, sley_index count,
                        sley_index longest)
{
    const sley_index most = longest * of.size;
    sley_index k = 0;
    if (!starts && longest == 2 && of.finds_position)
        k = reduce_tiny_rows(of, to, from, count, 2);
    else if (!starts && longest == 3)
        k = reduce_tiny_rows(of, to, from, count, 3);
    for (; !starts && most <= VECTOR && k < count; k++)
        reduce_run(of, to + k * result_size(of), from + k * most, most, most);
    for (sley_index start = starts ? starts[0] : k * longest; k < count; k++) {
        const sley_index end = starts ? starts[k + 1] : start + longest;
        if (end > start)
            reduce_run(of, to + k * result_size(of), from + start * of.size, (end - start) * of.size, most);
        start = end;
    }
}

#define DEFINE(name, op, finds_position, T, is_signed, is_real)                                                   \
    WIDE static void name##_##T(void *to, const void *from, const sley_index *starts, sley_index count,           \
                                sley_index longest)                                                               \
    {                                                                                                             \
        reduce_runs((kind){op, finds_position, sizeof(T), is_signed, is_real}, to, from, starts, count, longest); \
    }
#define DEFINE_EXTREMES(...)                    \
    DEFINE(min, SLEY_MIN, false, __VA_ARGS__)   \
    DEFINE(max, SLEY_MAX, false, __VA_ARGS__)   \
    DEFINE(argmin, SLEY_MIN, true, __VA_ARGS__) \
    DEFINE(argmax, SLEY_MAX, true, __VA_ARGS__)
#define DEFINE_ALL(...)                       \
    DEFINE(sum, SLEY_SUM, false, __VA_ARGS__) \
    DEFINE(product, SLEY_PRODUCT, false, __VA_ARGS__) DEFINE_EXTREMES(__VA_ARGS__)
#define DEFINE_INTEGERS(bits) DEFINE_ALL(uint##bits##_t, false, false) DEFINE_EXTREMES(int##bits##_t, true, false)

DEFINE_INTEGERS(8)
DEFINE_INTEGERS(16)
DEFINE_INTEGERS(32)
DEFINE_INTEGERS(64)
DEFINE_ALL(float, true, true)
DEFINE_ALL(double, true, true)

/* clang-format off */
#define ROW(Wrapping, T) {sum_##Wrapping, product_##Wrapping, min_##T, max_##T, argmin_##T, argmax_##T}
/* clang-format on */

sly_vector_runs *sly_vector_runs_for(int op, sley_scalar scalar)
{
    static sly_vector_runs *const loops[SLY_SCALARS][SLEY_ARGMAX] = {
        [SLEY_BOOL] = {max_uint8_t, min_uint8_t, min_uint8_t, max_uint8_t, argmin_uint8_t, argmax_uint8_t},
        [SLEY_INT8] = ROW(uint8_t, int8_t),
        [SLEY_UINT8] = ROW(uint8_t, uint8_t),
        [SLEY_INT16] = ROW(uint16_t, int16_t),
        [SLEY_UINT16] = ROW(uint16_t, uint16_t),
        [SLEY_INT32] = ROW(uint32_t, int32_t),
        [SLEY_UINT32] = ROW(uint32_t, uint32_t),
        [SLEY_INT64] = ROW(uint64_t, int64_t),
        [SLEY_UINT64] = ROW(uint64_t, uint64_t),
        [SLEY_FLOAT32] = ROW(float, float),
        [SLEY_FLOAT64] = ROW(double, double)};
    return op <= SLEY_ARGMAX && sly_cpu_best_loop() >= SLEY_LOOP_AVX2_ ? loops[scalar][op - SLEY_SUM] : NULL;
}

#else

sly_vector_runs *sly_vector_runs_for(int op, sley_scalar scalar)
{
    (void)op;
    (void)scalar;
    return NULL;
}

#endif
