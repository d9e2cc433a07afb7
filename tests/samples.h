/* Views of each kind for the algorithms to work on. The host finds their bytes by itself, so a check needs none of
 * Sley's copies, and sees a write that strays from the view. */
#ifndef TESTS_SAMPLES_H
#define TESTS_SAMPLES_H

#include "numbers.h"

/* Each form of a kernel costs PoCL about a second, so OpenCL and the checking device try only a chosen few, unless
 * SLEY_TEST_EVERY_FORM is set. */
bool tries_every_form(void);

/* Over 32 x 32 of CUDA's tiles of 8-byte elements, and more than the checking device gives to its references. */
enum { MILLIONS = 4500007 };

typedef enum layout {
    FLAT,
    SHIFTED, /* by one element */
    STRIDED,
    REVERSED,
    TRANSPOSED, /* a view of rank 1 becomes one of rank 2 */
    FIELD,      /* of records in blocks; for integers, floats and doubles */
    SHIFTED_FIELD,
    LAYOUTS
} layout;

#define EACH_LAYOUT(name) for (layout name = FLAT; name < LAYOUTS; name++)

typedef struct sample {
    sley_array view, owner;
    unsigned char *image; /* the owner's bytes, as they were last written or checked */
} sample;

/* With NULL for the elements or the values, the view holds the same filler as lies around it. */
sample sample_of_elements(sley_type type, sley_extent extent, layout kind, const void *elements);
sample sample_of(sley_scalar scalar, sley_extent extent, layout kind, const number *values);

/* The view's first `count` elements are these, and no other byte of its buffer has changed. Any NaN equals any other,
 * but the two zeros differ. */
#define assert_elements(it, expected, count) check_elements(it, expected, count, __FILE__, __LINE__)
#define assert_numbers(it, expected, count) check_numbers(it, expected, count, __FILE__, __LINE__)
#define assert_holds(it, ...) \
    assert_numbers(it, ((const number[]){__VA_ARGS__}), LENGTH(((const number[]){__VA_ARGS__})))
void check_elements(sample it, const void *expected, sley_index count, const char *file, int line);
void check_numbers(sample it, const number *expected, sley_index count, const char *file, int line);

/* A flat one that holds these, and one of that many elements for results. */
#define listing(scalar, ...) \
    sample_of(scalar, sley_dims(LENGTH(((const number[]){__VA_ARGS__}))), FLAT, (const number[]){__VA_ARGS__})
#define blank(scalar, ...) sample_of(scalar, sley_dims(__VA_ARGS__), FLAT, NULL)

#define drop_all(...) drop_each((sample[]){__VA_ARGS__}, LENGTH(((sample[]){__VA_ARGS__})))
void drop_each(sample *samples, int count);

/* Names the case that a failing check prints. */
__attribute__((format(printf, 1, 2))) void name_case(const char *format, ...);

static inline const char *name_of(sley_scalar scalar)
{
    return sley_type_name(type_of_scalar(scalar));
}

/* The status of a call, or else of its work: the CPU finds a stray position at once, and other devices later. */
static inline sley_status once_done(sley_status status)
{
    return status == SLEY_OK ? sley_wait() : status;
}

#endif
