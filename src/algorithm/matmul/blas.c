/* A product as calls of the device's BLAS. That takes column-major matrices, each perhaps transposed, and one batch. */
#include "algorithm/layout.h"
#include "algorithm/matmul/matmul.h"
#include "algorithm/planner.h"
#include "base/util.h"
#include "runtime/device/device.h"

#include <stdlib.h>

static void transpose(sley_array *matrix)
{
    sly_swap_axes(matrix, matrix->extent.rank - 2, matrix->extent.rank - 1);
}

/* The leading dimension of lines of that length and step, or 0 if BLAS can't take them. */
static sley_index leading_dimension(sley_index length, sley_index step, sley_index lines, sley_index line_stride)
{
    const sley_index leading = lines == 1 ? length : line_stride;
    return (length == 1 || step == 1) && leading >= length && leading <= INT32_MAX ? leading : 0;
}

static sley_index leading_by_columns(const sley_array *matrix)
{
    return leading_dimension(sly_rows_of(matrix), sly_row_stride(matrix), sly_columns_of(matrix),
                             sly_column_stride(matrix));
}

static sley_index leading_by_rows(const sley_array *matrix)
{
    return leading_dimension(sly_columns_of(matrix), sly_column_stride(matrix), sly_rows_of(matrix),
                             sly_row_stride(matrix));
}

static bool is_conjugated(const sly_computation *job, int operand)
{
    return operand != SLY_C && job->mode & (operand == SLY_A ? SLY_CONJUGATES_A : SLY_CONJUGATES_B);
}

/* Its `leading` is 0 if BLAS can't take the matrix. That conjugates only what it transposes, and never transposes c. */
static sly_blas_matrix matrix_of(const sly_computation *job, int operand)
{
    const sley_array *const view = &job->operands[operand].view;
    const sley_index by_columns = leading_by_columns(view), by_rows = leading_by_rows(view);
    sly_blas_matrix matrix = {job->operands[operand].memory, sly_first_byte(view), .leading = by_columns};
    if (is_conjugated(job, operand)) {
        matrix.leading = by_rows;
        matrix.op = SLY_CONJUGATE_TRANSPOSED;
    } else if (operand != SLY_C && by_rows > by_columns) { /* so a vector that can be either is one long line */
        matrix.leading = by_rows;
        matrix.op = SLY_TRANSPOSED;
    }
    return matrix;
}

/* The transpose of a b is the product of b's and a's. */
static void transpose_product(sly_computation *job)
{
    const sly_operand a = job->operands[SLY_A];
    const int mode = job->mode;
    job->operands[SLY_A] = job->operands[SLY_B];
    job->operands[SLY_B] = a;
    for (int k = SLY_C; k <= SLY_B; k++)
        transpose(&job->operands[k].view);
    job->mode = mode & SLY_ALLOWS_TF32;
    job->mode |= mode & SLY_CONJUGATES_A ? SLY_CONJUGATES_B : 0;
    job->mode |= mode & SLY_CONJUGATES_B ? SLY_CONJUGATES_A : 0;
}

static bool runs_along_rows(const sley_array *matrix)
{
    if (leading_by_columns(matrix) > 0 || leading_by_rows(matrix) > 0)
        return leading_by_columns(matrix) == 0;
    return llabs(sly_column_stride(matrix)) < llabs(sly_row_stride(matrix));
}

static bool can_take(const sly_call *call, const sly_computation *job, int operand)
{
    const sley_array *const view = &job->operands[operand].view;
    for (int axis = 0; axis < view->extent.rank - 2; axis++)
        if (view->stride[axis] < 0 && view->extent.size[axis] > 1)
            return false;
    return sly_suits_library(call, &job->operands[operand], view->type.size) && matrix_of(job, operand).leading > 0;
}

/* The copy keeps the matrix's order where it may, as a transposing copy is slower. */
static void stage(sly_call *call, sly_computation *job, int operand)
{
    sley_array *const view = &job->operands[operand].view;
    const bool by_columns = operand == SLY_C || (!is_conjugated(job, operand) && !runs_along_rows(view));
    if (by_columns)
        transpose(view);
    sly_stage_matrix(call, job, operand);
    if (by_columns)
        transpose(view);
}

typedef struct batch_axis {
    sley_index size, stride[3];
} batch_axis;

/* One call for each index of the loops. */
typedef struct blas_calls {
    const sly_blas *blas;
    sly_gemm gemm;
    int loop_count;
    batch_axis loops[SLEY_MAX_RANK - 2];
} blas_calls;

static bool can_merge(const batch_axis *outer, const batch_axis *inner)
{
    for (int k = SLY_C; k <= SLY_B; k++)
        if (outer->stride[k] != inner->stride[k] * inner->size)
            return false;
    return outer->size * inner->size <= INT32_MAX;
}

static void list_batch_axes(blas_calls *calls, const sly_operand *operands)
{
    const sley_extent *const extent = &operands[SLY_C].view.extent;
    for (int axis = 0; axis < extent->rank - 2; axis++) {
        batch_axis next = {.size = extent->size[axis]};
        for (int k = SLY_C; k <= SLY_B; k++)
            next.stride[k] = operands[k].view.stride[axis];
        if (next.size > 1 && calls->loop_count > 0 && can_merge(&calls->loops[calls->loop_count - 1], &next))
            next.size *= calls->loops[--calls->loop_count].size;
        if (next.size > 1)
            calls->loops[calls->loop_count++] = next;
    }
}

