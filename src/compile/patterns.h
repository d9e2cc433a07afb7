/* How a kernel's accesses move through memory, and where its border tests stop mattering: what a scheduler needs, as
 * plain data. The interior and a loop's exact bounds are certain. The rest is an estimate, which may cost speed and
 * never an answer. */
#ifndef SLY_COMPILE_PATTERNS_H
#define SLY_COMPILE_PATTERNS_H

#include "compile/affine.h"

enum {
    SLY_MOST_PATTERNS = 96,
    SLY_MOST_BORDERS = 32,
    SLY_MOST_SHARED_LOOPS = 16, /* a kernel's later sley_for loops run in order */

    /* An access moves with the kernel's indices, with the counters of those loops, and with that of the innermost plain
     * loop. These are its variables. */
    SLY_FIRST_LOOP_VARIABLE = SLEY_MAX_RANK,
    SLY_PLAIN_LOOP_VARIABLE = SLY_FIRST_LOOP_VARIABLE + SLY_MOST_SHARED_LOOPS,
    SLY_VARIABLES
};

/* Steps that are no constant: a multiple of a size or a value, and anything else. */
enum { SLY_WIDE_STEP = INT8_MAX, SLY_IRREGULAR_STEP = INT8_MIN };

/* What one more of a variable does to an access: a step along one of the view's axes. */
typedef struct sly_motion {
    int8_t step, axis;
} sly_motion;

/* The accesses to one view that move alike, such as all the points of a stencil. */
typedef struct sly_access_pattern {
    int parameter;
    int loop;            /* the innermost sley_for around them, or -1 */
    float reads, writes; /* for each index, or for each turn of that loop */
    bool is_offset;      /* an index has a term, such as a size, whose alignment a compiler can't see */
    sly_motion motions[SLY_VARIABLES];
    int16_t lowest[SLEY_MAX_RANK], highest[SLEY_MAX_RANK]; /* the constants added to each of the kernel's indices */
    int line, plain_loop_line;                             /* of the first of them */
} sly_access_pattern;

typedef struct sly_loop_pattern {
    bool is_reached, is_shareable;
    int outer; /* the sley_for around it, or -1 */
    float operations;

    bool has_bounds; /* these two are known, at least for the first place that reaches the loop */
    bool is_exact;   /* they hold wherever any index reaches it, and have no index in them */
    sly_affine begin, end;
    int bounds_parameter; /* the view that its beginning is read from, or -1 */

    int line, obstacle_line;
    char obstacle[96];
} sly_loop_pattern;

/* How the views move with one variable. Bit k of a mask stands for parameter k. */
typedef struct sly_streams {
    uint64_t moving;     /* an access takes regular steps */
    uint64_t along_last; /* all that move take constant steps along the last axis, from a constant offset */
    uint64_t along_rows; /* the same along the axis before that */
} sly_streams;

typedef struct sly_patterns {
    float operations;   /* of one index, with loops of a constant length counted out */
    bool has_open_loop; /* one whose length is no constant */
    bool has_branch;    /* even in the interior */
    bool is_incomplete; /* an access is missing from the list */
    int open_loop_line;
    uint64_t own_only; /* a bit for each parameter: it is proved that an index uses no element but its own */
    sly_streams streams[SLY_VARIABLES];

    int access_count, loop_count, border_count;
    sly_access_pattern *accesses;
    sly_loop_pattern *loops; /* by number */
    sly_affine *borders;     /* each has one of the indices in it, and is not negative in the interior */
} sly_patterns;

void sly_free_patterns(sly_patterns *patterns);

#endif
