/* The product of a sparse matrix and a dense one, as a launch of the kernel for their type. */
#include "algorithm/call.h"
#include "backend/blas.h"
#include "sparse/products.h"

#include <sley/data.h>

enum { C, START, COLUMN, VALUE, B };

static sly_phrase describe(const sly_call *call, int argument)
{
    return sly_describe_array(call->uses[argument].view, call->uses[argument].role);
}

static sley_status check_shapes(const sly_call *call, const sley_csr *a)
{
    const sley_extent *const c = &call->uses[C].view->extent, *const b = &call->uses[B].view->extent;
    for (int k = START; k <= VALUE; k++)
        if (call->uses[k].view->extent.rank != 1)
            return sly_fail(SLEY_ERROR_RANK, "%s has rank %d, but it must have rank 1", describe(call, k).text,
                            call->uses[k].view->extent.rank);
    if (a->rows != sly_count_of(call, START) - 1)
        return sly_fail(SLEY_ERROR_SIZE, "%s has %jd elements, but it must have one more than the %jd rows",
                        describe(call, START).text, sly_count_of(call, START), a->rows);
    if (b->rank != 1 && b->rank != 2)
        return sly_fail(SLEY_ERROR_RANK, "%s, of shape %s, is neither a vector nor a matrix", describe(call, B).text,
                        sly_describe_extent(b).text);
    if (b->size[0] != a->columns)
        return sly_fail(SLEY_ERROR_SIZE, "argument a has %jd columns, but %s, of shape %s, has %jd rows", a->columns,
                        describe(call, B).text, sly_describe_extent(b).text, b->size[0]);
    const sley_extent result = {b->rank, {a->rows, b->size[1]}};
    if (!sly_same_extent(c, &result))
        return sly_fail(c->rank == b->rank ? SLEY_ERROR_SIZE : SLEY_ERROR_RANK,
                        "%s has shape %s, but the product has shape %s", describe(call, C).text,
                        sly_describe_extent(c).text, sly_describe_extent(&result).text);
    return SLEY_OK;
}

static sley_status check_arguments(const sley_array *c, const sley_csr *a, const sley_array *b, bool *overlaps)
{
    sly_call call = SLY_CALL("sley_csr_matmul");
    sly_add_argument(&call, c, "c", SLY_REPLACES);
    sly_add_argument(&call, &a->start, "a.start", SLY_READS);
    sly_add_argument(&call, &a->column, "a.column", SLY_READS);
    sly_add_argument(&call, &a->value, "a.value", SLY_READS);
    sly_add_argument(&call, b, "b", SLY_READS);
    if (sly_begin_call(&call)) {
        sly_require_floating(&call, VALUE);
        sly_require_same_type(&call, C, VALUE);
        sly_require_same_type(&call, B, VALUE);
        for (int k = START; k <= COLUMN; k++)
            sly_require_type(&call, k, sly_same_type(call.uses[k].view->type, sley_type_of(int32_t)), "int32_t");
        sly_require_count(&call, COLUMN, sly_count_of(&call, VALUE));
        if (call.status == SLEY_OK)
            call.status = check_shapes(&call, a);
        for (int k = START; k <= B; k++)
            *overlaps |= call.uses[k].buffer == call.uses[C].buffer && sly_may_overlap(&call.uses[C], &call.uses[k]);
    }
    return sly_end_checks(&call);
}

static sley_status multiply(sley_array c, const sley_csr *a, sley_array b)
{
    static sly_sparse_product *const products[] = {sly_multiply_sparse_floats, sly_multiply_sparse_doubles,
                                                   sly_multiply_sparse_complex_floats,
                                                   sly_multiply_sparse_complex_doubles};
    bool overlaps = false;
    sley_status status = check_arguments(&c, a, &b, &overlaps);
    if (status != SLEY_OK)
        return status;
    sly_sparse_product *const product = products[sly_blas_kind((sley_scalar)c.type.scalar)];
    if (!overlaps)
        return product(c, a, b);
    sley_array result = sley_create_as(c.type, c.extent);
    status = product(result, a, b);
    if (status == SLEY_OK)
        status = sley_copy(c, result);
    (void)sley_destroy(&result);
    return status;
}

sley_status sley_csr_matmul(sley_array c, sley_csr a, sley_array b)
{
    return SLY_COMPOUND_CALL(multiply(c, &a, b));
}
