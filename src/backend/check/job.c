#include "backend/check/job.h"

#include "base/util.h"
#include "runtime/diagnostics/finding.h"
#include "runtime/launch/kept_launch.h"

sly_job *sly_make_job(const sly_launch *launch)
{
    const sley_kernel_ *const kernel = launch->kernel;
    const size_t start = sizeof(sly_job) + (size_t)kernel->parameter_count * sizeof(sly_job_view);
    sly_job *const job = calloc(1, start + sly_launch_storage(launch));
    if (!job)
        return NULL;

    sly_keep_launch(&job->launch, (char *)job + start, launch);
    job->threads = kernel->tile[0] > 0 ? kernel->tile[0] * kernel->tile[1] * kernel->tile[2] : 1;
    sley_argument_slot_ *slot = job->frame;
    for (int k = 0; k < kernel->parameter_count; k++) {
        const sly_argument *const argument = &job->launch.arguments[k];
        sly_footprint footprint;
        if (!argument->value)
            job->views[k].name = sly_describe_argument(launch, k);
        if (!argument->value && sly_find_footprint(argument->array, &footprint))
            job->views[k].bytes = footprint.bytes;
        job->views[k].slot = (int)(slot - job->frame);
        slot = sly_pack_argument(slot, &kernel->parameters[k], argument);
    }
    return job;
}

void sly_index_numbered(const sly_job *job, sley_index number, sley_index index[SLEY_MAX_RANK])
{
    for (int axis = job->launch.kernel->rank - 1; axis > 0; axis--) {
        index[axis] = job->launch.origin[axis] + number % job->launch.size[axis];
        number /= job->launch.size[axis];
    }
    index[0] = job->launch.origin[0] + number;
}

sly_phrase sly_describe_tile(const sly_job *job, sley_index number)
{
    sley_index index[SLEY_MAX_RANK];
    sly_index_numbered(job, number / job->threads, index);
    return sly_describe_index(index, job->launch.kernel->rank);
}

sly_phrase sly_describe_numbered(const sly_job *job, sley_index number)
{
    const int *const tile = job->launch.kernel->tile, rank = job->launch.kernel->rank;
    if (tile[0] == 0)
        return sly_describe_tile(job, number);
    const sley_index thread = number % job->threads,
                     local[] = {thread / tile[2] / tile[1], thread / tile[2] % tile[1], thread % tile[2]};
    return sly_phrase_of("%s of tile %s", sly_describe_index(local + 3 - rank, rank).text,
                         sly_describe_tile(job, number).text);
}

sley_index sly_byte_of_element(const sley_array *view, sley_index number)
{
    const sly_blocking blocking = sly_blocking_of(view);
    sley_index position = view->offset;
    for (int axis = view->extent.rank - 1; axis > 0; axis--) {
        position += number % view->extent.size[axis] * view->stride[axis];
        number /= view->extent.size[axis];
    }
    return sly_leaf_byte(&blocking, position + number * view->stride[0], 0, view->type.size);
}

/* From the view's lowest element, each axis takes as many of its strides as fit, the longest first. */
static void find_index(const sley_array *view, sley_index position, sley_index index[SLEY_MAX_RANK])
{
    bool is_done[SLEY_MAX_RANK] = {0};
    position -= view->offset;
    for (int axis = 0; axis < view->extent.rank; axis++)
        position -= sly_min(view->stride[axis], 0) * (view->extent.size[axis] - 1);
    for (int iteration = 0; iteration < view->extent.rank; iteration++) {
        int longest = -1;
        for (int axis = 0; axis < view->extent.rank; axis++)
            if (!is_done[axis] && (longest < 0 || llabs(view->stride[axis]) > llabs(view->stride[longest])))
                longest = axis;
        SLY_ASSUME(longest >= 0);
        const sley_index stride = view->stride[longest], last = view->extent.size[longest] - 1;
        const sley_index steps = stride ? sly_min(position / llabs(stride), last) : 0;
        position -= steps * llabs(stride);
        index[longest] = stride < 0 ? last - steps : steps;
        is_done[longest] = true;
    }
}

bool sly_view_holds_byte(const sley_array *view, sley_index byte)
{
    const sley_index wanted = (byte - view->block_offset) / view->type.size;
    sley_index index[SLEY_MAX_RANK], position = view->offset;
    find_index(view, wanted, index);
    for (int axis = 0; axis < view->extent.rank; axis++)
        position += index[axis] * view->stride[axis];
    return position == wanted;
}

sly_phrase sly_describe_element(const sly_job *job, int parameter, sley_index byte, sley_index size)
{
    const sly_job_view *const view = &job->views[parameter];
    const sley_array *const array = job->launch.arguments[parameter].array;
    const sly_blocking blocking = sly_blocking_of(array);
    const sley_index from_start = byte - blocking.offset, lanes = size << blocking.width_log;
    sley_index index[SLEY_MAX_RANK] = {0};
    find_index(array,
               (from_start / blocking.stride << blocking.width_log) + from_start % blocking.stride % lanes / size,
               index);
    if (array->extent.rank == 0)
        return view->name;
    return sly_phrase_of("%s %s of %s",
                         job->launch.kernel->parameters[parameter].record ? "a field of record" : "element",
                         sly_describe_index(index, array->extent.rank).text, view->name.text);
}
