/* The steps of conjugate gradients. Its scalars are arrays of rank 0, so one kernel hands them to the next and the host
 * never waits for them. */
#ifndef CONJUGATE_GRADIENTS_STEPS_H
#define CONJUGATE_GRADIENTS_STEPS_H
#include <math.h>
#include <sley/sley.h>
SLEY_SOURCE(steps)

/* q = A p for a matrix in compressed sparse rows, and the curvature p . q. */
SLEY_KERNEL(apply, (i), out(double, 1, q), in(int, 1, row_start), in(int, 1, column), in(double, 1, entry),
            in(double, 1, p), sum(double, curvature))
{
    double product = 0;
    for (int k = sley_at(row_start, i); k < sley_at(row_start, i + 1); k++)
        product += sley_at(entry, k) * sley_at(p, sley_at(column, k));
    sley_at(q, i) = product;
    sley_contribute(curvature, sley_at(p, i) * product);
}

/* Steps may go on after the residual has reached exactly 0, since the host looks only now and then. */
static inline double ratio(double above, double below)
{
    return below == 0 ? 0 : above / below;
}

/* Moves x along p, and gives the new residual's square. */
SLEY_KERNEL(descend, (i), inout(double, 1, x), inout(double, 1, r), in(double, 1, p), in(double, 1, q),
            in(double, 0, square), in(double, 0, curvature), sum(double, next_square))
{
    const double alpha = ratio(sley_at(square), sley_at(curvature));
    sley_at(x, i) += alpha * sley_at(p, i);
    sley_at(r, i) -= alpha * sley_at(q, i);
    sley_contribute(next_square, sley_at(r, i) * sley_at(r, i));
}

SLEY_KERNEL(redirect, (i), inout(double, 1, p), in(double, 1, r), in(double, 0, square), in(double, 0, next_square))
{
    sley_at(p, i) = sley_at(r, i) + ratio(sley_at(next_square), sley_at(square)) * sley_at(p, i);
}

SLEY_KERNEL(square_of, (i), in(double, 1, r), sum(double, square))
{
    sley_contribute(square, sley_at(r, i) * sley_at(r, i));
}

SLEY_KERNEL(randomize, (i), out(double, 1, x))
{
    sley_random stream = sley_random_stream(1, i);
    sley_at(x, i) = sley_random_double(&stream);
}

SLEY_KERNEL(compare, (i), in(double, 1, x), in(double, 1, truth), maximum(double, error))
{
    sley_contribute(error, fabs(sley_at(x, i) - sley_at(truth, i)));
}

#endif
