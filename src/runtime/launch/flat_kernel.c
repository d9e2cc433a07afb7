#include "runtime/launch/flat_kernel.h"

#include "base/error.h"
#include "base/os/lock.h"
#include "layout/record.h"
#include "layout/shape.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static sly_mutex lock;

/* As with kernels' states, the list keeps each one reachable after the library that held its kernel is closed. */
static sly_flat_kernel *all_kernels;

static void add_parameter(sly_flat_kernel *flat, const sley_parameter_ *parameter, int argument, size_t offset)
{
    const int k = flat->kernel.parameter_count++;
    flat->parameters[k] = *parameter;
    flat->sources[k].argument = argument;
    flat->sources[k].offset = offset;
    flat->pointers |= (uint64_t)parameter->is_pointer << k;
}

/* The host compiler has held the number of members to the limit. False if memory has run out. */
static bool add_members(sly_flat_kernel *flat, const sley_bundle_ *bundle, const char *path, int argument,
                        size_t offset)
{
    bool has_memory = true;
    for (int k = 0; has_memory && k < bundle->count; k++) {
        sley_parameter_ member = bundle->members[k];
        char *name;
        if (asprintf(&name, "%s.%s", path, member.name) < 0)
            return false;
        if (member.bundle) {
            has_memory = add_members(flat, member.bundle(), name, argument, offset + bundle->offsets[k]);
            free(name);
        } else {
            member.name = flat->paths[flat->kernel.parameter_count] = name;
            flat->members |= (uint64_t)1 << flat->kernel.parameter_count;
            add_parameter(flat, &member, argument, offset + bundle->offsets[k]);
        }
    }
    return has_memory;
}

static void free_flat_kernel(sly_flat_kernel *flat)
{
    for (int k = 0; k < flat->kernel.parameter_count; k++)
        free(flat->paths[k]);
    free(flat);
}

static sley_status make_flat_kernel(const sley_kernel_ *declared)
{
    sly_flat_kernel *const flat = calloc(1, sizeof *flat);
    if (!flat)
        return sly_out_of_memory();
    flat->kernel = *declared;
    flat->kernel.parameters = flat->parameters;
    flat->kernel.parameter_count = 0;
    flat->kernel.flattened = NULL;
    for (int k = 0; k < declared->parameter_count; k++) {
        const sley_parameter_ *const parameter = &declared->parameters[k];
        if (!parameter->bundle) {
            add_parameter(flat, parameter, k, 0);
        } else if (!add_members(flat, parameter->bundle(), parameter->name, k, 0)) {
            free_flat_kernel(flat);
            return sly_out_of_memory();
        }
    }
    flat->next = all_kernels;
    all_kernels = flat;
    __atomic_store_n(declared->flattened, flat, __ATOMIC_RELEASE);
    return SLEY_OK;
}

sley_status sly_flatten_kernel(const sley_kernel_ *declared, const sly_flat_kernel **flat)
{
    *flat = __atomic_load_n(declared->flattened, __ATOMIC_ACQUIRE);
    if (*flat)
        return SLEY_OK;
    sly_lock_mutex(&lock);
    const sley_status status = *declared->flattened ? SLEY_OK : make_flat_kernel(declared);
    *flat = *declared->flattened;
    sly_unlock_mutex(&lock);
    return status;
}

static const sley_array *as_rank_1(sley_array *flat, const sley_array *view)
{
    sly_footprint footprint;
    if ((view->extent.rank == 1 && view->stride[0] == 1) || !sly_find_footprint(view, &footprint))
        return view;
    const sley_index count = sly_element_count(&view->extent);
    if (count > 0 && !sly_is_row_major(view))
        return view;
    *flat = *view;
    flat->extent = (sley_extent){1, {count}};
    memcpy(flat->stride, (sley_index[SLEY_MAX_RANK]){1}, sizeof flat->stride);
    return flat;
}

/* Its strides leave the launch the loops and the variant that the other arrays allow. */
static const sley_array *empty_view(sley_array *view, const sley_parameter_ *parameter)
{
    const int rank = parameter->rank > 0 ? parameter->rank : 1;
    *view = (sley_array){.extent.rank = rank, .type = parameter->type};
    view->stride[rank - 1] = 1;
    return view;
}

void sly_flatten_arguments(const void **flattened, sley_array *views, const sly_flat_kernel *flat,
                           const void *const *arguments, uint64_t unused)
{
    for (int k = 0; k < flat->kernel.parameter_count; k++) {
        const sley_parameter_ *const parameter = &flat->parameters[k];
        const void *argument = (const char *)arguments[flat->sources[k].argument] + flat->sources[k].offset;
        if (parameter->use != SLEY_USE_VALUE_ && (unused >> k & 1))
            argument = empty_view(&views[k], parameter);
        else if (parameter->is_pointer)
            argument = as_rank_1(&views[k], argument);
        flattened[k] = argument;
    }
}
