/* Sparse matrices in compressed sparse row form. docs/linear-algebra.md is the guide. */
#ifndef SLEY_SPARSE_H
#define SLEY_SPARSE_H

#include <sley/array.h>

/** Row i has the entries from start[i] up to start[i + 1]. Kernels may take the three arrays, and change the values. */
typedef struct sley_csr {
    sley_index rows, columns;
    sley_array start;  /**< rows + 1 of int32_t */
    sley_array column; /**< an int32_t for each entry */
    sley_array value;  /**< a float, a double or a complex number for each entry */
} sley_csr;

/** Makes a matrix of shape sley_dims(m, n), in which values[k] is at (rows[k], columns[k]). The three have rank 1 and
 * one length, and the indices are int32_t or int64_t. Values at one place are summed, and each row's columns ascend.
 * The shape's sizes and the number of triplets are at most INT32_MAX. It waits for the device, so it can't be recorded.
 * The caller owns the matrix; on error it is cleared. */
SLEY_API_ sley_status sley_csr_from_triplets(sley_csr *matrix, sley_extent shape, sley_array rows, sley_array columns,
                                             sley_array values);

/** c = a b, where b and c are both vectors or both dense matrices, of a's type. It is an algorithm, as sley/reduce.h
 * describes those. */
SLEY_API_ sley_status sley_csr_matmul(sley_array c, sley_csr a, sley_array b);

/** Destroys its arrays and clears *matrix. Does nothing to a cleared one. */
SLEY_API_ sley_status sley_destroy_csr(sley_csr *matrix);

#endif
