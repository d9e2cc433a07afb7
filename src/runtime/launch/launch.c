/* Checks a launch, puts its arrays in place, and hands it to the back end. */
#include "base/util.h"
#include "runtime/device/current.h"
#include "runtime/diagnostics/explain.h"
#include "runtime/launch/bounds.h"
#include "runtime/launch/flat_kernel.h"
#include "runtime/launch/kernel.h"
#include "runtime/memory/plain_wrap.h"
#include "runtime/queue/pending_findings.h"

static const sley_extent no_origin;

/* A call of a kernel that has no bundles left. Each mask has a bit for each parameter. */
typedef struct call {
    const sley_kernel_ *kernel;
    const sley_extent *origin, *extent;
    const void *const *arguments;
    uint64_t unused;    /* its array is neither checked nor moved */
    uint64_t only_read; /* whatever its kind allows */
} call;

static sley_status check_indices(const sley_kernel_ *kernel, const sley_extent *origin, const sley_extent *extent,
                                 sley_index *count)
{
    const sley_index limit = (sley_index)1 << 62;
    if (extent->rank != kernel->rank)
        return sly_fail(SLEY_ERROR_RANK, "the extent has rank %d, but the kernel has %d %s", extent->rank, kernel->rank,
                        kernel->rank == 1 ? "index" : "indices");
    if (origin && origin->rank != kernel->rank)
        return sly_fail(SLEY_ERROR_RANK, "the origin has rank %d, but the extent has rank %d", origin->rank,
                        extent->rank);
    for (int axis = 0; origin && axis < kernel->rank; axis++)
        if (origin->size[axis] <= -limit || origin->size[axis] >= limit)
            return sly_fail(SLEY_ERROR_SIZE, "origin %jd of axis %d is 2^62 or more away from 0", origin->size[axis],
                            axis);
    return sly_check_extent(extent, 1, count);
}

/* A loop is compiled for one width. The record's own name doesn't matter. */
static sley_status check_records(const sley_parameter_ *parameter, const sly_use *use)
{
    const sly_record *const given = sly_find_record(use->view->type), *wanted;
    const sley_status status = sly_intern_record(parameter->record(), &wanted);
    if (status != SLEY_OK || (given && given->fields == wanted->fields && given->width == wanted->width))
        return status;
    return sly_fail(SLEY_ERROR_TYPE, "%s holds %s, but the parameter is of record %s of width %d%s",
                    sly_describe_array(use->view, use->role).text, sly_describe_type(use->view->type).text,
                    wanted->name, wanted->width, sly_explain_difference(given, wanted).text);
}

static sley_status check_reach(const sly_use *use, sley_index first, sley_index count)
{
    if (count == 0 || (first >= 0 && first + count <= use->view->extent.size[0]))
        return SLEY_OK;
    return sly_fail(SLEY_ERROR_RANGE, "the launch has indices %jd to %jd, but %s has %jd records", first,
                    first + count - 1, sly_describe_array(use->view, use->role).text, use->view->extent.size[0]);
}

/* Whatever could be made a contiguous view of rank 1 has been. */
static sley_status check_pointer(const sley_parameter_ *parameter, const sly_use *use)
{
    const sley_array *const view = use->view;
    if (!sly_same_type(view->type, parameter->type)) {
        const sley_status status = sly_check_element_type(use, parameter->type, "the parameter points to");
        if (status != SLEY_OK)
            return status;
    }
    if (view->extent.rank == 1 && view->stride[0] == 1 && !sly_is_blocked(view))
        return SLEY_OK;
    return sly_fail(SLEY_ERROR_LAYOUT,
                    "%s is not contiguous in row-major order, as a pointer's array must be: pass a copy, or take it "
                    "as a view",
                    sly_describe_array(view, use->role).text);
}

