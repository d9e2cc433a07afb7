/* Products of dense matrices, by the device's BLAS or, where that is missing, by a plain kernel. sley/reduce.h says
 * what all algorithms have in common, and docs/linear-algebra.md is the guide. */
#ifndef SLEY_MATMUL_H
#define SLEY_MATMUL_H

#include <sley/array.h>

/** c = a b, for floats, doubles or complex numbers of one type. Shapes follow NumPy's matmul: the last two axes are a
 * matrix, any before them are a batch, and batches are broadcast. An `a` of rank 1 is a row, a `b` of rank 1 is a
 * column, and c then lacks that axis. */
SLEY_API_ sley_status sley_matmul(sley_array c, sley_array a, sley_array b);

/** Zero is each member's default. */
typedef struct sley_matmul_options {
    double alpha_imaginary, beta_imaginary; /**< for complex matrices */
    bool conjugate_a, conjugate_b;          /**< uses that operand's complex conjugate */
    bool allow_tf32;                        /**< a GPU's tensor cores may round real floats to 11 significant bits */
} sley_matmul_options;

/** c = alpha a b + beta c. If beta is 0, c is not read, and if alpha is 0, a and b are not. The options may be NULL. */
SLEY_API_ sley_status sley_matmul_add(sley_array c, sley_array a, sley_array b, double alpha, double beta,
                                      const sley_matmul_options *options);

#endif
