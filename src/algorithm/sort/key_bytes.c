#include "algorithm/sort/key_bytes.h"

#include "backend/cpu/cpu.h"

/* As sly_key_of, but in the keys' own width, so that a vector has many. */
#define DEFINE_DIGITS(T)                                                                                     \
    SLEY_INLINE_ void digits_of_##T(uint8_t *restrict digits, const char *keys, sley_index count, int shift, \
                                    const sly_key_order *order)                                              \
    {                                                                                                        \
        const T flip = (T)order->flip, sign = (T)order->sign, infinity = (T)order->infinity;                 \
        for (sley_index k = 0; !infinity && k < count; k++)                                                  \
            digits[k] = (uint8_t)(((T)sly_bits_at(keys, k, sizeof(T)) ^ flip) >> shift);                     \
        for (sley_index k = 0; infinity && k < count; k++) {                                                 \
            const T bits = (T)sly_bits_at(keys, k, sizeof(T)) ^ flip, magnitude = bits & (T)(sign - 1);      \
            const T key = bits >= sign ? (T)(sign - magnitude) : bits | sign;                                \
            digits[k] = (uint8_t)((magnitude > infinity ? (T) ~(T)0 : key) >> shift);                        \
        }                                                                                                    \
    }
DEFINE_DIGITS(uint8_t)
DEFINE_DIGITS(uint16_t)
DEFINE_DIGITS(uint32_t)
DEFINE_DIGITS(uint64_t)

#define DEFINE_FINDER(name, target)                                                                          \
    target SLEY_VECTORIZED_ static void name(uint8_t *restrict bytes, const char *numbers, sley_index count, \
                                             sley_index size, int byte, const sly_key_order *order)          \
    {                                                                                                        \
        if (size == 1)                                                                                       \
            digits_of_uint8_t(bytes, numbers, count, 0, order);                                              \
        else if (size == 2)                                                                                  \
            digits_of_uint16_t(bytes, numbers, count, 8 * byte, order);                                      \
        else if (size == 4)                                                                                  \
            digits_of_uint32_t(bytes, numbers, count, 8 * byte, order);                                      \
        else                                                                                                 \
            digits_of_uint64_t(bytes, numbers, count, 8 * byte, order);                                      \
    }
DEFINE_FINDER(find_portably, )
#ifdef __x86_64__
DEFINE_FINDER(find_with_avx2, __attribute__((target("avx2"))))
DEFINE_FINDER(find_with_avx512, __attribute__((target("avx512f,avx512vl,avx512bw"))))
#endif

void sly_find_key_bytes(uint8_t *restrict bytes, const char *numbers, sley_index count, sley_index size, int byte,
                        const sly_key_order *order)
{
#ifdef __x86_64__
    const int loop = sly_cpu_best_loop();
    if (loop > SLEY_LOOP_DENSE_) {
        (loop == SLEY_LOOP_AVX512_ ? find_with_avx512 : find_with_avx2)(bytes, numbers, count, size, byte, order);
        return;
    }
#endif
    find_portably(bytes, numbers, count, size, byte, order);
}
