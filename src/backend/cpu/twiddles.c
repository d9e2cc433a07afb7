#include "backend/cpu/twiddles.h"

#include "base/util.h"

#include <math.h>

/* Each factor is the product of one for its block and one for its place there, so few sines are taken. */
enum { BLOCK = 32 };

typedef struct factor {
    double real, imaginary;
} factor;

static factor factor_at(double angle)
{
    return (factor){cos(angle), sin(angle)};
}

static factor product(factor a, factor b)
{
    return (factor){a.real * b.real - a.imaginary * b.imaginary, a.real * b.imaginary + a.imaginary * b.real};
}

#define DEFINE_TURN(name, T)                                                                              \
    static void name(void *block, sley_index stride, sley_index count, factor first, const factor *steps) \
    {                                                                                                     \
        for (sley_index k = 0; k < count; k++) {                                                          \
            T(*const parts)[2] = (T(*)[2])block + k * stride;                                             \
            const factor turned = product((factor){(*parts)[0], (*parts)[1]}, product(first, steps[k]));  \
            (*parts)[0] = (T)turned.real;                                                                 \
            (*parts)[1] = (T)turned.imaginary;                                                            \
        }                                                                                                 \
    }

DEFINE_TURN(turn_floats, float)
DEFINE_TURN(turn_doubles, double)

void sly_twiddle_row(void *row, const sly_fft_shape *stage, sley_index number, sley_index points)
{
    const double circle = 2 * acos(-1), unit = (sly_is_inverse_fft(stage->kind) ? circle : -circle) / (double)points;
    const sley_index length = stage->axes[0].size, stride = stage->axes[0].to_stride;
    factor steps[BLOCK];
    for (sley_index k = 0; k < BLOCK; k++)
        steps[k] = factor_at(unit * (double)(number * k));
    for (sley_index start = 0; start < length; start += BLOCK) {
        char *const block = (char *)row + start * stride * sly_fft_element_bytes(stage, false);
        const factor first = factor_at(unit * (double)(number * start));
        (stage->has_doubles ? turn_doubles : turn_floats)(block, stride, sly_min(length - start, BLOCK), first, steps);
    }
}
