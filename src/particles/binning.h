/* Sorting particles into the cells of a grid, which both kinds of list start with. Fewer than three dimensions are the
 * grid's last axes. Along the others there is one cell, and every coordinate is 0. */
#ifndef SLY_PARTICLES_BINNING_H
#define SLY_PARTICLES_BINNING_H

#include "particles/temporaries.h"

#include <sley/particles.h>

enum { SLY_AXES = SLEY_MAX_DIMENSIONS };

/* The cells cover `length` from `low` on. A coordinate past them counts in the nearest cell, unless the axis repeats.
 * It may repeat without being periodic, and then particles that are far apart share a cell. */
typedef struct sly_binned_axis {
    double low, high, length;
    int32_t cells;
    bool is_periodic, repeats;
} sly_binned_axis;

typedef struct sly_bins {
    sly_binned_axis axes[SLY_AXES];
    sley_array coordinates; /* a row for each axis. Once they are located, periodic ones are inside the box */
    sley_array order;
    sley_array start; /* of each cell's particles in that order, or empty if there are too many cells */

    /* Each particle's, as int32_t if there is a `start` and else as int64_t. They are sorted with `order`. */
    sley_array cells, wide_cells;
} sly_bins;

static inline sley_index sly_cell_count(const sly_bins *bins)
{
    return (sley_index)bins->axes[0].cells * bins->axes[1].cells * bins->axes[2].cells;
}

/* Copies the coordinates, so that the kernels see one layout. Leaves each axis with one cell. */
sley_status sly_start_bins(sly_bins *bins, const sley_coordinates *particles, sly_temporaries *owner);

/* The caller has cut the axes, and made `order` and `start`. */
sley_status sly_locate_particles(sly_bins *bins, sly_temporaries *owner);
sley_status sly_sort_particles(sly_bins *bins, sly_temporaries *owner);

#endif
