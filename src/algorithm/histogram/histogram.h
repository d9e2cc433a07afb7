/* A histogram's job adds to counts that are zero. Its numbers are the two bounds, and its source is not empty. */
#ifndef SLY_ALGORITHM_HISTOGRAM_HISTOGRAM_H
#define SLY_ALGORITHM_HISTOGRAM_HISTOGRAM_H

#include "algorithm/access.h"

enum { SLY_COUNTS, SLY_SAMPLES };

/* How every device finds a sample's bin. device/histogram.h has the same struct.
 *
 * Integers between whole bounds are exact: the offset from `first` is multiplied by bins / range, in fixed point. Other
 * samples are converted, and their offset from `low` is multiplied by `scale`. Both factors are rounded up, and a
 * float's origin down, so that a sample on an edge goes to the bin above. */
typedef struct sly_binning {
    sley_index scalar; /* SLEY_INT64, SLEY_FLOAT32 or SLEY_FLOAT64 */
    sley_index bins;
    uint64_t first, range, whole, fraction;
    double low, high, scale;
    float narrow_low, narrow_high, narrow_scale, narrow_origin;
} sly_binning;

sly_binning sly_binning_of(const sly_computation *job);

/* These give `bins` for a sample that is left out. */
static inline sley_index sly_bin_of_int64_t(const sly_binning *rule, int64_t sample)
{
    const uint64_t offset = (uint64_t)sample - rule->first, carry = offset * (uint32_t)rule->fraction >> 32;
    return offset < rule->range ? (sley_index)(offset * rule->whole + ((offset * (rule->fraction >> 32) + carry) >> 32))
                                : rule->bins;
}

static inline sley_index sly_bin_of_float(const sly_binning *rule, float sample)
{
    return sample >= rule->narrow_low && sample < rule->narrow_high
               ? sly_min((int32_t)((sample - rule->narrow_origin) * rule->narrow_scale), rule->bins - 1)
               : rule->bins;
}

static inline sley_index sly_bin_of_double(const sly_binning *rule, double sample)
{
    return sample >= rule->low && sample < rule->high
               ? sly_min((sley_index)((sample - rule->low) * rule->scale), rule->bins - 1)
               : rule->bins;
}

sley_status sly_histogram_on_cpu(const sly_computation *computation);
void sly_plan_histogram(struct sly_planner *planner);

#endif
