/* The elements that one index of a kernel may touch, as plain data. It is certain to touch no others. (summary.h has
 * those that it surely does touch, and patterns.h estimates.)
 *
 * They are given by *formulas*: the kernel's own integer arithmetic on its indices, sizes and values, which
 * runtime/sequence/formula_ranges.h bounds for a launch. */
#ifndef SLY_COMPILE_MAY_ACCESSES_H
#define SLY_COMPILE_MAY_ACCESSES_H

#include "compile/affine.h"

typedef enum sly_formula_kind {
    SLY_FORMULA_UNKNOWN,
    SLY_FORMULA_CONSTANT,
    SLY_FORMULA_TERM, /* an index, a size or a value */
    SLY_FORMULA_CONVERT,
    SLY_FORMULA_ADD,
    SLY_FORMULA_SUBTRACT,
    SLY_FORMULA_MULTIPLY,
    SLY_FORMULA_DIVIDE,
    SLY_FORMULA_REMAINDER,
    SLY_FORMULA_BIT_AND,
    SLY_FORMULA_LESS,
    SLY_FORMULA_EQUAL,
    SLY_FORMULA_BETWEEN, /* any number from the first operand to the second */
    SLY_FORMULA_CHOICE   /* C's ?: */
} sly_formula_kind;

/* Its operands are earlier formulas, by number. */
typedef struct sly_formula {
    sly_formula_kind kind;
    int operands[3];
    uint8_t bytes; /* of its type; a result that doesn't fit is unknown */
    bool is_signed;
    union {
        sley_index constant;
        sly_term term;
    };
} sly_formula;

/* The numbers of the first formulas. */
enum { SLY_ANY_NUMBER, SLY_ZERO, SLY_ONE };

/* Where `guard` is not 0, it touches `size` bytes that start `offset` bytes after the view's element at `indices`. */
typedef struct sly_may_access {
    int parameter;
    bool writes; /* and may read */
    int line;
    int guard, indices[SLEY_MAX_RANK], offset;
    sley_index size;
} sly_may_access;

/* Bit k of a mask stands for parameter k. */
typedef struct sly_may_accesses {
    uint64_t anywhere;                             /* the list may lack accesses to it */
    uint64_t direct;                               /* see transform/direct_uses.h */
    uint64_t windowed, tied[SLEY_MAX_PARAMETERS_]; /* see transform/windows.h */
    uint32_t
        stored_planes[SLEY_MAX_PARAMETERS_]; /* of such a view, those whose own element each index surely assigns */
    int count, formula_count;
    const sly_may_access *list;
    sly_formula formulas[];
} sly_may_accesses;

/* It is one block from malloc. Fails only for lack of memory: a kernel that can't be read touches every view anywhere.
 */
sley_status sly_find_may_accesses(sly_may_accesses **found, const sley_kernel_ *kernel);

#endif
