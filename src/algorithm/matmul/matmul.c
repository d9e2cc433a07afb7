/* The public calls: NumPy's rules for shapes, and the choice between the library and the plain kernel. */
#include "algorithm/matmul/matmul.h"

#include "base/util.h"
#include "runtime/device/device.h"

#include <sley/matmul.h>

static sly_phrase describe(const sly_call *call, int argument)
{
    const sly_use *const use = &call->uses[argument];
    return sly_phrase_of("%s, of shape %s", sly_describe_array(use->view, use->role).text,
                         sly_describe_extent(&use->view->extent).text);
}

/* Of the axis that is this far from the end, or 1 if there is none. */
static sley_index size_from_end(const sley_extent *extent, int distance)
{
    return distance <= extent->rank ? extent->size[extent->rank - distance] : 1;
}

static sley_status find_result_extent(const sly_call *call, sley_extent *result)
{
    const sley_extent *const a = &call->uses[SLY_A].view->extent, *const b = &call->uses[SLY_B].view->extent;
    if (a->rank == 0 || b->rank == 0)
        return sly_fail(SLEY_ERROR_RANK, "%s, is neither a vector nor a matrix",
                        describe(call, a->rank == 0 ? SLY_A : SLY_B).text);
    const sley_index columns_of_a = size_from_end(a, 1), rows_of_b = size_from_end(b, b->rank == 1 ? 1 : 2);
    if (columns_of_a != rows_of_b)
        return sly_fail(SLEY_ERROR_SIZE, "%s, has %jd columns, but %s, has %jd rows", describe(call, SLY_A).text,
                        columns_of_a, describe(call, SLY_B).text, rows_of_b);
    result->rank = 0;
    for (int distance = (int)sly_max(a->rank, b->rank); distance > 2; distance--) {
        const sley_index of_a = size_from_end(a, distance), of_b = size_from_end(b, distance);
        if (of_a != of_b && of_a != 1 && of_b != 1)
            return sly_fail(SLEY_ERROR_SIZE, "%s, and %s, have batches of %jd and %jd, which can't be broadcast",
                            describe(call, SLY_A).text, describe(call, SLY_B).text, of_a, of_b);
        result->size[result->rank++] = of_a == 1 ? of_b : of_a;
    }
    if (a->rank > 1)
        result->size[result->rank++] = size_from_end(a, 2);
    if (b->rank > 1)
        result->size[result->rank++] = size_from_end(b, 1);
    return SLEY_OK;
}

/* As for a reduction, any one element can hold a dot product. */
static sley_status check_shapes(const sly_call *call)
{
    const sley_extent *const c = &call->uses[SLY_C].view->extent;
    sley_extent result;
    const sley_status status = find_result_extent(call, &result);
    if (status != SLEY_OK || sly_same_extent(c, &result) || (result.rank == 0 && sly_element_count(c) == 1))
        return status;
    return sly_fail(c->rank == result.rank ? SLEY_ERROR_SIZE : SLEY_ERROR_RANK,
                    "%s, can't hold the product of shapes %s and %s, which has shape %s", describe(call, SLY_C).text,
                    sly_describe_extent(&call->uses[SLY_A].view->extent).text,
                    sly_describe_extent(&call->uses[SLY_B].view->extent).text, sly_describe_extent(&result).text);
}

static void check_arguments(sly_call *call, const sly_computation *job)
{
    const sley_type type = call->uses[SLY_C].view->type;
    sly_require_floating(call, SLY_C);
    sly_require_same_type(call, SLY_A, SLY_C);
    sly_require_same_type(call, SLY_B, SLY_C);
    sly_require_type(call, SLY_C, type.scalar >= SLEY_COMPLEX64 || (job->numbers[1] == 0 && job->numbers[3] == 0),
                     "complex numbers, as alpha or beta has an imaginary part");
    if (call->status == SLEY_OK)
        call->status = check_shapes(call);
}

static void insert_axis(sley_array *view, int axis, sley_index size)
{
    for (int later = view->extent.rank++; later > axis; later--) {
        view->extent.size[later] = view->extent.size[later - 1];
        view->stride[later] = view->stride[later - 1];
    }
    view->extent.size[axis] = size;
    view->stride[axis] = 0;
}

/* Makes vectors matrices, and gives a and b the batch of c. */
static void give_one_rank(sley_array *c, sley_array *a, sley_array *b)
{
    if (a->extent.rank == 1 && b->extent.rank == 1)
        c->extent.rank = 0;
    if (b->extent.rank == 1) {
        insert_axis(b, 1, 1);
        insert_axis(c, c->extent.rank, 1);
    }
    if (a->extent.rank == 1) {
        insert_axis(a, 0, 1);
        insert_axis(c, c->extent.rank - 1, 1);
    }
    sley_array *const factors[] = {a, b};
    for (int k = 0; k < SLY_LENGTH(factors); k++) {
        while (factors[k]->extent.rank < c->extent.rank)
            insert_axis(factors[k], 0, 1);
        for (int axis = 0; axis < c->extent.rank - 2; axis++) {
            if (factors[k]->extent.size[axis] == 1)
                factors[k]->stride[axis] = 0;
            factors[k]->extent.size[axis] = c->extent.size[axis];
        }
    }
}

