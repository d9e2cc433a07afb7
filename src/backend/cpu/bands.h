/* A schedule that runs several steps in one sweep through memory, as skewed bands.
 *
 * Each step's indices are cut into equal *shares*, one for each *tile*. A thread takes a tile, and runs the part of
 * each share that depends on nothing outside the tile: for stencils, a trapezoid. It goes band by band, each step
 * following the one before as closely as it may, so that the data is still in the cache. What the tiles leave, at their
 * seams, is then run step by step.
 *
 * One rule gives both the trapezoids and the skew: a row runs only when no row of an earlier step that has yet to run
 * may conflict with it. So the schedule is right for any steps, and only its speed depends on what they are. */
#ifndef SLY_BACKEND_CPU_BANDS_H
#define SLY_BACKEND_CPU_BANDS_H

#include "base/text.h"
#include "runtime/sequence/fuser.h"

/* Ranges of a step are of its indices in row-major order. They start and end at multiples of `granule`, or at its end.
 */
typedef struct sly_band_step {
    const sly_analysed_step *analysed;
    sley_index granule;
    size_t conflicts_end; /* its own follow the last step's */
    bool is_deferred;     /* all of it is left for the seams */
    bool is_eager;        /* it runs as far as it may, and doesn't keep pace with the bands */
} sly_band_step;

typedef struct sly_bands {
    int count;
    sly_band_step steps[SLY_MOST_FUSED_STEPS];
    sly_text conflicts;
} sly_bands;

/* Lack of memory shows in `conflicts`. */
void sly_add_band_step(sly_bands *bands, const sly_analysed_step *analysed, sley_index granule);

sly_range sly_share_of(const sly_band_step *step, sley_index tile, sley_index tiles);

/* The rows that have any of these indices. */
sly_range sly_rows_of(const sly_band_step *step, sly_range indices);

/* The part of step k's share that its tile can run, given those parts of the earlier steps. It may be empty. If
 * `culprit` is not NULL, it is told of the conflict that took most away. */
sly_range sly_cut_share(const sly_bands *bands, int k, sly_range share, const sly_range *earlier, sly_phrase *culprit);

/* How far step k can go into `wanted`, while each earlier step has yet to run its `pending_rows`. */
sley_index sly_ready_until(const sly_bands *bands, int k, sly_range wanted, const sly_range *pending_rows);

#endif