static sley_status check_view(const sley_parameter_ *parameter, const sly_use *use)
{
    if (parameter->is_pointer)
        return check_pointer(parameter, use);
    if (parameter->use == SLEY_USE_REDUCTION_ && sly_element_count(&use->view->extent) != 1)
        return sly_fail(SLEY_ERROR_SIZE, "%s has extent %s, but a reduction's result is one element",
                        sly_describe_array(use->view, use->role).text, sly_describe_extent(&use->view->extent).text);
    if (parameter->use != SLEY_USE_REDUCTION_ && use->view->extent.rank != parameter->rank)
        return sly_fail(SLEY_ERROR_RANK, "%s has rank %d, but the parameter has rank %d",
                        sly_describe_array(use->view, use->role).text, use->view->extent.rank, parameter->rank);
    if (parameter->record)
        return check_records(parameter, use);
    if (use->view->type.record && sly_is_blocked(use->view))
        return sly_fail(SLEY_ERROR_TYPE, "%s holds %s, so the parameter must be each() or records()",
                        sly_describe_array(use->view, use->role).text, sly_describe_type(use->view->type).text);
    if (sly_same_type(use->view->type, parameter->type))
        return SLEY_OK;
    return sly_check_element_type(use, parameter->type, "the parameter is of");
}

/* An `out` view keeps the elements that the kernel doesn't write, so it starts as an update. */
static sly_mode mode_of(int use)
{
    if (use == SLEY_USE_IN_)
        return SLY_READS;
    return use == SLEY_USE_REDUCTION_ ? SLY_REPLACES : SLY_UPDATES;
}

/* Whether a use on this device may have to bring the old elements there, or to check them. */
static bool old_elements_have_a_cost(const sly_buffer *buffer, const sly_device *device)
{
    return buffer->home.device != device || !atomic_load_explicit(&buffer->home_whole, memory_order_relaxed) ||
           device->backend->checks_program;
}

/* Spares `out` views their upload where that is certain to lose nothing. */
static void find_replaced_views(sly_use *use, uint64_t arrays, const sly_device *device, const sly_given_launch *given)
{
    for (; arrays; arrays &= arrays - 1, use++) {
        const int k = __builtin_ctzll(arrays);
        if (given->kernel->parameters[k].use != SLEY_USE_OUT_ || use->mode == SLY_READS ||
            !old_elements_have_a_cost(use->buffer, device))
            continue;
        if (sly_replaces_view(given, k))
            use->mode = SLY_REPLACES;
        else
            use->is_discarded = sly_was_discarded(use);
    }
}

/* `*arrays` gets a bit for each parameter that has a use. */
static int list_uses(sly_use *uses, uint64_t *arrays, const call *given)
{
    const sley_kernel_ *const kernel = given->kernel;
    int count = 0;
    *arrays = 0;
    for (int k = 0; k < kernel->parameter_count; k++) {
        const int use = kernel->parameters[k].use;
        const uint64_t bit = (uint64_t)1 << k;
        if (use == SLEY_USE_VALUE_ || (given->unused & bit))
            continue;
        *arrays |= bit;
        uses[count].view = given->arguments[k];
        uses[count].call = kernel->name;
        uses[count].role = kernel->parameters[k].name;
        uses[count++].mode = given->only_read & bit ? SLY_READS : mode_of(use);
    }
    return count;
}

static bool any_overlap(const sly_use *uses, int count)
{
    for (int a = 0; a < count; a++)
        for (int b = 0; b < a; b++)
            if (sly_may_overlap(&uses[a], &uses[b]) && (sly_writes(&uses[a]) || sly_writes(&uses[b])))
                return true;
    return false;
}

static sley_status check_views(const sley_kernel_ *kernel, const sly_use *use, uint64_t arrays,
                               const sley_extent *origin, const sley_extent *extent)
{
    sley_status status = SLEY_OK;
    for (; status == SLEY_OK && arrays; arrays &= arrays - 1, use++) {
        const sley_parameter_ *const parameter = &kernel->parameters[__builtin_ctzll(arrays)];
        status = check_view(parameter, use);
        if (status == SLEY_OK && parameter->is_each)
            status = check_reach(use, origin->size[0], extent->size[0]);
    }
    return status;
}

