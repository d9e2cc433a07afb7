#include "runtime/diagnostics/explain.h"

#include "base/util.h"
#include "runtime/launch/kernel.h"

#include <stdio.h>

static uint64_t key_of(const sly_device *device, const sly_launch *launch)
{
    uint64_t key = (uintptr_t)device ^ sly_hash(launch->size, (size_t)launch->kernel->rank * sizeof *launch->size);
    for (int k = 0; k < launch->kernel->parameter_count; k++) {
        const size_t bytes = (size_t)launch->kernel->parameters[k].rank * sizeof(sley_index);
        if (bytes > 0)
            key = 31 * key + sly_hash(launch->arguments[k].size, bytes) +
                  7 * sly_hash(launch->arguments[k].stride, bytes);
    }
    return key;
}

static bool is_new(sly_kernel *state, uint64_t key)
{
    sly_lock_mutex(&state->lock);
    bool is_first = state->explained_count < SLY_LENGTH(state->explained);
    for (int k = 0; is_first && k < state->explained_count; k++)
        is_first = state->explained[k] != key;
    if (is_first)
        state->explained[state->explained_count++] = key;
    sly_unlock_mutex(&state->lock);
    return is_first;
}

void sly_explain_launch(const sly_device *device, const sly_launch *launch)
{
    sly_text lines = {0}, all = {0};
    if (!device->backend->explain || !is_new(launch->state, key_of(device, launch)))
        return;
    sly_text_format(&all, "sley: %s on %s, over ", launch->kernel->name, device->name);
    for (int axis = 0; axis < launch->kernel->rank; axis++)
        sly_text_format(&all, axis > 0 ? " x %jd" : "%jd", launch->size[axis]);
    sly_text_add(&all, launch->kernel->tile[0] > 0 ? " tiles\n" : " indices\n");
    if (device->backend->explain(device->facts.state, &lines, launch) == SLEY_OK && lines.data) {
        sly_text_add_indented(&all, lines.data, 2);
        if (!all.failed)
            (void)fputs(all.data, stderr);
    }
    sly_text_free(&lines);
    sly_text_free(&all);
}
