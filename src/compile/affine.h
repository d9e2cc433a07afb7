/* Affine functions of what a launch knows. analysis/affine.h has their arithmetic. */
#ifndef SLY_COMPILE_AFFINE_FORM_H
#define SLY_COMPILE_AFFINE_FORM_H

#include <sley/detail/launch.h>

#include <string.h>

/* A number that is known at a launch, or that ranges over it. */
typedef enum sly_unknown {
    SLY_OF_INDEX,   /* along `axis`; in a tile kernel, a position inside the extent */
    SLY_OF_TILE,    /* a tile's index along `axis` */
    SLY_OF_SIZE,    /* of the view `parameter` along `axis` */
    SLY_OF_VALUE,   /* the integer at `offset` in the value `parameter` */
    SLY_OF_PRODUCT, /* of the index along `axis` and a value, as in p[y * n + x]; only in the analysis of accesses */
    SLY_OF_COUNTER  /* of the loop that is nested `axis` deep; only within the analysis */
} sly_unknown;

typedef struct sly_term {
    sley_index coefficient;
    uint16_t offset;
    uint8_t unknown; /* a sly_unknown */
    uint8_t parameter, axis;
    uint8_t bytes; /* of a value */
    bool is_signed;
} sly_term;

/* The integer that a term of SLY_OF_VALUE stands for, given its parameter's bytes. */
static inline sley_index sly_read_term(const sly_term *term, const void *value)
{
    const int spare_bits = 64 - 8 * term->bytes;
    uint64_t bits = 0;
    memcpy(&bits, (const char *)value + term->offset, term->bytes);
    return term->is_signed ? (sley_index)(bits << spare_bits) >> spare_bits : (sley_index)bits;
}

enum { SLY_MOST_TERMS = 4 };

/* A constant plus the terms. */
typedef struct sly_affine {
    sley_index constant;
    int count;
    bool is_narrow; /* the program has it in an int, so it holds only if it fits one */
    sly_term terms[SLY_MOST_TERMS];
} sly_affine;

#endif
