#ifndef POISSON_KERNELS_H
#define POISSON_KERNELS_H
#include <sley/sley.h>

#include <complex.h>
#include <math.h>
SLEY_SOURCE(poisson_kernels)

#define TWO_PI 6.283185307179586

/* A smooth periodic function, exp(sin x) sin(2 y), whose mean is zero, and its Laplacian. */
SLEY_KERNEL(pose_problem, (i, j), out(double, 2, answer), out(double, 2, source))
{
    const double x = TWO_PI * j / sley_size(source, 1), y = TWO_PI * i / sley_size(source, 0);
    const double u = exp(sin(x)) * sin(2 * y);
    sley_at(answer, i, j) = u;
    sley_at(source, i, j) = (cos(x) * cos(x) - sin(x) - 4) * u;
}

/* The Laplacian multiplies each wave by minus the square of its wave number. The later rows have the negative
 * frequencies, and the columns of a real transform have none. */
SLEY_KERNEL(invert_laplacian, (i, j), inout(double complex, 2, spectrum))
{
    const sley_index rows = sley_size(spectrum, 0);
    const double along_y = 2 * i <= rows ? i : i - rows, along_x = j;
    const double square = along_x * along_x + along_y * along_y;
    sley_at(spectrum, i, j) *= square > 0 ? -1 / square : 0;
}

SLEY_KERNEL(compare, (i, j), in(double, 2, found), in(double, 2, answer), maximum(double, error))
{
    sley_contribute(error, fabs(sley_at(found, i, j) - sley_at(answer, i, j)));
}

#endif
