/* The products of a sparse matrix, for each type. Their arguments have been checked, and c overlaps no other. */
#ifndef SLY_SPARSE_PRODUCTS_H
#define SLY_SPARSE_PRODUCTS_H

#include <sley/sparse.h>

typedef sley_status sly_sparse_product(sley_array c, const sley_csr *a, sley_array b);

sly_sparse_product sly_multiply_sparse_floats, sly_multiply_sparse_doubles;
sly_sparse_product sly_multiply_sparse_complex_floats, sly_multiply_sparse_complex_doubles;

/* Defines one, after the kernels of real_kernels.h or complex_kernels.h. */
#define SLY_DEFINE_SPARSE_PRODUCT(name)                                             \
    sley_status name(sley_array c, const sley_csr *a, sley_array b)                 \
    {                                                                               \
        if (c.extent.rank == 1)                                                     \
            return csr_times_vector(c.extent, c, a->start, a->column, a->value, b); \
        return csr_times_matrix(c.extent, c, a->start, a->column, a->value, b);     \
    }

#endif
