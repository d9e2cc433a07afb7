/* A product's computation. Its three operands have one rank and one batch, followed by a matrix, and hold no blocks.
 * `numbers` are the real and imaginary parts of alpha and then of beta, and `mode` has these flags. */
#ifndef SLY_ALGORITHM_MATMUL_MATMUL_H
#define SLY_ALGORITHM_MATMUL_MATMUL_H

#include "algorithm/call.h"
#include "backend/blas.h"

enum { SLY_C, SLY_A, SLY_B };
enum { SLY_CONJUGATES_A = 1, SLY_CONJUGATES_B = 2, SLY_ALLOWS_TF32 = 4 };

/* For any strides. The second reads c. */
extern const sly_algorithm sly_plain_matmul, sly_plain_matmul_add;

/* Copies what the library can't take to temporaries, and submits the job. Returns false,
 * having done nothing, if the product is too large for the library. */
bool sly_multiply_by_blas(sly_call *call, sly_computation *job);

/* Replaces an operand by a temporary that is row-major, and holds its elements unless it is a c that is not read. */
void sly_stage_matrix(sly_call *call, sly_computation *job, int operand);

static inline bool sly_replaces_c(const sly_computation *job)
{
    return job->numbers[2] == 0 && job->numbers[3] == 0;
}

static inline sley_index sly_rows_of(const sley_array *matrix)
{
    return matrix->extent.size[matrix->extent.rank - 2];
}

static inline sley_index sly_columns_of(const sley_array *matrix)
{
    return matrix->extent.size[matrix->extent.rank - 1];
}

static inline sley_index sly_row_stride(const sley_array *matrix)
{
    return matrix->stride[matrix->extent.rank - 2];
}

static inline sley_index sly_column_stride(const sley_array *matrix)
{
    return matrix->stride[matrix->extent.rank - 1];
}

static inline sly_blas_scalar sly_blas_scalar_of(sley_scalar scalar, const double parts[2])
{
    if (sly_has_doubles(scalar))
        return (sly_blas_scalar){.doubles = {parts[0], parts[1]}};
    return (sly_blas_scalar){.floats = {(float)parts[0], (float)parts[1]}};
}

#endif
