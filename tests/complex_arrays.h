/* Arrays of floats, doubles and complex numbers in each layout, for the tests of products and transforms. The host
 * holds any of them as complex doubles, in row-major order. */
#ifndef TESTS_COMPLEX_ARRAYS_H
#define TESTS_COMPLEX_ARRAYS_H

#include "support.h"

#include <complex.h>
#include <math.h>

typedef double complex value;

typedef enum arrangement {
    ROW_MAJOR,
    COLUMN_MAJOR, /* all its axes are reversed in memory */
    PADDED,       /* a section of a larger array */
    SCRAMBLED,    /* stepped, reversed and permuted at random */
    ARRANGEMENTS
} arrangement;

/* What lies around the view is NaN, so a stray read shows as well as a stray write. */
typedef struct operand {
    sley_array view, owner;
    value *values;
    sley_index count;
} operand;

static inline sley_type floating_type(sley_scalar scalar)
{
    const sley_type types[] = {sley_type_of(float), sley_type_of(double), sley_type_of(float complex),
                               sley_type_of(double complex)};
    return types[scalar - SLEY_FLOAT32];
}

static inline bool has_doubles(sley_scalar scalar)
{
    return scalar == SLEY_FLOAT64 || scalar == SLEY_COMPLEX128;
}

static inline value load_value(const sley_array *array, const char *image, sley_index position)
{
    const void *const element = image + position * array->type.size;
    switch (array->type.scalar) {
    case SLEY_FLOAT32:
        return *(const float *)element;
    case SLEY_FLOAT64:
        return *(const double *)element;
    case SLEY_COMPLEX64:
        return *(const float complex *)element;
    default:
        return *(const value *)element;
    }
}

static inline void store_value(const sley_array *array, char *image, sley_index position, value stored)
{
    const float floats[] = {(float)creal(stored), (float)cimag(stored)};
    const double doubles[] = {creal(stored), cimag(stored)};
    const void *const parts = has_doubles((sley_scalar)array->type.scalar) ? (const void *)doubles : floats;
    memcpy(image + position * array->type.size, parts, array->type.size);
}

static inline void arrange(operand *it, sley_scalar scalar, sley_extent extent, arrangement kind)
{
    sley_extent whole = extent, origin = {extent.rank, {0}};
    sley_index longest = 1;
    for (int axis = 0; axis < extent.rank; axis++)
        longest = extent.size[axis] > longest ? extent.size[axis] : longest;
    for (int axis = 0; axis < extent.rank; axis++) {
        origin.size[axis] = 1;
        if (kind == COLUMN_MAJOR)
            whole.size[axis] = extent.size[extent.rank - 1 - axis];
        else if (kind != ROW_MAJOR)
            whole.size[axis] = kind == PADDED ? extent.size[axis] + 2 : 2 * longest;
    }
    it->view = it->owner = sley_create_as(floating_type(scalar), whole);
    if (kind == COLUMN_MAJOR)
        it->view = sley_transpose(it->owner);
    else if (kind != ROW_MAJOR)
        it->view = kind == PADDED ? sley_section(it->owner, origin, extent) : random_view(it->owner, extent);
    assert_ok(sley_status_of(it->view));
}

/* With `is_blank` it holds NaN, and else small whole numbers, whose products and sums are exact. */
static inline operand make_operand(sley_scalar scalar, sley_extent extent, arrangement kind, bool is_blank)
{
    operand it;
    arrange(&it, scalar, extent, kind);
    it.count = sley_count(it.view);
    it.values = allocate(it.count * (sley_index)sizeof(value));
    const sley_index bytes = sley_count(it.owner) * it.owner.type.size;
    char *const image = memset(allocate(bytes), 0xff, (size_t)bytes);
    for (sley_index k = 0; k < it.count && !is_blank; k++) {
        it.values[k] = (double)(random_below(9) - 4);
        if (scalar >= SLEY_COMPLEX64)
            it.values[k] += (double)(random_below(9) - 4) * I;
        store_value(&it.view, image, position_of(it.view, k), it.values[k]);
    }
    assert_ok(sley_upload(it.owner, (const void *)image, sley_count(it.owner)));
    free(image);
    return it;
}

/* The view holds these to within the tolerance, and nothing around it has changed. */
static inline void assert_values(const operand *it, const value *expected, double tolerance, const char *name)
{
    const sley_index bytes = sley_count(it->owner) * it->owner.type.size;
    char *const image = allocate(bytes);
    assert_ok(sley_download((void *)image, sley_count(it->owner), it->owner));
    for (sley_index k = 0; k < it->count; k++) {
        const sley_index position = position_of(it->view, k);
        const value found = load_value(&it->view, image, position);
        if (!(cabs(found - expected[k]) <= tolerance))
            fail_msg("%s: element %jd is %g%+gi, not %g%+gi", name, k, creal(found), cimag(found), creal(expected[k]),
                     cimag(expected[k]));
        memset(image + position * it->view.type.size, 0xff, it->view.type.size);
    }
    for (sley_index k = 0; k < bytes; k++)
        if (image[k] != (char)0xff)
            fail_msg("%s: byte %jd, outside the view, was written", name, k);
    free(image);
}

static inline void drop_operand(operand *it)
{
    assert_ok(sley_destroy(&it->owner));
    free(it->values);
}

#endif
