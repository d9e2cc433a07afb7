/* Floats, doubles and complex numbers of both on the host, each held as two doubles. */
#ifndef SLY_ALGORITHM_COMPLEX_NUMBER_H
#define SLY_ALGORITHM_COMPLEX_NUMBER_H

#include "layout/type.h"

typedef struct sly_complex {
    double real, imaginary;
} sly_complex;

SLEY_INLINE_ sly_complex sly_load_complex(const void *element, sley_scalar scalar)
{
    const double *const doubles = element;
    const float *const floats = element;
    if (sly_has_doubles(scalar))
        return (sly_complex){doubles[0], scalar == SLEY_COMPLEX128 ? doubles[1] : 0};
    return (sly_complex){floats[0], scalar == SLEY_COMPLEX64 ? floats[1] : 0};
}

SLEY_INLINE_ void sly_store_complex(void *element, sly_complex value, sley_scalar scalar)
{
    const float floats[] = {(float)value.real, (float)value.imaginary};
    const size_t parts = scalar >= SLEY_COMPLEX64 ? 2 : 1;
    if (sly_has_doubles(scalar))
        memcpy(element, &value, parts * sizeof(double));
    else
        memcpy(element, floats, parts * sizeof(float));
}

static inline sly_complex sly_complex_product(sly_complex x, sly_complex y)
{
    return (sly_complex){x.real * y.real - x.imaginary * y.imaginary, x.real * y.imaginary + x.imaginary * y.real};
}

#endif
