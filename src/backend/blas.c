#include "backend/blas.h"

static sly_blas_matrix with_increment(sly_blas_matrix vector, bool is_stored_as_row)
{
    if (!is_stored_as_row)
        vector.leading = 1;
    return vector;
}

bool sly_is_gemv(const sly_gemm *gemm, sly_gemv *gemv)
{
    const bool conjugates_b = gemm->b.op == SLY_CONJUGATE_TRANSPOSED;
    if (gemm->n == 1 && !conjugates_b) {
        *gemv = (sly_gemv){gemm->a, with_increment(gemm->b, gemm->b.op == SLY_TRANSPOSED),
                           with_increment(gemm->c, false), gemm->m, gemm->k};
    } else if (gemm->m == 1 && !conjugates_b && gemm->a.op != SLY_CONJUGATE_TRANSPOSED) {
        *gemv = (sly_gemv){gemm->b, with_increment(gemm->a, gemm->a.op == SLY_AS_STORED), gemm->c, gemm->n, gemm->k};
        gemv->matrix.op = gemm->b.op == SLY_AS_STORED ? SLY_TRANSPOSED : SLY_AS_STORED;
    } else {
        return false;
    }
    if (gemv->matrix.op != SLY_AS_STORED) {
        gemv->columns = gemv->rows;
        gemv->rows = gemm->k;
    }
    return true;
}