/* The host's description of a struct has only its size and alignment, and the compiler adds the rest. */
static sley_status check_structs(const sley_kernel_ *kernel, const sly_kernel *state, const sly_use *use,
                                 uint64_t arrays)
{
    for (; arrays; arrays &= arrays - 1, use++) {
        const int k = __builtin_ctzll(arrays);
        sley_type type = kernel->parameters[k].type;
        type.fingerprint = state->fingerprints[k];
        if (type.fingerprint != 0 && !sly_same_type(use->view->type, type))
            return sly_fail(SLEY_ERROR_TYPE, "%s holds %s, but the parameter is of %s",
                            sly_describe_array(use->view, use->role).text, sly_describe_type(use->view->type).text,
                            sly_describe_type_beside(type, use->view->type).text);
    }
    return SLEY_OK;
}

static void bind_blocks(sly_argument *argument, const sly_use *use)
{
    const sly_blocking blocking = sly_blocking_of(use->view);
    argument->offset = use->replica ? blocking.offset : 0;
    argument->span = use->footprint.bytes.end;
    argument->position = use->view->offset;
    argument->block_stride = blocking.stride;
    argument->width_log = blocking.width_log;
}

static sley_index byte_of_result(const sley_array *view)
{
    const sly_blocking blocking = sly_blocking_of(view);
    return sly_leaf_byte(&blocking, view->offset, 0, view->type.size);
}

static void bind_arguments(sly_launch *launch, const void *const *arguments, uint64_t arrays, const sly_use *use)
{
    for (int k = 0; k < launch->kernel->parameter_count; k++) {
        if (launch->kernel->parameters[k].use == SLEY_USE_VALUE_) {
            launch->arguments[k].value = arguments[k];
            continue;
        }
        if (!(arrays >> k & 1)) {
            const sley_array *const empty = arguments[k];
            launch->arguments[k] = (sly_argument){.size = empty->extent.size, .stride = empty->stride, .array = empty};
            continue;
        }
        launch->arguments[k] = (sly_argument){.memory = use->replica ? use->replica->memory : NULL,
                                              .offset = use->replica ? sly_first_byte(use->view) : 0,
                                              .span = use->footprint.bytes.end - use->footprint.bytes.begin,
                                              .allocated = use->buffer->bytes,
                                              .size = use->view->extent.size,
                                              .stride = use->view->stride,
                                              .array = use->view,
                                              .is_replaced = use->mode == SLY_REPLACES};
        if (launch->kernel->parameters[k].use == SLEY_USE_REDUCTION_)
            launch->arguments[k].offset = byte_of_result(use->view);
        else if (launch->kernel->parameters[k].record || sly_is_blocked(use->view))
            bind_blocks(&launch->arguments[k], use);
        use++;
    }
}

/* What a launch with no indices does. */
static sley_status write_identities(sly_queue *queue, const sley_kernel_ *kernel, sly_use *use, uint64_t arrays)
{
    sly_totals totals;
    sley_status status = SLEY_OK;
    kernel->fold(totals.bytes, NULL);
    for (; status == SLEY_OK && arrays; arrays &= arrays - 1, use++) {
        const sley_parameter_ *const parameter = &kernel->parameters[__builtin_ctzll(arrays)];
        if (parameter->use == SLEY_USE_REDUCTION_ && (status = sly_place(use, 1, queue)) == SLEY_OK)
            status = sly_queue_fill(queue, use->replica->memory, use->view,
                                    (sly_pattern){totals.bytes + parameter->offset, parameter->type.size});
    }
    return status;
}

static void count_in_tiles(sly_launch *launch, sley_index tiles[3])
{
    const int rank = launch->kernel->rank;
    launch->count = 1;
    for (int axis = 0; axis < rank; axis++) {
        tiles[axis] = sly_divide_up(launch->size[axis], launch->kernel->tile[3 - rank + axis]);
        launch->count *= tiles[axis];
    }
    launch->origin = no_origin.size;
    launch->size = tiles;
}

