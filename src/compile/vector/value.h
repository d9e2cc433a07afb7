/* The values of generated code. A gang is the indices that run together, one in each lane, and a value says how a
 * number differs among them. The less it does, the less is printed. No value changes once it is made. */
#ifndef SLY_COMPILE_VECTOR_VALUE_H
#define SLY_COMPILE_VECTOR_VALUE_H

#include "compile/tree/tree.h"

enum { SLY_MOST_LANES = 64 };

/* A scalar type. A pointer is a long. */
typedef struct sly_number {
    int size;
    bool is_signed, is_real;
} sly_number;

#define SLY_I32 ((sly_number){4, true, false})
#define SLY_I64 ((sly_number){8, true, false})
#define SLY_F32 ((sly_number){4, true, true})
#define SLY_F64 ((sly_number){8, true, true})
#define SLY_UNSIGNED(size) ((sly_number){size, false, false})

/* What an integer can be in an active lane. The upper half of unsigned long counts as negative. */
typedef struct sly_limits {
    int64_t low, high;
} sly_limits;

typedef enum sly_shape {
    SLY_KNOWN,   /* a constant */
    SLY_UNIFORM, /* a scalar variable, plus `constant` */
    SLY_LINEAR,  /* base + pattern[lane], with no wrapping */
    SLY_SCALED,  /* base + scale * index: an address for a gather */
    SLY_VARYING, /* vector registers. An integer's lanes need only be wide enough for its limits */
    SLY_MASK,    /* 1 or 0, as lanes of all ones or zeros */
    SLY_PARTS,   /* a struct or an array: a value for each scalar of its layout */
    SLY_HANDLE   /* a view, or a reference to records */
} sly_shape;

typedef struct sly_value {
    sly_shape shape;
    sly_number type;
    sly_limits limits;
    int serial; /* values, edges and loops are numbered as they are made */

    int variable;     /* the number in its name */
    int lane_size;    /* in bytes */
    bool is_splat;    /* one register stands for all */
    int64_t constant; /* an integer, or the bits of a real */

    const struct sly_value *base, *index;
    const int64_t *pattern;
    int64_t scale;

    /* A linear long with the same low 32 bits, which is all that counts in the index of a small array. */
    const struct sly_value *congruent;

    struct sly_local *local; /* of a pointer, whose number is then an offset into this variable */

    sly_operation comparison; /* that made a mask or a uniform truth, from `left` and `right` */
    const struct sly_value *left, *right;

    const struct sly_choice_of *choice; /* see choices.c */

    bool is_read_only;              /* a pointer, to memory that the launch doesn't change */
    const struct sly_value *ahead;  /* and the bytes from it to what is worth prefetching: see prefetches.c */
    const struct sly_value *row;    /* and the start of the row that it is in */
    const struct sly_value *source; /* the address that all its lanes were loaded from, side by side */
    int memory;                     /* and the state of memory then */

    const struct sly_value *whole; /* the start of the short row or the struct that a pointer came from */
    sley_index whole_bytes;

    const struct sly_value **parts;
    const struct sly_handle *handle;
} sly_value;

typedef struct sly_choice_of {
    const sly_value *truth, *yes, *no;
} sly_choice_of;

typedef struct sly_handle {
    const sly_value *address; /* of the first element, or of the record's block */
    const sly_value *size[SLEY_MAX_RANK], *stride[SLEY_MAX_RANK];
    const sly_value *position; /* of the first of some records or fields, or of one record in its block */
    int width;                 /* of a block of records */
    int block_stride;          /* in bytes, if `position` has yet to be split into a block and a place */
    bool is_aligned;           /* as in sly_view_facts */
} sly_handle;

static inline bool sly_is_uniform(const sly_value *value)
{
    return value->shape <= SLY_UNIFORM;
}

static inline bool sly_is_known_as(const sly_value *value, int64_t constant)
{
    return value->shape == SLY_KNOWN && value->constant == constant && !value->local;
}

static inline bool sly_is_truth_value(const sly_value *value)
{
    return !value->type.is_real && !value->local && value->limits.low >= 0 && value->limits.high <= 1;
}

static inline bool sly_is_same_number(sly_number a, sly_number b)
{
    return a.size == b.size && a.is_signed == b.is_signed && a.is_real == b.is_real;
}

static inline bool sly_lies_within(sly_limits inner, sly_limits outer)
{
    return inner.low >= outer.low && inner.high <= outer.high;
}

static inline sly_limits sly_either(sly_limits a, sly_limits b)
{
    return (sly_limits){sly_min(a.low, b.low), sly_max(a.high, b.high)};
}

/* limits.c */
sly_number sly_number_of(const sly_ctype *type);
sly_limits sly_limits_of(sly_number type);

/* The narrowest lanes that hold them: signed ones if `low` is negative. */
int sly_lane_size_for(sly_limits limits);

/* Cuts an integer to the type. */
int64_t sly_wrapped(sly_number type, uint64_t bits);

/* Returns false, with the type's own limits, if the result may wrap. */
bool sly_limits_of_result(sly_limits *result, sly_operation operation, const sly_value *a, const sly_value *b);

/* 1 or 0 if the limits decide it, and else -1. */
int sly_decide_comparison(sly_operation operation, const sly_value *a, const sly_value *b);

/* False if C gives it no value. */
bool sly_fold_integers(int64_t *result, sly_operation operation, sly_number type, int64_t a, int64_t b);

#endif
