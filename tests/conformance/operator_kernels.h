#ifndef TESTS_OPERATOR_KERNELS_H
#define TESTS_OPERATOR_KERNELS_H
#include <sley/sley.h>
SLEY_SOURCE(operator_kernels)

/* Maps x -> scale * x + shift, applied one after the other. That is associative, but not commutative. */
#define CHAIN(T, Word, shifts)                                                         \
    static inline T chain_##T(T first, T second)                                       \
    {                                                                                  \
        for (int k = 0; k < (shifts); k++)                                             \
            second.shift[k] = (Word)(second.scale * first.shift[k] + second.shift[k]); \
        second.scale = (Word)(second.scale * first.scale);                             \
        return second;                                                                 \
    }                                                                                  \
    SLEY_OPERATOR(then_##T, T, chain_##T, (T){1, {0}})

#define MAP(T, Word, shifts)       \
    typedef struct T {             \
        Word scale, shift[shifts]; \
    } T;                           \
    CHAIN(T, Word, shifts)

MAP(map3, uint8_t, 2)
MAP(map8, uint32_t, 1)
MAP(map128, uint64_t, 15)

SLEY_RECORD(map20, 8, field(uint32_t, scale), field(uint32_t, shift, 4))
CHAIN(map20, uint32_t, 4)

static inline int latest(int a, int b)
{
    return b != 0 ? b : a;
}
SLEY_OPERATOR(carry_forward, int, latest, 0)

static inline int add_small(int a, int b)
{
    sley_assert(b < 100);
    return a + b;
}
SLEY_OPERATOR(asserting_sum, int, add_small, 0)

#endif
