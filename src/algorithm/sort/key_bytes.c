#include "algorithm/sort/key_bytes.h"

#include "backend/cpu/cpu.h"

/* Runs a statement for each `key`, which is as sly_key_of gives it but in its own width, so that a vector has many. */
#define EACH_KEY_OF(T, statement)                                                                          \
    do {                                                                                                   \
        const T flip = (T)order->flip, sign = (T)order->sign, infinity = (T)order->infinity;               \
        for (sley_index k = 0; !infinity && k < count; k++) {                                              \
            const T key = (T)sly_bits_at(numbers, k, sizeof(T)) ^ flip;                                    \
            statement;                                                                                     \
        }                                                                                                  \
        for (sley_index k = 0; infinity && k < count; k++) {                                               \
            const T bits = (T)sly_bits_at(numbers, k, sizeof(T)) ^ flip, magnitude = bits & (T)(sign - 1); \
            const T number = bits >= sign ? (T)(sign - magnitude) : bits | sign;                           \
            const T key = magnitude > infinity ? (T) ~(T)0 : number;                                       \
            statement;                                                                                     \
        }                                                                                                  \
    } while (0)

#define DEFINE_LOOPS(T)                                                                                   \
    SLEY_INLINE_ uint64_t loops_of_##T(uint8_t *restrict bytes, int shift, uint64_t *restrict keys,       \
                                       const char *numbers, sley_index count, const sly_key_order *order) \
    {                                                                                                     \
        T least = (T) ~(T)0;                                                                              \
        if (bytes)                                                                                        \
            EACH_KEY_OF(T, bytes[k] = (uint8_t)(key >> shift));                                           \
        else if (keys)                                                                                    \
            EACH_KEY_OF(T, keys[k] = key);                                                                \
        else                                                                                              \
            EACH_KEY_OF(T, least = key < least ? key : least);                                            \
        return least;                                                                                     \
    }
DEFINE_LOOPS(uint8_t)
DEFINE_LOOPS(uint16_t)
DEFINE_LOOPS(uint32_t)
DEFINE_LOOPS(uint64_t)

/* Gives bytes, or else whole keys, or else returns the least. */
typedef uint64_t finder(uint8_t *restrict bytes, int byte, uint64_t *restrict keys, const char *numbers,
                        sley_index count, sley_index size, const sly_key_order *order);

#define DEFINE_FINDER(name, target)                                                                          \
    target SLEY_VECTORIZED_ static uint64_t name(uint8_t *restrict bytes, int byte, uint64_t *restrict keys, \
                                                 const char *numbers, sley_index count, sley_index size,     \
                                                 const sly_key_order *order)                                 \
    {                                                                                                        \
        if (size == 1)                                                                                       \
            return loops_of_uint8_t(bytes, 0, keys, numbers, count, order);                                  \
        if (size == 2)                                                                                       \
            return loops_of_uint16_t(bytes, 8 * byte, keys, numbers, count, order);                          \
        if (size == 4)                                                                                       \
            return loops_of_uint32_t(bytes, 8 * byte, keys, numbers, count, order);                          \
        return loops_of_uint64_t(bytes, 8 * byte, keys, numbers, count, order);                              \
    }
DEFINE_FINDER(find_portably, )
#ifdef __x86_64__
DEFINE_FINDER(find_with_avx2, __attribute__((target("avx2"))))
DEFINE_FINDER(find_with_avx512, __attribute__((target("avx512f,avx512vl,avx512bw"))))
#endif

static finder *widest_finder(void)
{
#ifdef __x86_64__
    const int loop = sly_cpu_best_loop();
    if (loop > SLEY_LOOP_DENSE_)
        return loop == SLEY_LOOP_AVX512_ ? find_with_avx512 : find_with_avx2;
#endif
    return find_portably;
}

void sly_find_key_bytes(uint8_t *restrict bytes, const char *numbers, sley_index count, sley_index size, int byte,
                        const sly_key_order *order)
{
    (void)widest_finder()(bytes, byte, NULL, numbers, count, size, order);
}

void sly_find_keys(uint64_t *restrict keys, const char *numbers, sley_index count, sley_index size,
                   const sly_key_order *order)
{
    (void)widest_finder()(NULL, 0, keys, numbers, count, size, order);
}

uint64_t sly_least_key(const char *numbers, sley_index count, sley_index size, const sly_key_order *order)
{
    return widest_finder()(NULL, 0, NULL, numbers, count, size, order);
}
