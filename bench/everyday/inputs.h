/* The workloads' random inputs. python/everyday.py makes the same numbers. */
#ifndef BENCH_EVERYDAY_INPUTS_H
#define BENCH_EVERYDAY_INPUTS_H
#include <sley/sley.h>
SLEY_SOURCE(everyday_inputs)

static inline uint32_t hash(sley_index i)
{
    uint32_t x = ((uint32_t)i + 1) * 0x9E3779B1U;
    x = (x ^ x >> 15) * 0x85EBCA6BU;
    return x ^ x >> 13;
}

/* In [-1, 1). */
static inline float noise_at(sley_index i, uint32_t seed)
{
    return (float)(hash(i + (seed << 28)) >> 8) * 0x1p-23F - 1;
}

#endif
