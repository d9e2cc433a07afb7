/* One launch on the checking device. Its indices run one at a time, in a shuffled order, through the kernel's watched
 * loop, which tells watch.c of each element that they reach:
 *
 *     watch.c       bounds, and the list of elements that an index has touched
 *     races.c       an element that has changed by the end of the index was written, and any other was read
 *     undefined.c   reads of memory that has no value, and `out` views that get none
 *
 * A kernel doesn't say which members of a struct it uses, nor what it does through a pointer. Where that leaves doubt,
 * the launch runs again from the same start, backwards or with other poison, and must give the same results. */
#ifndef SLY_BACKEND_CHECK_TRIAL_H
#define SLY_BACKEND_CHECK_TRIAL_H

#include "backend/check/job.h"
#include "base/text.h"

#include <setjmp.h>

/* The bytes of one allocation that the launch's views span. */
typedef struct sly_region {
    unsigned char *data, *shadow; /* of the allocation */
    sly_range bytes;
    bool is_written, has_undefined;
    bool has_members;       /* its views are of structs, short vectors or records */
    sley_index struct_size; /* of elements that may have padding; else 0 */
    int granule_log;        /* nothing smaller than that power of two can be touched */
    uint64_t *cells;        /* races.c's, for each granule of a written region */
    unsigned char *before;  /* copies of a written region's bytes, if the launch may run again */
    unsigned char *after;
} sly_region;

typedef struct sly_touch {
    const char *site;
    sley_index byte, size;
    int parameter;
    bool is_partial; /* the index may have used only some of it, or none */
    uint64_t cell;   /* as it was */
    uint64_t old;    /* its bytes, if they fit; else where they are in trial->saved */
} sly_touch;

/* Two indices that meet at an element. The second is the one that made the touch. */
typedef struct sly_meeting {
    sly_touch touch;
    sley_index first, second;
    bool first_writes, second_writes;
} sly_meeting;

typedef enum sly_run { SLY_WATCH_ALL, SLY_WATCH_BOUNDS, SLY_LIST_TOUCHES } sly_run;

typedef struct sly_trial {
    const sly_job *job;
    sly_region regions[SLEY_MAX_PARAMETERS_];
    int region_count;
    sly_region *region_of[SLEY_MAX_PARAMETERS_]; /* NULL for a value or an empty view */
    uint64_t seed;

    sly_run run;
    sley_index number; /* of the index that is running */
    sly_text touches;  /* its sly_touch */
    sly_text saved;
    bool has_doubt;
    sly_meeting meeting; /* a race, or else the first that may be one */

    jmp_buf escape; /* from the kernel, with a cause */
    sley_status status;
} sly_trial;

/* Runs the job, and returns what it finds. */
sley_status sly_try_job(const sly_job *job);

/* watch.c. Each stops at a finding. */
sley_status sly_run_indices(sly_trial *trial, sly_run run, bool backwards);

/* Runs one index again, and gives all its touches. */
const sly_touch *sly_list_touches(sly_trial *trial, sley_index number, size_t *count);

/* races.c */
void sly_note_touch(sly_trial *trial, const sly_touch *touch);
bool sly_find_race(sly_trial *trial);
sley_status sly_explain_race(sly_trial *trial);

/* The number of an index that touched the element holding this byte, or -1. */
sley_index sly_toucher_of(const sly_trial *trial, const sly_region *region, sley_index byte);

/* undefined.c */
void sly_forget_replaced(const sly_trial *trial);
void sly_poison_undefined(const sly_trial *trial, unsigned char poison);
sley_status sly_fail_undefined(const sly_trial *trial, const sly_touch *touch, sley_index number);

enum { SLY_OTHER_POISON = 0x3f }; /* a small positive real, and a large positive integer */

/* The memory has the results of a run with the other poison. */
sley_status sly_compare_poisons(sly_trial *trial);

/* trial.c */
void sly_restore_start(const sly_trial *trial);

static inline size_t sly_region_size(const sly_region *region)
{
    return (size_t)(region->bytes.end - region->bytes.begin);
}

#endif
