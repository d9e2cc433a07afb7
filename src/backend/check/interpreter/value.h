/* The interpreter's values. Each has a tag, which says what a pointer may reach, or why a number can't be trusted. Each
 * byte of private and shared memory has one too, so a tag follows its value through structs and memcpy. */
#ifndef SLY_BACKEND_CHECK_VALUE_H
#define SLY_BACKEND_CHECK_VALUE_H

#include "compile/bytecode/bytecode.h"

/* A tag has a kind, then an owner, and then a detail. */
typedef uint64_t sly_value_tag;

typedef enum sly_tag_kind {
    SLY_TAG_PLAIN,

    /* Addresses. */
    SLY_TAG_ARGUMENT, /* a parameter: any of its elements */
    SLY_TAG_ELEMENT,  /* a parameter, with the size of a field above it; and the one element's byte */
    SLY_TAG_VARIABLE, /* a variable or a table, and its byte in private memory */
    SLY_TAG_TOTAL,    /* a parameter that is a reduction or a value, which only Sley's own code reaches */

    /* Handles, whose owner is a parameter. */
    SLY_TAG_VIEW,   /* with its fixed axes above that; and 1 more than its shape, or 0. The bits are its position */
    SLY_TAG_RECORD, /* and its lane. The bits are the address of its block */

    /* A byte of a struct that was copied from an array. It counts as read only when it is used, as indices may share
     * a struct if they use different members. The owner is a source, and the detail the byte in that. */
    SLY_TAG_COPIED,

    /* Values that must decide nothing, and reach no result. */
    SLY_TAG_PARTIAL_SUM,     /* a sley_for's reduction, which on a GPU has only one thread's part */
    SLY_TAG_PARTIAL_EXTREME, /* the same for a minimum or a maximum */
    SLY_TAG_MOVED_EXTREME,   /* and arithmetic on one */
    SLY_TAG_UNSET,           /* a variable that has no value yet */
    SLY_TAG_UNDEFINED        /* a source */
} sly_tag_kind;

enum { SLY_DETAIL_BITS = 38, SLY_PARAMETER_BITS = 8 };
_Static_assert(SLEY_MAX_PARAMETERS_ <= 1 << SLY_PARAMETER_BITS, "a tag has room for any parameter");

static inline sly_value_tag sly_tag_of(sly_tag_kind kind, sley_index owner, sley_index detail)
{
    return ((uint64_t)kind << SLY_VARIABLE_BITS | (uint64_t)owner) << SLY_DETAIL_BITS | (uint64_t)detail;
}

static inline sly_tag_kind sly_kind_in(sly_value_tag tag)
{
    return (sly_tag_kind)(tag >> (SLY_VARIABLE_BITS + SLY_DETAIL_BITS));
}

static inline int sly_owner_in(sly_value_tag tag)
{
    return (int)(tag >> SLY_DETAIL_BITS & ((1U << SLY_VARIABLE_BITS) - 1));
}

static inline int sly_parameter_in(sly_value_tag tag)
{
    return sly_owner_in(tag) & ((1 << SLY_PARAMETER_BITS) - 1);
}

static inline sley_index sly_detail_in(sly_value_tag tag)
{
    return (sley_index)(tag & (((uint64_t)1 << SLY_DETAIL_BITS) - 1));
}

static inline bool sly_is_tainted(sly_value_tag tag)
{
    return sly_kind_in(tag) >= SLY_TAG_PARTIAL_SUM;
}

static inline bool sly_lacks_value(sly_value_tag tag)
{
    return sly_kind_in(tag) >= SLY_TAG_UNSET;
}

/* An integer is extended by its sign. */
typedef struct sly_tagged {
    union {
        uint64_t bits;
        sley_index integer;
        int narrow;
        float single;
        double real;
        unsigned char *address;
    };
    sly_value_tag tag;
} sly_tagged;

static inline uint64_t sly_cut_to(sley_scalar scalar, uint64_t bits)
{
    switch (scalar) {
    case SLEY_INT8:
        return (uint64_t)(int8_t)bits;
    case SLEY_BOOL:
    case SLEY_UINT8:
        return (uint8_t)bits;
    case SLEY_INT16:
        return (uint64_t)(int16_t)bits;
    case SLEY_UINT16:
        return (uint16_t)bits;
    case SLEY_INT32:
        return (uint64_t)(int32_t)bits;
    case SLEY_UINT32:
    case SLEY_FLOAT32:
        return (uint32_t)bits;
    default:
        return bits;
    }
}

/* arithmetic.c. These leave the tags to the caller. An integer is not divided by 0. */
uint64_t sly_convert_number(sley_scalar to, sley_scalar from, sly_tagged value);
uint64_t sly_unary_number(sly_operation operation, sley_scalar scalar, sly_tagged value);
uint64_t sly_binary_number(sly_operation operation, sley_scalar scalar, sly_tagged left, sly_tagged right);

/* math.c. It takes up to three operands, and leaves its result in the first. Where the last is a pointer, what it would
 * store takes that place. */
typedef void sly_math_function(sly_tagged *operands);

/* NULL if there is none. */
sly_math_function *sly_find_math_function(const sly_math_name *name);

#endif
