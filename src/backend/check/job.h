/* A launch that has outlived its call. */
#ifndef SLY_BACKEND_CHECK_JOB_H
#define SLY_BACKEND_CHECK_JOB_H

#include "backend/cpu/frame.h"

typedef struct sly_job_view {
    sly_phrase name;
    sly_range bytes;
    int slot; /* its first, in the frame */
} sly_job_view;

typedef struct sly_job {
    sly_launch launch; /* which points into the job */
    int threads;       /* in a tile, else 1 */
    sley_argument_slot_ frame[SLY_MAX_FRAME];
    sly_job_view views[]; /* one for each parameter; the launch's storage follows */
} sly_job;

/* The caller frees it. NULL if memory has run out. */
sly_job *sly_make_job(const sly_launch *launch);

/* The indices that have this number in row-major order. */
void sly_index_numbered(const sly_job *job, sley_index number, sley_index index[SLEY_MAX_RANK]);

/* For these, a tile kernel's numbers count threads: "(1, 2) of tile (0, 3)", and "(0, 3)". */
sly_phrase sly_describe_numbered(const sly_job *job, sley_index number);
sly_phrase sly_describe_tile(const sly_job *job, sley_index number);

/* The byte in its allocation of the element with this number, in a view that is not of records. */
sley_index sly_byte_of_element(const sley_array *view, sley_index number);

/* For a view without blocks, and a byte between its lowest and its highest. */
bool sly_view_holds_byte(const sley_array *view, sley_index byte);

/* "element (2, 3) of argument x", for the element or field of this size at a byte of the view's allocation. */
sly_phrase sly_describe_element(const sly_job *job, int parameter, sley_index byte, sley_index size);

#endif
