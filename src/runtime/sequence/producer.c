/* When a chain may run inside the algorithm that follows it. */
#include "runtime/sequence/chain.h"

bool sly_is_flat_array(const sly_chain *chain, const sly_chain_array *array)
{
    sley_index stride = 1;
    for (int axis = chain->extent.rank - 1; axis >= 0; stride *= chain->extent.size[axis--])
        if (chain->extent.size[axis] > 1 && array->stride[axis] != stride)
            return false;
    return true;
}

/* Whether it has each element of a stretch once, with its axes in any order. */
static bool is_dense(const sley_array *view)
{
    const sley_index count = sly_element_count(&view->extent);
    for (sley_index stride = 1; stride < count;) {
        int axis = 0;
        while (axis < view->extent.rank && (view->stride[axis] != stride || view->extent.size[axis] == 1))
            axis++;
        if (axis == view->extent.rank)
            return false;
        stride *= view->extent.size[axis];
    }
    return !sly_is_blocked(view);
}

/* The flat array that has just the operand's elements. */
static int find_array(const sly_chain *chain, const sly_operand *operand)
{
    const sley_array *const view = &operand->view;
    if (!is_dense(view) || view->type.lanes != 1 ||
        sly_element_count(&view->extent) != sly_element_count(&chain->extent))
        return SLY_NO_ARRAY;
    for (int k = 0; k < chain->array_count; k++) {
        const sly_chain_array *const array = &chain->arrays[k];
        if (array->memory == operand->memory && array->offset == sly_first_byte(view) &&
            array->type.scalar == view->type.scalar && sly_is_flat_array(chain, array))
            return k;
    }
    return SLY_NO_ARRAY;
}

/* A lone result is written once every element has been produced. */
static bool meets_result(const sly_chain *chain, const sly_analysed_step *consumer, int replaced, sly_phrase *obstacle)
{
    const bool comes_last = sly_element_count(&sly_computation_of(consumer->step)->operands[0].view.extent) == 1;
    for (int n = 0; n < chain->count; n++) {
        const sly_analysed_step *const step = chain->steps[n];
        for (const sly_byte_access *access = step->accesses; access < step->accesses + step->access_count; access++) {
            const bool is_replaced = replaced != SLY_NO_ARRAY && chain->arrays_of[n][access->parameter] == replaced;
            if (is_replaced || (comes_last && !access->writes) || !sly_may_share(access, consumer->accesses))
                continue;
            *obstacle = sly_phrase_of("%s may meet %s", sly_describe_access(consumer, consumer->accesses).text,
                                      sly_describe_access(step, access).text);
            return true;
        }
    }
    return false;
}

static bool has_reductions(const sly_candidates *candidates, sly_phrase *obstacle)
{
    for (int k = 0; k < candidates->count; k++) {
        const sly_recorded_step *const step = candidates->steps[k]->step;
        if (step->kind == SLY_LAUNCH_STEP && sly_launch_of(step)->kernel->totals_size > 0) {
            *obstacle = sly_phrase_of("%s has reductions of its own", sly_name_of_step(step));
            return true;
        }
    }
    return false;
}

bool sly_find_producer(sly_chain *chain, const sly_candidates *candidates, bool on_gpu, sly_phrase *obstacle)
{
    const sly_analysed_step *const consumer = candidates->steps[candidates->count];
    const sly_computation *const job = sly_computation_of(consumer->step);
    if (!job->consumer->accepts(job, on_gpu)) {
        *obstacle = sly_phrase_of("%s takes no work in with this operator, or along these axes", job->call);
        return false;
    }
    if (has_reductions(candidates, obstacle))
        return false;
    sly_find_chain(chain, candidates, candidates->count, obstacle);
    if (chain->count < candidates->count)
        return false;
    if ((chain->source = find_array(chain, &job->operands[1])) == SLY_NO_ARRAY) {
        *obstacle = sly_phrase_of("the source of %s is not a dense array with an element for each index", job->call);
        return false;
    }
    const bool is_in_step = job->consumer->is_elementwise && sly_is_row_major(&job->operands[0].view) &&
                            sly_is_row_major(&job->operands[1].view);
    const int replaced = is_in_step ? find_array(chain, &job->operands[0]) : SLY_NO_ARRAY;
    if (meets_result(chain, consumer, replaced, obstacle))
        return false;
    chain->is_overwritten = replaced != SLY_NO_ARRAY;
    for (int k = 0; k < chain->array_count; k++) {
        sly_chain_array *const array = &chain->arrays[k];
        array->is_dead |= k == replaced || (k == chain->source && sly_dies_among(candidates, array->memory,
                                                                                 array->last_step, chain->count + 1));
    }
    return true;
}
