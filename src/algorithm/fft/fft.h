/* The parts of a Fourier transform. */
#ifndef SLY_ALGORITHM_FFT_FFT_H
#define SLY_ALGORITHM_FFT_FFT_H

#include "algorithm/call.h"
#include "backend/fft_library.h"

/* The last `rank` axes of both sides are transformed. The sides are one view, or share no byte, and `from` has no
 * blocks. */
typedef struct sly_transform {
    sly_operand to, from;
    int rank;
    sly_fft_kind kind;
    bool normalises;
} sly_transform;

/* The operands of these computations, whose `axes` is the transform's rank. */
enum { SLY_FFT_TO, SLY_FFT_FROM, SLY_FFT_WORKSPACE };

/* Whether the library has a way to do it, for a rank from 1 to SLY_MOST_FFT_AXES. */
bool sly_library_can_transform(const sly_fft_library *library, const sly_transform *transform);

/* Does so, through temporaries where the library can't take a side as it is. */
void sly_transform_by_library(sly_call *call, const sly_fft_library *library, const sly_transform *transform);

/* A complex transform in place, on the host, and for any strides. `mode` is its kind, and numbers[0] scales it. */
extern const sly_algorithm sly_plain_fft;

/* Writes the Hermitian spectrum of which `from` is the first half, times numbers[0], to a row-major `to`. That has all
 * numbers[1] frequencies of the last axis, or half of them. The rank is at most SLY_MOST_FFT_AXES. */
extern const sly_algorithm sly_hermitian_spectrum;

/* Adds a step that multiplies complex numbers by a factor. */
void sly_plan_scaling(struct sly_planner *planner, const sly_operand *numbers, double factor);

/* The real side's sizes count. */
static inline sley_index sly_points_of(const sly_transform *transform)
{
    const sley_extent *const extent =
        &(transform->kind == SLY_REAL_FFT ? &transform->from : &transform->to)->view.extent;
    sley_index points = 1;
    for (int axis = extent->rank - transform->rank; axis < extent->rank; axis++)
        points *= extent->size[axis];
    return points;
}

#endif