/* A matrix that the batch repeats is copied once. */
void sly_stage_matrix(sly_call *call, sly_computation *job, int operand)
{
    sly_operand *const matrix = &job->operands[operand];
    const sley_extent extent = matrix->view.extent;
    sly_operand distinct = *matrix;
    for (int axis = 0; axis < extent.rank - 2; axis++)
        if (distinct.view.stride[axis] == 0)
            distinct.view.extent.size[axis] = 1;
    *matrix = sly_temporary(call, distinct.view.type, &distinct.view.extent);
    if (operand != SLY_C || !sly_replaces_c(job))
        sly_copy_operand(call, matrix, &distinct);
    for (int axis = 0; axis < extent.rank - 2; axis++)
        if (distinct.view.stride[axis] == 0)
            matrix->view.stride[axis] = 0;
    matrix->view.extent = extent;
}

static void multiply_plainly(sly_call *call, sly_computation *job)
{
    const sly_operand c = job->operands[SLY_C];
    for (int k = SLY_C; k <= SLY_B; k++)
        if (job->operands[k].memory && job->operands[k].view.block_width != 0)
            sly_stage_matrix(call, job, k);
    job->algorithm = sly_replaces_c(job) ? &sly_plain_matmul : &sly_plain_matmul_add;
    sly_compute(call, job);
    if (job->operands[SLY_C].memory != c.memory)
        sly_copy_operand(call, &c, &job->operands[SLY_C]);
}

static bool has_blas(sly_call *call)
{
    const sly_device *const device = call->queue->device;
    const char *version;
    if (call->status != SLEY_OK || !device->backend->blas)
        return false;
    const sley_status status = device->backend->blas->open(device->facts.state, &version);
    if (status != SLEY_ERROR_UNSUPPORTED)
        call->status = status;
    return status == SLEY_OK;
}

static void multiply(sly_call *call, sly_computation *job)
{
    sly_operand *const c = &job->operands[SLY_C], *const a = &job->operands[SLY_A], *const b = &job->operands[SLY_B];
    *c = sly_operand_of(call, SLY_C);
    *a = sly_input_of(call, SLY_A);
    *b = sly_input_of(call, SLY_B);
    give_one_rank(&c->view, &a->view, &b->view);
    if (job->numbers[0] == 0 && job->numbers[1] == 0) {
        a->view.extent.size[a->view.extent.rank - 1] = b->view.extent.size[b->view.extent.rank - 2] = 0;
        a->memory = b->memory = NULL;
    }
    if (c->view.type.scalar < SLEY_COMPLEX64)
        job->mode &= SLY_ALLOWS_TF32;
    if (sly_columns_of(&a->view) == 0 || !has_blas(call) || !sly_multiply_by_blas(call, job))
        multiply_plainly(call, job);
}

static sley_status run(const char *name, const sley_array *c, const sley_array *a, const sley_array *b,
                       sly_computation *job)
{
    sly_call call = SLY_CALL(name);
    sly_add_argument(&call, c, "c", sly_replaces_c(job) ? SLY_REPLACES : SLY_UPDATES);
    sly_add_argument(&call, a, "a", SLY_READS);
    sly_add_argument(&call, b, "b", SLY_READS);
    if (sly_begin_call(&call))
        check_arguments(&call, job);
    if (sly_place_call(&call) && sly_count_of(&call, SLY_C) > 0)
        multiply(&call, job);
    return sly_end_call(&call);
}

sley_status sley_matmul(sley_array c, sley_array a, sley_array b)
{
    return run(__func__, &c, &a, &b, &(sly_computation){.numbers = {1}});
}

sley_status sley_matmul_add(sley_array c, sley_array a, sley_array b, double alpha, double beta,
                            const sley_matmul_options *options)
{
    const sley_matmul_options chosen = options ? *options : (sley_matmul_options){0};
    /* Adding 0 turns -0 into 0, which a library is sure to know for a factor that hides NaN. */
    sly_computation job = {.numbers = {alpha + 0, chosen.alpha_imaginary + 0, beta + 0, chosen.beta_imaginary + 0}};
    job.mode |= chosen.conjugate_a ? SLY_CONJUGATES_A : 0;
    job.mode |= chosen.conjugate_b ? SLY_CONJUGATES_B : 0;
    job.mode |= chosen.allow_tf32 ? SLY_ALLOWS_TF32 : 0;
    return run(__func__, &c, &a, &b, &job);
}
