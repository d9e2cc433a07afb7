/* A device's library of Fourier transforms. */
#ifndef SLY_BACKEND_FFT_LIBRARY_H
#define SLY_BACKEND_FFT_LIBRARY_H

#include "layout/type.h"

typedef enum sly_fft_kind { SLY_FFT, SLY_INVERSE_FFT, SLY_REAL_FFT, SLY_INVERSE_REAL_FFT } sly_fft_kind;

/* Strides are positive, and count each side's own elements. */
typedef struct sly_fft_axis {
    sley_index size, from_stride, to_stride;
} sly_fft_axis;

enum { SLY_MOST_FFT_AXES = 3, SLY_MOST_FFT_BATCH_AXES = 2 };

/* All that a plan depends on. It is compared as bytes, so it has no padding. Every size is above 1, and the slowest
 * axes come first. A real transform's last axis has the real side's size, and half of it plus 1 on the other side. */
typedef struct sly_fft_shape {
    sly_fft_kind kind;
    bool has_doubles;
    bool is_in_place; /* never for a real transform */
    bool normalises;  /* it divides by the number of points */
    bool unused;
    int rank, batch_rank;
    sly_fft_axis axes[SLY_MOST_FFT_AXES], batch[SLY_MOST_FFT_BATCH_AXES];
} sly_fft_shape;

/* Allocations, and bytes in them. On a GPU both sides start where a complex number could. */
typedef struct sly_fft_data {
    void *to, *from, *workspace;
    sley_index to_offset, from_offset;
} sly_fft_data;

typedef struct sly_fft_library {
    /* Gives its name and version. SLEY_ERROR_UNSUPPORTED means that it is missing. */
    sley_status (*open)(void *state, const char **version);
    /* It must take a complex transform that is row-major, with the batch first. */
    bool (*takes)(const sly_fft_shape *shape);
    sley_status (*plan)(void *state, const sly_fft_shape *shape, void **plan, sley_index *workspace_bytes);
    void (*destroy)(void *state, void *plan); /* queued work may still be using it */
    /* As one of the back end's commands. Several threads may run one plan. */
    sley_status (*run)(void *queue, void *plan, const sly_fft_data *data);

    bool can_normalise;
    /* Its inverse real transform overwrites the spectrum, or needs that to be exactly Hermitian. */
    bool needs_own_spectrum;
} sly_fft_library;

static inline bool sly_is_real_fft(sly_fft_kind kind)
{
    return kind == SLY_REAL_FFT || kind == SLY_INVERSE_REAL_FFT;
}

static inline bool sly_is_inverse_fft(sly_fft_kind kind)
{
    return kind == SLY_INVERSE_FFT || kind == SLY_INVERSE_REAL_FFT;
}

/* Of one transform. */
static inline sley_index sly_fft_points(const sly_fft_shape *shape)
{
    sley_index points = 1;
    for (int axis = 0; axis < shape->rank; axis++)
        points *= shape->axes[axis].size;
    return points;
}

/* These three are of the side that is read, or of the one that is written. */
static inline bool sly_is_real_side(const sly_fft_shape *shape, bool is_from)
{
    return shape->kind == (is_from ? SLY_REAL_FFT : SLY_INVERSE_REAL_FFT);
}

static inline sley_index sly_fft_axis_size(const sly_fft_shape *shape, int axis, bool is_from)
{
    const bool is_halved = axis == shape->rank - 1 && sly_is_real_side(shape, !is_from);
    return is_halved ? shape->axes[axis].size / 2 + 1 : shape->axes[axis].size;
}

static inline sley_index sly_fft_element_bytes(const sly_fft_shape *shape, bool is_from)
{
    const sley_index real_bytes = shape->has_doubles ? 8 : 4;
    return sly_is_real_side(shape, is_from) ? real_bytes : 2 * real_bytes;
}

/* Appends an axis to a list of batch axes, or merges it with the last if it continues that. Returns the new length. */
static inline int sly_add_batch_axis(sly_fft_axis *list, int length, sly_fft_axis next)
{
    if (next.size == 1)
        return length;
    if (length > 0 && list[length - 1].from_stride == next.from_stride * next.size &&
        list[length - 1].to_stride == next.to_stride * next.size)
        next.size *= list[--length].size;
    list[length] = next;
    return length + 1;
}

#endif
