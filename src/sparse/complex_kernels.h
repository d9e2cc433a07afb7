/* Sparse products, in device code that has defined the type `real` and its complex type `number`.
 * As in BLAS, a product follows the textbook formula, and recovers no infinity from a NaN. */
#ifndef SLY_SPARSE_COMPLEX_KERNELS_H
#define SLY_SPARSE_COMPLEX_KERNELS_H
#include <sley/kernel.h>
SLEY_SOURCE(sparse_complex_kernels)

static inline number number_of(real real_part, real imaginary_part)
{
    number whole = real_part;
    __imag__ whole = imaginary_part;
    return whole;
}

SLEY_KERNEL(csr_times_vector, (i), out(number, 1, c), in(int32_t, 1, start), in(int32_t, 1, column),
            in(number, 1, entry), in(number, 1, b))
{
    real real_part = 0, imaginary_part = 0;
    sley_for(k, sley_at(start, i), sley_at(start, i + 1), sum(real_part), sum(imaginary_part)) {
        const number x = sley_at(entry, k), y = sley_at(b, sley_at(column, k));
        real_part += __real__ x * __real__ y - __imag__ x * __imag__ y;
        imaginary_part += __real__ x * __imag__ y + __imag__ x * __real__ y;
    }
    sley_at(c, i) = number_of(real_part, imaginary_part);
}

SLEY_KERNEL(csr_times_matrix, (i, j), out(number, 2, c), in(int32_t, 1, start), in(int32_t, 1, column),
            in(number, 1, entry), in(number, 2, b))
{
    real real_part = 0, imaginary_part = 0;
    sley_for(k, sley_at(start, i), sley_at(start, i + 1), sum(real_part), sum(imaginary_part)) {
        const number x = sley_at(entry, k), y = sley_at(b, sley_at(column, k), j);
        real_part += __real__ x * __real__ y - __imag__ x * __imag__ y;
        imaginary_part += __real__ x * __imag__ y + __imag__ x * __real__ y;
    }
    sley_at(c, i, j) = number_of(real_part, imaginary_part);
}

#endif
