#include "backend/check/job.h"

#include "base/util.h"
#include "runtime/finding.h"

static void keep_view(sly_job *job, const sly_launch *launch, int parameter)
{
    sly_job_view *const view = &job->views[parameter];
    sly_argument *const argument = &job->launch.arguments[parameter];
    sly_footprint footprint;
    (void)sly_find_footprint(argument->array, &footprint);
    *view = (sly_job_view){*argument->array, sly_describe_argument(launch, parameter), footprint.bytes, 0};
    argument->array = &view->array;
    argument->size = view->array.extent.size;
    argument->stride = view->array.stride;
}

sly_job *sly_make_job(const sly_launch *launch)
{
    const sley_kernel_ *const kernel = launch->kernel;
    const size_t start = sizeof(sly_job) + (size_t)kernel->parameter_count * sizeof(sly_job_view);
    size_t size = start;
    for (int k = 0; k < kernel->parameter_count; k++)
        size += launch->arguments[k].value ? kernel->parameters[k].type.size : 0;
    sly_job *const job = calloc(1, size);
    if (!job)
        return NULL;

    memcpy(job->origin, launch->origin, (size_t)kernel->rank * sizeof *job->origin);
    memcpy(job->size, launch->size, (size_t)kernel->rank * sizeof *job->size);
    job->launch =
        (sly_launch){kernel, launch->state, job->origin, job->size, launch->count, .overlap = launch->overlap};
    job->threads = kernel->tile[0] > 0 ? kernel->tile[0] * kernel->tile[1] * kernel->tile[2] : 1;
    char *value = (char *)job + start;
    sley_word_ *word = job->frame;
    for (int k = 0; k < kernel->parameter_count; k++) {
        sly_argument *const argument = &job->launch.arguments[k];
        if (launch->arguments[k].value) {
            argument->value = memcpy(value, launch->arguments[k].value, kernel->parameters[k].type.size);
            value += kernel->parameters[k].type.size;
        } else {
            *argument = launch->arguments[k];
            keep_view(job, launch, k);
        }
        job->views[k].word = (int)(word - job->frame);
        word = sly_pack_argument(word, &kernel->parameters[k], argument);
    }
    return job;
}

void sly_index_numbered(const sly_job *job, sley_index number, sley_index index[SLEY_MAX_RANK])
{
    for (int axis = job->launch.kernel->rank - 1; axis > 0; axis--) {
        index[axis] = job->origin[axis] + number % job->size[axis];
        number /= job->size[axis];
    }
    index[0] = job->origin[0] + number;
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
    for (int turn = 0; turn < view->extent.rank; turn++) {
        int longest = -1;
        for (int axis = 0; axis < view->extent.rank; axis++)
            if (!is_done[axis] && (longest < 0 || labs(view->stride[axis]) > labs(view->stride[longest])))
                longest = axis;
        SLY_ASSUME(longest >= 0);
        const sley_index stride = view->stride[longest], last = view->extent.size[longest] - 1;
        const sley_index steps = stride ? sly_min(position / labs(stride), last) : 0;
        position -= steps * labs(stride);
        index[longest] = stride < 0 ? last - steps : steps;
        is_done[longest] = true;
    }
}

sly_phrase sly_describe_element(const sly_job *job, int parameter, sley_index byte, sley_index size)
{
    const sly_job_view *const view = &job->views[parameter];
    const sly_blocking blocking = sly_blocking_of(&view->array);
    const sley_index from_start = byte - blocking.offset, lanes = size << blocking.width_log;
    sley_index index[SLEY_MAX_RANK] = {0};
    find_index(&view->array,
               (from_start / blocking.stride << blocking.width_log) + from_start % blocking.stride % lanes / size,
               index);
    if (view->array.extent.rank == 0)
        return view->name;
    return sly_phrase_of("%s %s of %s",
                         job->launch.kernel->parameters[parameter].record ? "a field of record" : "element",
                         sly_describe_index(index, view->array.extent.rank).text, view->name.text);
}