static sley_status launch_on(sly_queue *queue, const call *called)
{
    const sley_kernel_ *const kernel = called->kernel;
    const sley_extent *const origin = called->origin, *const extent = called->extent;
    const void *const *const arguments = called->arguments;
    sly_launch launch; /* large, so only what is used gets set */
    /* The caller's stack may be small, and few kernels have the most parameters. */
    sly_use *const uses = __builtin_alloca((size_t)kernel->parameter_count * sizeof *uses);
    sley_index tiles[3];
    uint64_t arrays;
    const int count = list_uses(uses, &arrays, called);

    /* Arrays first: a failed array's cause says more than the wrong rank of its extent. */
    sley_status status = sly_lock(uses, count);
    if (status != SLEY_OK)
        return status;
    status = check_indices(kernel, origin, extent, &launch.count);
    if (status == SLEY_OK)
        status = check_views(kernel, uses, arrays, origin ? origin : &no_origin, extent);
    if (status == SLEY_OK && launch.count == 0 && kernel->totals_size > 0)
        status = write_identities(queue, kernel, uses, arrays);
    if (status != SLEY_OK || launch.count == 0)
        return sly_unlock(uses, count, status);

    status = sly_kernel_state(kernel, &launch.state);
    if (status == SLEY_OK && launch.state->has_fingerprints)
        status = check_structs(kernel, launch.state, uses, arrays);
    if (status != SLEY_OK)
        return sly_unlock(uses, count, status);
    const sly_given_launch given = {kernel, &launch.state->summary, origin ? origin->size : no_origin.size,
                                    extent->size, arguments};
    status = sly_check_bounds(&given);
    if (status == SLEY_OK) {
        find_replaced_views(uses, arrays, queue->device, &given);
        status = sly_place(uses, count, queue);
    }
    if (status == SLEY_OK) {
        launch.kernel = kernel;
        launch.origin = given.origin;
        launch.size = extent->size;
        if (kernel->tile[0] > 0)
            count_in_tiles(&launch, tiles);
        launch.recorded_count = 0;
        launch.overlap = any_overlap(uses, count);
        bind_arguments(&launch, arguments, arrays, uses);
        if (queue->device->explains)
            sly_explain_launch(queue->device, &launch);
        status = queue->commands->launch(queue->target, &launch);
        if (launch.state->asserts || queue->device->backend->checks_program)
            sly_expect_finding(queue);
        if (launch.state->may_print)
            sly_expect_output(queue);
        return sly_unlock_after_launch(uses, count, status);
    }
    return sly_unlock(uses, count, status);
}

static sley_status flatten_and_launch(sly_queue *queue, call called)
{
    const sly_flat_kernel *flat;
    sly_kernel *state;
    sley_status status = sly_flatten_kernel(called.kernel, &flat);
    if (status == SLEY_OK)
        status = sly_kernel_state(&flat->kernel, &state);
    if (status != SLEY_OK)
        return status;

    const void *arguments[SLEY_MAX_PARAMETERS_];
    sley_array *const views = __builtin_alloca((size_t)flat->kernel.parameter_count * sizeof *views);
    sly_flatten_arguments(arguments, views, flat, called.arguments, state->summary.unused);
    called.kernel = &flat->kernel;
    called.arguments = arguments;
    called.unused = state->summary.unused;
    /* C programs often leave out a `const`, and a bundle's kinds are for all the kernels that take it. */
    if (state->summary.is_known)
        called.only_read = (flat->pointers | flat->members) & ~state->summary.written;
    return launch_on(queue, &called);
}

sley_status sley_launch_(const sley_kernel_ *kernel, const sley_extent *origin, const sley_extent *extent,
                         const void *const *arguments)
{
    const call called = {kernel, origin, extent, arguments, 0, 0};
    sly_queue *queue;
    sley_status status = sly_current_queue(&queue);
    if (status == SLEY_OK)
        status = kernel->flattened ? flatten_and_launch(queue, called) : launch_on(queue, &called);
    return sly_report(kernel->name, status);
}
