/* Which bytes each part of a step may touch: its kernel's may-accesses, held against its actual views. Whatever is not
 * known counts as the whole view, so two parts of steps whose bytes don't meet here can run in either order.
 *
 * A step's *rows* are the indices of its first axis. A fill's or a copy's are those of its outermost loop. */
#ifndef SLY_RUNTIME_DEPENDENCE_H
#define SLY_RUNTIME_DEPENDENCE_H

#include "compile/may_accesses.h"
#include "runtime/sequence/step.h"

/* Row r, if it is among `rows`, may touch `first_row`, moved by r times the pitch, as far as that lies in `all`. Where
 * allocations have addresses, so do these bytes, since two wraps may share memory. */
typedef struct sly_byte_access {
    const void *space; /* the allocation, if it has no address; else NULL */
    sly_range rows, first_row, all;
    sley_index pitch;
    bool writes;
    bool is_result; /* a reduction's, which is written after all the rows */
    int parameter;  /* of a fill or a copy, 0 for the destination and 1 for the source */
    int line;       /* 0 if the access is not placed */
} sly_byte_access;

typedef struct sly_analysed_step {
    const sly_recorded_step *step;
    const char *obstacle; /* "prints": why it is fused with nothing, and has none of what follows; or NULL. An algorithm
                             that can take a producer has an obstacle, and one access, to its result */
    const sly_may_accesses *may_accesses; /* of a launch */
    sley_index rows, count;               /* the count is of indices, and a multiple of the rows */
    int access_count;
    sly_byte_access *accesses; /* from malloc */

    /* A bit for each view of a launch in which each index touches only the element at its own indices, and some may. */
    uint64_t own;
} sly_analysed_step;

/* Fails only for lack of memory, and then there is nothing to free. */
sley_status sly_analyse_step(sly_analysed_step *analysed, const sly_recorded_step *step, bool has_addresses);

static inline bool sly_may_share(const sly_byte_access *a, const sly_byte_access *b)
{
    return a->space == b->space && sly_ranges_meet(a->all, b->all);
}

static inline bool sly_may_conflict(const sly_byte_access *a, const sly_byte_access *b)
{
    return (a->writes || b->writes) && sly_may_share(a, b);
}

static inline sly_range sly_bytes_of_rows(const sly_byte_access *access, sly_range rows)
{
    const sley_index first = sly_max(rows.begin, access->rows.begin), last = sly_min(rows.end, access->rows.end) - 1;
    if (first > last)
        return (sly_range){0, 0};
    const sley_index least = sly_min(first * access->pitch, last * access->pitch),
                     most = sly_max(first * access->pitch, last * access->pitch);
    return (sly_range){sly_max(access->first_row.begin + least, access->all.begin),
                       sly_min(access->first_row.end + most, access->all.end)};
}

/* The inverse. Either may be empty. */
sly_range sly_rows_touching(const sly_byte_access *access, sly_range bytes);

/* From the first to the last of a view that the launch touches. */
sly_byte_access sly_bytes_of_view(const sly_analysed_step *analysed, int parameter);

/* The bytes that a row of a move with no loops has, in the destination and in the source. */
void sly_units_of_run(const sly_recorded_step *step, sley_index *to, sley_index *from);

/* "u in diffuse (line 12)". */
sly_phrase sly_describe_access(const sly_analysed_step *analysed, const sly_byte_access *access);

#endif
