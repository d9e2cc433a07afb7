/* One launch on the checking device. Its indices run one at a time, in a shuffled order. A kernel with a sley_for,
 * or with pointers into its arguments, goes to interpreter/. Any other runs its watched loop, which tells watch.c of
 * each element that it reaches:
 *
 *     run.c         the order of indices, and of a tile's threads
 *     watch.c       bounds, and the list of elements that an index has touched
 *     races.c       an element that has changed by the end of the index was written, and any other was read
 *     tiles.c       races in a tile's shared arrays
 *     undefined.c   reads of memory that has no value
 *
 * That loop doesn't say which members of a struct it uses, nor what it does through a pointer. Where that leaves doubt,
 * the launch runs again from the same start, backwards or with other poison, and must give the same results. */
#ifndef SLY_BACKEND_CHECK_CHECKED_LAUNCH_H
#define SLY_BACKEND_CHECK_CHECKED_LAUNCH_H

#include "backend/check/job.h"
#include "base/text.h"

#include <setjmp.h>

/* The bytes of one allocation that the launch's views span. */
typedef struct sly_region {
    unsigned char *data, *shadow; /* of the allocation */
    sly_range bytes;
    bool is_written, has_undefined, has_atomics;
    bool has_members;       /* its views are of structs, short vectors or records */
    sley_index struct_size; /* of elements that may have padding; else 0 */
    int granule_log;        /* nothing smaller than that power of two can be touched */
    uint64_t *cells;        /* races.c's, for each granule of a written region */
    unsigned char *before;  /* copies of a written region's bytes, if the launch may run again */
    unsigned char *after;
} sly_region;

typedef struct sly_bad_index {
    sley_index axis, index, size;
} sly_bad_index;

/* That of a view that is no longer as its argument is. A row or a section may lie outside, until it is used. */
typedef struct sly_view_shape {
    sley_index size[SLEY_MAX_RANK];
    sly_bad_index outside; /* its axis is -1 if there is none */
} sly_view_shape;

typedef struct sly_touch {
    const char *site;
    sley_index byte, size;
    int parameter;
    bool is_partial;  /* the index may have used only some of it, or none */
    bool was_changed; /* at some moment, though perhaps put back */
    int plain_uses;   /* less those that went to an atomic operation */
    uint64_t cell;    /* as it was */
    uint64_t old;     /* its bytes, if they fit; else where they are in checked->saved */
} sly_touch;

/* Two indices that meet at an element. The second is the one that made the touch. */
typedef struct sly_meeting {
    sly_touch touch;
    sley_index first, second;
    bool first_writes, second_writes;
} sly_meeting;

typedef struct sly_tile_array {
    const char *name;
    unsigned char *bytes;
    size_t size, element_size;
    bool is_struct, is_own;
    size_t start; /* in the tile's copies */
} sly_tile_array;

/* The tile that is running. */
typedef struct sly_tile {
    sly_tile_array arrays[SLEY_MAX_PARAMETERS_];
    int array_count;
    sly_text copies, writers; /* of its shared arrays */
    const char *site;         /* of the phase; NULL between phases */
    int started;              /* the threads that have started it */
    uint64_t phase;           /* a count of the phases, and of the stretches between them */
    uint64_t hash_of_writes;  /* to views, in this phase */
    sly_text states;          /* a hash after each phase of the first run */
    size_t states_compared;
} sly_tile;

typedef enum sly_run { SLY_WATCH_ALL, SLY_WATCH_BOUNDS, SLY_BACKWARDS, SLY_REVERSE_THREADS, SLY_LIST_TOUCHES } sly_run;

typedef struct sly_checked_launch {
    const sly_job *job;
    sly_region regions[SLEY_MAX_PARAMETERS_];
    int region_count;
    sly_region *region_of[SLEY_MAX_PARAMETERS_]; /* NULL for a value or an empty view */
    uint64_t seed;
    struct sly_machine *machine; /* NULL unless it is interpreted */

    sly_run run;
    sley_index number;         /* of the index, or the thread of a tile, that is running */
    sley_index place_in_order; /* of that index or tile: see sly_index_in_order */
    sley_index listed;         /* the one whose touches are wanted */
    unsigned char poison;
    sly_text touches; /* its sly_touch */
    sly_text saved;
    sly_text shapes;                  /* watch.c's, of the views that it has made */
    unsigned char parameter_at[2048]; /* by watch */
    sly_tile tile;
    sly_totals totals, block_totals;
    bool has_doubt, has_atomics;
    bool touches_undefined; /* in a view that it may read and write */
    sly_meeting meeting;    /* a race, or else the first that may be one */

    jmp_buf escape; /* from the kernel, with a cause */
    sley_status status;
} sly_checked_launch;

/* Runs the job, and returns what it finds. */
sley_status sly_check_job(const sly_job *job);

/* The checked launch that this thread is running, for the kernel's calls. */
extern _Thread_local sly_checked_launch *sly_running_launch;

/* run.c. Ends the run from inside the kernel, unless the status is SLEY_OK. */
void sly_stop_unless_ok(sley_status status);

/* The number below `count` that comes at this place in a shuffled order. */
sley_index sly_shuffled(sley_index iteration, sley_index count, uint64_t seed, bool backwards);

/* The number of the index, or the tile, that the run takes at this place. Some places have none. */
sley_index sly_index_in_order(const sly_checked_launch *checked, sley_index place);

/* Stops at a finding. */
sley_status sly_run_indices(sly_checked_launch *checked, sly_run run);

/* Runs one index again, and gives all its touches. */
const sly_touch *sly_list_touches(sly_checked_launch *checked, sley_index number, size_t *count);

/* races.c */
void sly_note_touch(sly_checked_launch *checked, const sly_touch *touch);
void sly_note_atomic(sly_checked_launch *checked, const unsigned char *address);
/* Adds what has been written to the tile's hash_of_writes. */
void sly_hash_touches(sly_checked_launch *checked);
void sly_forget_touches(const sly_checked_launch *checked);
bool sly_find_race(sly_checked_launch *checked);
sley_status sly_explain_race(sly_checked_launch *checked);

/* The number of an index that touched the element holding this byte, or -1. */
sley_index sly_toucher_of(const sly_checked_launch *checked, const sly_region *region, sley_index byte);

/* undefined.c */
void sly_forget_replaced(const sly_checked_launch *checked);
void sly_poison_undefined(sly_checked_launch *checked, unsigned char poison);
sley_status sly_fail_undefined(const sly_checked_launch *checked, const sly_touch *touch, sley_index number);

/* The memory has the results of a run with other poison. After the last such run, the shadows are brought up to date.
 */
sley_status sly_compare_poisons(sly_checked_launch *checked, bool is_last);

/* tiles.c */
void sly_start_tile(sly_checked_launch *checked);
sley_status sly_add_tile_array(sly_checked_launch *checked, sly_tile_array array);
sley_status sly_note_tile_atomic(sly_checked_launch *checked, const unsigned char *address, int size);
sley_status sly_check_tile_writes(sly_checked_launch *checked);
sley_status sly_end_phase(sly_checked_launch *checked);

/* checked_launch.c */
void sly_restore_start(const sly_checked_launch *checked);

static inline size_t sly_region_size(const sly_region *region)
{
    return (size_t)(region->bytes.end - region->bytes.begin);
}

#endif
