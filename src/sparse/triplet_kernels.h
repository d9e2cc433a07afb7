/* An entry's key is its place in the dense matrix, in row-major order. */
#ifndef SLY_SPARSE_TRIPLET_KERNELS_H
#define SLY_SPARSE_TRIPLET_KERNELS_H
#include <sley/kernel.h>
SLEY_SOURCE(sparse_triplet_kernels)

/* Each key starts as the triplet's row. */
SLEY_KERNEL(make_csr_keys, (k), inout(int64_t, 1, key), in(int64_t, 1, column), value(int64_t, rows),
            value(int64_t, columns), minimum(int64_t, first_outside))
{
    const int64_t i = sley_at(key, k), j = sley_at(column, k);
    if (i >= 0 && i < rows && j >= 0 && j < columns)
        sley_at(key, k) = i * columns + j;
    else
        sley_contribute(first_outside, k);
}

/* Leaves each key as its row. */
SLEY_KERNEL(split_csr_keys, (k), inout(int64_t, 1, key), out(int32_t, 1, column), value(int64_t, columns))
{
    sley_at(column, k) = (int32_t)(sley_at(key, k) % columns);
    sley_at(key, k) /= columns;
}

#endif
