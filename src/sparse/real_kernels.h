/* Sparse products, in device code that has defined the type `real`. */
#ifndef SLY_SPARSE_REAL_KERNELS_H
#define SLY_SPARSE_REAL_KERNELS_H
#include <sley/kernel.h>
SLEY_SOURCE(sparse_real_kernels)

SLEY_KERNEL(csr_times_vector, (i), out(real, 1, c), in(int32_t, 1, start), in(int32_t, 1, column), in(real, 1, entry),
            in(real, 1, b))
{
    real total = 0;
    sley_for(k, sley_at(start, i), sley_at(start, i + 1), sum(total))
        total += sley_at(entry, k) * sley_at(b, sley_at(column, k));
    sley_at(c, i) = total;
}

SLEY_KERNEL(csr_times_matrix, (i, j), out(real, 2, c), in(int32_t, 1, start), in(int32_t, 1, column),
            in(real, 1, entry), in(real, 2, b))
{
    real total = 0;
    sley_for(k, sley_at(start, i), sley_at(start, i + 1), sum(total))
        total += sley_at(entry, k) * sley_at(b, sley_at(column, k), j);
    sley_at(c, i, j) = total;
}

#endif
