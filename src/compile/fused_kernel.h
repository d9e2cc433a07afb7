/* A kernel that Sley makes from others, and from fills and copies. From the parser's output on it is compiled and
 * scheduled like any kernel. It runs one of:
 *
 * - a chain (runtime/sequence/chain.h), whose arrays are its *variables*;
 * - a pass through the interior of a stencil chain (runtime/sequence/stencil_chain.h), with *windows* on its fields;
 * - the border that such a pass leaves of one stencil;
 * - small independent launches, side by side. */
#ifndef SLY_COMPILE_FUSED_KERNEL_H
#define SLY_COMPILE_FUSED_KERNEL_H

#include <sley/detail/launch.h>

enum {
    SLY_KERNEL_IS_FUSED = 1 << 30, /* among a kernel's flags: it is the start of a sly_fused_kernel */
    SLY_MOST_PARTS = 32,
    SLY_MOST_FUSED_VARIABLES = 32,
    SLY_MOST_WINDOWS = 48,
    SLY_NO_PARAMETER = -1,
    SLY_NO_WINDOW = -1,
    SLY_NO_PART = -1
};

typedef struct sly_fused_variable {
    uint8_t scalar;   /* a sley_scalar */
    int8_t parameter; /* the view that it is an element of, if it is loaded or stored */
    bool is_loaded, is_stored;
    bool is_flat; /* in a producer: the entry loads and stores it, and the parameter is like a reduction's total */
} sly_fused_variable;

typedef enum sly_fused_kind {
    SLY_FUSED_CHAIN,
    SLY_FUSED_LOOP, /* a chain for the CPU */
    SLY_FUSED_PASS,
    SLY_FUSED_BORDER,
    SLY_FUSED_SIDE_BY_SIDE
} sly_fused_kind;

/* A part without a kernel assigns its argument 1 to its argument 0: it is a fill or a copy. */
typedef struct sly_fused_part {
    const sley_kernel_ *kernel;
    const void *identity; /* of the kernel, which no other has even after its library is closed */
    uint64_t variables;   /* a bit for each argument that is a variable, and not a parameter of the whole */
    int8_t arguments[SLEY_MAX_PARAMETERS_];
    int64_t zero; /* a parameter that is a uint32_t of 0, if it takes a number from an earlier part */

    /* Side by side, it has the whole's indices up to the value of parameter `box`. The next parameters are the origin
     * and size of each of its axes. */
    int64_t box;

    /* In a pass: a bit for each view that has a window, and their numbers. */
    uint64_t windowed;
    int8_t windows[SLEY_MAX_PARAMETERS_];
} sly_fused_part;

/* The cells before and after a strip's own, down the rows and across them. */
enum { SLY_DOWN, SLY_ACROSS };
enum { SLY_BEFORE, SLY_AFTER };
typedef struct sly_margins {
    uint8_t cells[2][2];
} sly_margins;

/* The latest rows of one version of a field. */
typedef struct sly_window {
    uint8_t scalar, planes, rows;
    sly_margins margins;        /* that are loaded or computed */
    int8_t source, destination; /* the views that it is loaded from and stored to, if it is */
    int8_t writer, previous;    /* else the part that makes it, and the window that this starts from, if any */
    int8_t field;
} sly_window;

typedef struct sly_fused_pass {
    int32_t width;    /* the columns of a strip */
    int16_t unroll;   /* its rows are a multiple of this */
    int16_t prefetch; /* the rows by which the cache is asked to run ahead of the loads; may be 0 */
    int32_t window_count;
    uint32_t has_interior; /* a bit for each part whose border tests have their outcome for the interior */
    sly_margins margins[SLY_MOST_PARTS];
    sly_window windows[SLY_MOST_WINDOWS];
} sly_fused_pass;

/* A pass's first parameters: the indices of the corner of the region that it stores, as longs; its rows and those of a
 * strip, as ints; and a uint32_t of 0. */
enum { SLY_REGION_ROW, SLY_REGION_COLUMN, SLY_REGION_ROWS, SLY_STRIP_ROWS, SLY_PASS_ZERO };

/* A border's, all ints: the first indices and the columns of the stencil's box, and where the hole lies in that. */
enum {
    SLY_BORDER_ROW,
    SLY_BORDER_COLUMN,
    SLY_BORDER_COLUMNS,
    SLY_HOLE_ROW,
    SLY_HOLE_COLUMN,
    SLY_HOLE_ROWS,
    SLY_HOLE_COLUMNS,
    SLY_BORDER_VALUES
};

/* It has no padding, and is compared as bytes. */
typedef struct sly_fused_form {
    int32_t part_count, variable_count;
    int32_t kind;   /* a sly_fused_kind */
    int32_t source; /* of a producer: the variable that the algorithm reads */
    sly_fused_pass pass;
    sly_fused_part parts[SLY_MOST_PARTS];
    sly_fused_variable variables[SLY_MOST_FUSED_VARIABLES];
} sly_fused_form;

typedef struct sly_fused_kernel {
    sley_kernel_ kernel;
    sly_fused_form form;
} sly_fused_kernel;

/* NULL for a kernel of the program's. */
static inline const sly_fused_form *sly_fused_form_of(const sley_kernel_ *kernel)
{
    return kernel->flags & SLY_KERNEL_IS_FUSED ? &((const sly_fused_kernel *)kernel)->form : NULL;
}

/* NULL for any other kernel. */
static inline const sly_fused_pass *sly_fused_pass_of(const sley_kernel_ *kernel)
{
    const sly_fused_form *const form = sly_fused_form_of(kernel);
    return form && form->kind == SLY_FUSED_PASS ? &form->pass : NULL;
}

#endif
