/* The launches of kernels.h, which floats.c and doubles.c each build for their type. */
#ifndef SLY_PARTICLES_LAUNCHES_H
#define SLY_PARTICLES_LAUNCHES_H

#include "particles/binning.h"
#include "particles/coordinates.h"

/* A search may read so many columns past the last particle's. */
enum { SLY_SEARCH_PADDING = 16 };

typedef struct sly_search {
    sly_bins bins;
    sley_array sorted, order; /* the coordinates in the bins' order, and that order; both with padding */
    sley_array kept;          /* uint64_t, a column for each particle: its number of masks, and those that fit */
    double cutoff;
    bool is_half;
} sly_search;

typedef struct sly_particle_launches {
    /* `extremes` gets the least coordinate along each axis, and then the greatest. */
    sley_status (*bound)(sley_array extremes, sley_array first_lost, const sly_bins *bins);
    sley_status (*locate)(const sly_bins *bins);
    sley_status (*arrange)(const sly_search *search);

    /* If `neighbours` is empty, it writes each row's length to `start`. */
    sley_status (*search)(sley_array neighbours, sley_array start, const sly_search *search);
} sly_particle_launches;

extern const sly_particle_launches sly_float_launches, sly_double_launches;

static inline const sly_particle_launches *sly_launches_for(const sly_bins *bins)
{
    return sly_is_single(bins->coordinates.type) ? &sly_float_launches : &sly_double_launches;
}

#endif
