/* Indices, extents and element types. */
#ifndef SLEY_TYPES_H
#define SLEY_TYPES_H

#include <sley/detail/macros.h>
#include <sley/detail/type_of.h>

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define SLEY_MAX_RANK 8

typedef int64_t sley_index;

/** A size, or an index, for each of `rank` axes. Axis 0 is the slowest in memory. */
typedef struct sley_extent {
    int rank;
    sley_index size[SLEY_MAX_RANK];
} sley_extent;

/** sley_dims(2, 3) is an extent of rank 2, and sley_dims() one of rank 0. */
#define sley_dims(...) SLEY_DIMS_(__VA_ARGS__)

/** What each lane of an element is. Later releases may add to these. */
typedef enum sley_scalar {
    SLEY_STRUCT = 0, /**< any other type: Sley knows its size, its alignment and its fingerprint */
    SLEY_BOOL = 1,
    SLEY_INT8 = 2,
    SLEY_UINT8 = 3,
    SLEY_INT16 = 4,
    SLEY_UINT16 = 5,
    SLEY_INT32 = 6,
    SLEY_UINT32 = 7,
    SLEY_INT64 = 8,
    SLEY_UINT64 = 9,
    SLEY_FLOAT16 = 10,
    SLEY_FLOAT32 = 11,
    SLEY_FLOAT64 = 12,
    SLEY_COMPLEX64 = 13,
    SLEY_COMPLEX128 = 14
} sley_scalar;

/** An element type as a value. Make one with sley_type_of, or take an array's. */
typedef struct sley_type {
    uint32_t size;        /**< in bytes */
    uint16_t alignment;   /**< in bytes */
    uint8_t scalar;       /**< a sley_scalar */
    uint8_t lanes;        /**< 2 to 4 for a short vector, else 1 */
    uint32_t record;      /**< identifies the fields and width of a record; 0 for all other elements */
    uint32_t fingerprint; /**< of where a struct has its integers and its reals; 0 if that is unknown */
} sley_type;

/** It has no fingerprint. sley_create, sley_wrap and the other macros that take a type or a pointer add that. */
#define sley_type_of(T) SLEY_TYPE_OF_(T)

/** Whether two types hold the same thing. Two structs do when their size and alignment agree, and their fingerprints if
 * both have one. */
SLEY_API_ bool sley_same_type(sley_type a, sley_type b);

/** The type's name in C, such as "float", "sley_int2" or a record's, or else "struct". */
SLEY_API_ const char *sley_type_name(sley_type type);

#define SLEY_FULL_TYPE_OF_(T) sley_with_fingerprint_(sley_type_of(T), SLEY_FINGERPRINT_OF_(T))

SLEY_INLINE_ sley_type sley_with_fingerprint_(sley_type type, uint32_t fingerprint)
{
    type.fingerprint = fingerprint;
    return type;
}

#define SLEY_RANK_FITS_ "Sley arrays have at most 8 axes"

/* The leading zero lets the list be empty. */
#ifndef __cplusplus
#define SLEY_LIST_(...) ((const sley_index[]){0, __VA_ARGS__})
#define SLEY_LIST_LENGTH_(...) ((int)(sizeof SLEY_LIST_(__VA_ARGS__) / sizeof(sley_index)) - 1)
#define SLEY_DIMS_(...) sley_dims_(SLEY_CHECKED_RANK_(SLEY_LIST_LENGTH_(__VA_ARGS__)), SLEY_LIST_(__VA_ARGS__) + 1)
#define SLEY_CHECKED_RANK_(rank) ((rank) + SLEY_REQUIRE_((rank) <= SLEY_MAX_RANK, SLEY_RANK_FITS_))

static inline sley_extent sley_dims_(int rank, const sley_index *sizes)
{
    sley_extent extent = {rank, {0}};
    for (int axis = 0; axis < rank; axis++)
        extent.size[axis] = sizes[axis];
    return extent;
}
#else
#define SLEY_DIMS_(...) sley_dims_({0, __VA_ARGS__})

extern "C++" template <size_t length> constexpr sley_extent sley_dims_(const sley_any_size_ (&list)[length])
{
    constexpr int rank = length - 1;
    static_assert(rank <= SLEY_MAX_RANK, SLEY_RANK_FITS_);
    sley_extent extent = {rank, {}};
    for (int axis = 0; axis < rank; axis++)
        extent.size[axis] = list[1 + axis].size;
    return extent;
}
#endif

#endif
