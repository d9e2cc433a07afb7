/* Integer arithmetic and hashing. It is all inline, so libsley-mpi shares it. */
#ifndef SLY_BASE_UTIL_H
#define SLY_BASE_UTIL_H

#include "base/os/c_library.h"

#include <sley/types.h>

#include <stdbool.h>

#define SLY_LENGTH(array) ((int)(sizeof(array) / sizeof((array)[0])))

#define SLY_KIB ((sley_index)1 << 10)
#define SLY_MIB ((sley_index)1 << 20)

enum { SLY_MESSAGE_SIZE = 4096 };

/* A long may have only 32 bits. */
_Static_assert(_Generic((sley_index)0, intmax_t : 1, default : 0), "messages print a sley_index with %jd");

static inline sley_index sly_min(sley_index a, sley_index b)
{
    return a < b ? a : b;
}

static inline sley_index sly_max(sley_index a, sley_index b)
{
    return a > b ? a : b;
}

/* A fact that callers have checked, for the compiler and for analysers. UBSan tests it. */
#define SLY_ASSUME(condition) ((condition) ? (void)0 : __builtin_unreachable())

static inline bool sly_starts_with(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

/* For a >= 0. */
static inline sley_index sly_divide_up(sley_index a, sley_index b)
{
    SLY_ASSUME(b > 0);
    return a / b + (a % b != 0);
}

static inline sley_index sly_round_up(sley_index a, sley_index b)
{
    return sly_divide_up(a, b) * b;
}

static inline bool sly_is_power_of_two(sley_index a)
{
    return a > 0 && (a & (a - 1)) == 0;
}

/* For a > 0, rounding down. */
static inline int sly_log2(sley_index a)
{
    return 63 - __builtin_clzll((uint64_t)a);
}

/* FNV-1a. */
static inline uint64_t sly_hash(const void *data, size_t size)
{
    const unsigned char *const bytes = data;
    uint64_t hash = 0xcbf29ce484222325U;
    for (size_t k = 0; k < size; k++)
        hash = (hash ^ bytes[k]) * 0x100000001b3U;
    return hash;
}

#endif