/* The library gets the longest axis. Where one matrix multiplies others that lie side by side, those become one. */
static void choose_batch(blas_calls *calls)
{
    sly_gemm *const gemm = &calls->gemm;
    batch_axis *longest = calls->loops;
    for (int k = 1; k < calls->loop_count; k++)
        if (calls->loops[k].size > longest->size)
            longest = &calls->loops[k];
    gemm->batch = longest->size;
    gemm->c.batch_stride = longest->stride[SLY_C];
    gemm->a.batch_stride = longest->stride[SLY_A];
    gemm->b.batch_stride = longest->stride[SLY_B];
    *longest = calls->loops[--calls->loop_count];
    if (gemm->a.batch_stride == 0 && gemm->b.op == SLY_AS_STORED && gemm->n * gemm->batch <= INT32_MAX &&
        gemm->b.batch_stride == gemm->n * gemm->b.leading && gemm->c.batch_stride == gemm->n * gemm->c.leading) {
        gemm->n *= gemm->batch;
        gemm->batch = 1;
    }
}

static blas_calls calls_of(const sly_computation *job, const sly_blas *blas)
{
    const sley_array *const c = &job->operands[SLY_C].view;
    const sley_scalar scalar = (sley_scalar)c->type.scalar;
    blas_calls calls = {blas, .gemm = {.scalar = scalar,
                                       .replaces_c = sly_replaces_c(job),
                                       .allows_tf32 = (job->mode & SLY_ALLOWS_TF32) && scalar == SLEY_FLOAT32,
                                       .m = sly_rows_of(c),
                                       .n = sly_columns_of(c),
                                       .k = sly_columns_of(&job->operands[SLY_A].view),
                                       .batch = 1,
                                       .a = matrix_of(job, SLY_A),
                                       .b = matrix_of(job, SLY_B),
                                       .c = matrix_of(job, SLY_C),
                                       .alpha = sly_blas_scalar_of(scalar, job->numbers),
                                       .beta = sly_blas_scalar_of(scalar, job->numbers + 2)}};
    list_batch_axes(&calls, job->operands);
    if (calls.loop_count > 0)
        choose_batch(&calls);
    return calls;
}

static sley_status make_calls(void *queue, const void *params, void *workspace)
{
    const blas_calls *const calls = params;
    const sley_index size = sly_scalar_type(calls->gemm.scalar).size;
    sley_index count = 1;
    for (int k = 0; k < calls->loop_count; k++)
        count *= calls->loops[k].size;
    sley_status status = SLEY_OK;
    for (sley_index number = 0; status == SLEY_OK && number < count; number++) {
        sly_gemm gemm = calls->gemm;
        sley_index rest = number;
        for (const batch_axis *loop = calls->loops; loop < calls->loops + calls->loop_count; rest /= loop++->size) {
            gemm.c.offset += rest % loop->size * loop->stride[SLY_C] * size;
            gemm.a.offset += rest % loop->size * loop->stride[SLY_A] * size;
            gemm.b.offset += rest % loop->size * loop->stride[SLY_B] * size;
        }
        status = calls->blas->gemm(queue, &gemm, workspace);
    }
    return status;
}

static sley_status multiply_on_cpu(const sly_computation *job)
{
    const blas_calls calls = calls_of(job, sly_cpu_backend.blas);
    return make_calls(NULL, &calls, NULL);
}

static void plan_for_gpu(sly_planner *planner)
{
    const blas_calls calls = calls_of(planner->job, planner->gpu->backend->blas);
    if (calls.blas->workspace_bytes)
        sly_reserve_workspace(planner, calls.blas->workspace_bytes(&calls.gemm));
    sly_add_library_call(planner, make_calls, &calls, sizeof calls);
}

static const sly_algorithm algorithm = {multiply_on_cpu, multiply_on_cpu, plan_for_gpu, 1U << SLY_C,
                                        1U << SLY_A | 1U << SLY_B};

static bool is_too_large(const sly_call *call, const sly_computation *job)
{
    const bool counts_elements = call->queue->device->backend->blas->has_32_bit_indices;
    for (int k = SLY_C; k <= SLY_B; k++) {
        const sley_array *const view = &job->operands[k].view;
        for (int axis = 0; axis < view->extent.rank; axis++)
            if (view->extent.size[axis] > INT32_MAX)
                return true;
        if (counts_elements &&
            sly_max(call->uses[k].footprint.bytes.end / view->type.size, sly_count_of(call, k)) > INT32_MAX)
            return true;
    }
    return false;
}

bool sly_multiply_by_blas(sly_call *call, sly_computation *job)
{
    if (is_too_large(call, job))
        return false;
    if (runs_along_rows(&job->operands[SLY_C].view))
        transpose_product(job);
    const sly_operand c = job->operands[SLY_C];
    for (int k = SLY_C; k <= SLY_B; k++)
        if (!can_take(call, job, k))
            stage(call, job, k);
    job->algorithm = &algorithm;
    sly_compute(call, job);
    if (job->operands[SLY_C].memory != c.memory)
        sly_copy_operand(call, &c, &job->operands[SLY_C]);
    return true;
}
