/* Makes a CPU loop for a kernel, as C with vector extensions: a function that takes a frame and a box, as the host
 * compiler's loops do. It gives each element the bits that they give, unless it says that it reorders a sum. */
#ifndef SLY_COMPILE_VECTORIZE_H
#define SLY_COMPILE_VECTORIZE_H

#include "base/text.h"
#include "compile/patterns.h"

#include <sley/detail/launch.h>

typedef enum sly_instructions { SLY_AVX2 = 1, SLY_AVX512, SLY_NEON } sly_instructions;

/* Which loops down the columns of a view gain from being tiled. */
typedef enum sly_loop_tiling { SLY_TILE_NONE, SLY_TILE_READERS, SLY_TILE_ALL } sly_loop_tiling;

/* An axis is short if it has at most so many elements. */
enum { SLY_SHORT_AXIS = 8 };

/* What is known of a view. Each is 0 unless it is short, and the code then takes it from the frame. */
typedef struct sly_view_facts {
    int8_t last_stride, last_size;
    int8_t row_stride; /* of the axis before */
    bool is_aligned;   /* it has rank 1 and no gaps, is in blocks, and starts at a multiple of the most lanes */
    uint16_t width, block_stride; /* of a field of records, as in sley_array */
} sly_view_facts;

/* All that the code depends on, beside the kernel. Variants are compared as bytes. */
typedef struct sly_vector_variant {
    uint8_t instructions; /* a sly_instructions */
    uint8_t vector_bytes; /* 16, 32 or 64; any works with any instructions */
    uint8_t fusions;      /* the SLEY_FUSES_... of the host's loops */
    uint8_t columns;      /* the extent of the launch's last axis, if that is short and is not the only one */
    bool may_go_down;     /* the launch could run in strips of columns: see `goes_down` below */
    uint8_t tiling;       /* a sly_loop_tiling */
    bool is_small;        /* no index is negative or over 2^30, and no view spans 2 GiB */
    bool is_disjoint;     /* no view that is written overlaps another */
    bool is_repeatable;   /* running an index twice does no harm */
    bool may_reorder;     /* a sum of reals in a sley_for */
    bool has_interior;    /* if the kernel has borders, the code need only serve the indices inside them */
    bool is_forced;       /* the code is wanted even where the host's loop should be as fast */
    uint16_t long_loops;  /* a bit for each sley_for, by number, that is to run in chunks */
    sly_view_facts views[SLEY_MAX_PARAMETERS_];
} sly_vector_variant;

enum { SLY_LARGEST_SMALL_INDEX = 1 << 30, SLY_USUAL_TRIPS = 32, SLY_MOST_CHUNKS = 128 };

#define SLY_HOST_LOOP_RUNS "the host compiler's loop runs: "

typedef struct sly_vector_code {
    sly_text source;       /* empty if the host's loop is to run */
    sly_text entry;        /* the function's name */
    sly_text explanation;  /* lines that say what was chosen, or why nothing was */
    double operations;     /* an estimate for one index */
    int index_lanes;       /* the indices that it runs at once, or 0 if its lanes are something else */
    bool goes_down;        /* the lanes lie along the axis before the last, so it is best given tall boxes */
    bool tiles_loops;      /* that walk down columns, so it is best given wide boxes */
    bool has_open_loops;   /* that likely run along an axis, which that has counted as SLY_USUAL_TRIPS */
    bool splits_loops;     /* into chunks */
    bool has_whole_loops;  /* outside those */
    bool reorders;         /* the sum of a sley_for */
    sly_patterns patterns; /* if these have borders, the code serves only the interior */
} sly_vector_code;

/* Fails only for lack of memory. Always free the code. */
sley_status sly_vectorize(sly_vector_code *code, const sley_kernel_ *kernel, const sly_vector_variant *variant,
                          bool locate);

void sly_free_vector_code(sly_vector_code *code);

/* The code calls the library's math functions through an array of pointers, which its loader fills. The array of their
 * names ends with a null pointer. */
#define SLY_IMPORTS "sley_imports"
#define SLY_IMPORT_NAMES "sley_import_names"
#define SLY_FAILED_ASSERTION "assert" /* the name of sley_assertion_failed_ among them */
#define SLY_RUN_CHUNKS "run_chunks"   /* and of sly_run_chunks */

#endif
