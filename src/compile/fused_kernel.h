/* A kernel that Sley makes from others, and from fills and copies. From the parser's output on it is compiled and
 * scheduled like any kernel. It runs a chain (runtime/sequence/chain.h), whose arrays are its *variables*; or it is a
 * tile kernel that runs a stencil chain (runtime/sequence/stencil_chain.h), or a pass of a field chain
 * (runtime/sequence/field_chain.h), whose fields are; or it runs small independent launches side by side. */
#ifndef SLY_COMPILE_FUSED_KERNEL_H
#define SLY_COMPILE_FUSED_KERNEL_H

#include <sley/detail/launch.h>

enum {
    SLY_KERNEL_IS_FUSED = 1 << 30, /* among a kernel's flags: it is the start of a sly_fused_kernel */
    SLY_MOST_PARTS = 32,
    SLY_MOST_FUSED_VARIABLES = 32,
    SLY_NO_PARAMETER = -1
};

typedef struct sly_fused_variable {
    uint8_t scalar;   /* a sley_scalar */
    int8_t parameter; /* the view that it is an element of, if it is loaded or stored; a pass stores to the next */
    bool is_loaded, is_stored;
    bool is_flat; /* in a producer: the entry loads and stores it, and the parameter is like a reduction's total */
} sly_fused_variable;

typedef enum sly_fused_kind { SLY_FUSED_CHAIN, SLY_FUSED_TILES, SLY_FUSED_PASS, SLY_FUSED_SIDE_BY_SIDE } sly_fused_kind;

/* A part without a kernel assigns its argument 1 to its argument 0: it is a fill or a copy. */
typedef struct sly_fused_part {
    const sley_kernel_ *kernel;
    const void *identity; /* of the kernel, which no other has even after its library is closed */
    uint64_t variables;   /* a bit for each argument that is a variable, and not a parameter of the whole */
    int8_t arguments[SLEY_MAX_PARAMETERS_];
    int64_t zero; /* a parameter that is a uint32_t of 0, if it takes a real from an earlier part */

    /* Side by side, it has the whole's indices up to the value of parameter `box`. The next parameters are the origin
     * and size of each of its axes. In a pass, the four from `box` on are its first indices and their ends. */
    int64_t box;

    /* In a tile kernel. */
    uint64_t tiled,
        overwritten; /* a bit for each view whose elements are in a field, and for each of those that it writes */
    int8_t fields[SLEY_MAX_PARAMETERS_];
    int32_t margins[2][2]; /* the cells that it computes before and after the tile's own, along each axis */
} sly_fused_part;

/* The rows and columns of a field, and those of them that lie on each side of the tile's own. The kernel's first four
 * parameters are then the first indices that the tiles cover, and their ends. */
typedef struct sly_fused_tiling {
    int32_t size[2], halo[2];
} sly_fused_tiling;

/* It has no padding, and is compared as bytes. */
typedef struct sly_fused_form {
    int32_t part_count, variable_count;
    int32_t kind;       /* a sly_fused_kind */
    int32_t row_groups; /* the rows of threads in a tile */
    int64_t source;     /* of a producer: the variable that the algorithm reads */
    sly_fused_tiling tiling;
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

#endif
