/* Short vectors and half-precision storage. Device code is built from this same file, so layouts agree everywhere:
 * no padding, and 2 or 4 lanes are aligned to their size, up to 16 bytes, so that a GPU loads them in one access. */
#ifndef SLEY_VECTORS_H
#define SLEY_VECTORS_H

#include <stdint.h>

#ifndef __cplusplus /* first, since device code takes the first branch */
#define SLEY_ALIGNAS_ _Alignas
#else
#define SLEY_ALIGNAS_ alignas
#endif

#define SLEY_VECTORS_OF_(T, name, pair_alignment) \
    typedef struct sley_##name##2                 \
    {                                             \
        SLEY_ALIGNAS_(pair_alignment) T x;        \
        T y;                                      \
    }                                             \
    sley_##name##2;                               \
    typedef struct sley_##name##3                 \
    {                                             \
        T x, y, z;                                \
    }                                             \
    sley_##name##3;                               \
    typedef struct sley_##name##4                 \
    {                                             \
        SLEY_ALIGNAS_(16) T x;                    \
        T y, z, w;                                \
    }                                             \
    sley_##name##4;

SLEY_VECTORS_OF_(int32_t, int, 8)    /* sley_int2, sley_int3, sley_int4 */
SLEY_VECTORS_OF_(uint32_t, uint, 8)  /* sley_uint2 ... */
SLEY_VECTORS_OF_(float, float, 8)    /* sley_float2 ... */
SLEY_VECTORS_OF_(double, double, 16) /* sley_double2 ... */

/** An IEEE 754 binary16 number, to store, move and exchange. */
typedef struct sley_half {
    uint16_t bits;
} sley_half;

#endif
