#include "runtime/launch/kept_launch.h"

#include "base/util.h"

static size_t padded(size_t size)
{
    return (size_t)sly_round_up((sley_index)size, _Alignof(sley_array));
}

size_t sly_launch_storage(const sly_launch *launch)
{
    size_t size = 2 * (size_t)launch->kernel->rank * sizeof(sley_index);
    for (int k = 0; k < launch->kernel->parameter_count; k++)
        size += launch->arguments[k].value ? padded(launch->kernel->parameters[k].type.size) : sizeof(sley_array);
    return size;
}

static const void *keep(char **storage, const void *bytes, size_t size)
{
    const void *const kept = memcpy(*storage, bytes, size);
    *storage += padded(size);
    return kept;
}

void sly_keep_launch(sly_launch *copy, void *storage, const sly_launch *launch)
{
    const sley_kernel_ *const kernel = launch->kernel;
    char *next = storage;
    *copy = (sly_launch){kernel, launch->state, .count = launch->count, .recorded_count = launch->recorded_count,
                         .overlap = launch->overlap};
    copy->origin = keep(&next, launch->origin, (size_t)kernel->rank * sizeof *launch->origin);
    copy->size = keep(&next, launch->size, (size_t)kernel->rank * sizeof *launch->size);
    for (int k = 0; k < kernel->parameter_count; k++) {
        sly_argument *const argument = &copy->arguments[k];
        if (launch->arguments[k].value) {
            argument->value = keep(&next, launch->arguments[k].value, kernel->parameters[k].type.size);
            continue;
        }
        *argument = launch->arguments[k];
        argument->array = keep(&next, argument->array, sizeof *argument->array);
        argument->size = argument->array->extent.size;
        argument->stride = argument->array->stride;
    }
}
