#include "algorithm/reduce/cpu_positions.h"

/* Most stretches of a long row have no new best, which a vector loop shows quickly. */
enum { STRETCH = 64 };

/* `beats` is < or >. A comparison with NaN is false, so a run is searched as if it had none, and again if it has. */
/* clang-format off */
#define DEFINE(name, T, Flag, beats, holds, is_nan)                                                                    \
    static inline sley_index search_##name(const T *numbers, sley_index count)                                         \
    {                                                                                                                  \
        T best = numbers[0];                                                                                           \
        sley_index position = 0;                                                                                       \
        for (sley_index k = 1; k < count; k++) {                                                                       \
            if (__builtin_expect(is_nan(numbers[k]), 0))                                                               \
                return is_nan(best) ? 0 : k;                                                                           \
            position ^= (position ^ k) & -(sley_index)(numbers[k] beats best);                                         \
            best = numbers[k] beats best ? numbers[k] : best;                                                          \
        }                                                                                                              \
        return position;                                                                                               \
    }                                                                                                                  \
    SLEY_VECTORIZED_ static sley_index improve_##name(void *best, const void *given, sley_index count)                 \
    {                                                                                                                  \
        T so_far = *(T *)best;                                                                                         \
        sley_index position = -1;                                                                                      \
        for (sley_index first = 0; first < count && !is_nan(so_far); first += STRETCH) {                               \
            const T *const numbers = (const T *)given + first;                                                         \
            const sley_index length = sly_min(STRETCH, count - first);                                                 \
            Flag has_better = 0;                                                                                       \
            for (sley_index k = 0; k < length; k++)                                                                    \
                has_better |= numbers[k] holds so_far ? 0 : 1;                                                         \
            if (has_better) {                                                                                          \
                position = first + search_##name(numbers, length);                                                     \
                so_far = numbers[position - first];                                                                    \
            }                                                                                                          \
        }                                                                                                              \
        *(T *)best = so_far;                                                                                           \
        return position;                                                                                               \
    }                                                                                                                  \
    static void runs_##name(void *to, const void *from, const sley_index *starts, sley_index count)                    \
    {                                                                                                                  \
        for (sley_index k = 0; k < count; k++)                                                                         \
            if (starts[k + 1] > starts[k])                                                                             \
                ((sley_index *)to)[k] = search_##name((const T *)from + starts[k], starts[k + 1] - starts[k]);         \
    }                                                                                                                  \
    SLEY_VECTORIZED_ static void lanes_##name(void *restrict bests, int32_t *restrict positions,                       \
                                              const void *restrict given, int32_t position, sley_index count)          \
    {                                                                                                                  \
        for (sley_index k = 0; k < count; k++) {                                                                       \
            const T best = ((T *)bests)[k], number = ((const T *)given)[k];                                            \
            const int stays = (number holds best) | is_nan(best);                                                      \
            const Flag bits = (Flag)sly_bits_at(given, k, sizeof(T)), old = (Flag)sly_bits_at(bests, k, sizeof(T));    \
            memcpy((T *)bests + k, &(Flag){(Flag)(bits ^ ((bits ^ old) & (Flag)-stays))}, sizeof(T));                  \
            positions[k] = position ^ ((position ^ positions[k]) & -stays);                                            \
        }                                                                                                              \
    }
/* clang-format on */

#define DEFINE_BOTH(T, Flag, is_nan) DEFINE(least_##T, T, Flag, <, >=, is_nan) DEFINE(most_##T, T, Flag, >, <=, is_nan)
#define NEVER(x) 0
#define IS_NAN(x) ((x) != (x))
#define DEFINE_INTEGERS(bits) \
    DEFINE_BOTH(int##bits##_t, uint##bits##_t, NEVER) DEFINE_BOTH(uint##bits##_t, uint##bits##_t, NEVER)

DEFINE_INTEGERS(8)
DEFINE_INTEGERS(16)
DEFINE_INTEGERS(32)
DEFINE_INTEGERS(64)
DEFINE_BOTH(float, uint32_t, IS_NAN)
DEFINE_BOTH(double, uint64_t, IS_NAN)

/* clang-format off */
#define ROW(T) {{runs_least_##T, improve_least_##T, lanes_least_##T}, {runs_most_##T, improve_most_##T, lanes_most_##T}}
/* clang-format on */

const sly_position_loops *sly_position_loops_for(sley_op op, sley_scalar scalar)
{
    static const sly_position_loops loops[SLY_SCALARS][2] = {
        [SLEY_BOOL] = ROW(uint8_t),    [SLEY_INT8] = ROW(int8_t),     [SLEY_UINT8] = ROW(uint8_t),
        [SLEY_INT16] = ROW(int16_t),   [SLEY_UINT16] = ROW(uint16_t), [SLEY_INT32] = ROW(int32_t),
        [SLEY_UINT32] = ROW(uint32_t), [SLEY_INT64] = ROW(int64_t),   [SLEY_UINT64] = ROW(uint64_t),
        [SLEY_FLOAT32] = ROW(float),   [SLEY_FLOAT64] = ROW(double)};
    return &loops[scalar][op == SLEY_ARGMAX];
}
