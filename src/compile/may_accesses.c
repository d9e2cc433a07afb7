#include "compile/may_accesses.h"

#include "compile/analysis/may_accesses.h"
#include "compile/analysis/pointers.h"
#include "compile/driver.h"
#include "compile/transform/direct_uses.h"
#include "compile/transform/lower.h"

#include <stdlib.h>

static void find(sly_module *module, void *result)
{
    sly_may_accesses **const found = result;
    uint64_t direct = 0, indexed = 0;
    for (int k = 0; k < module->kernel->parameter_count; k++) {
        direct |= (uint64_t)sly_is_used_directly(module, k) << k;
        indexed |= (uint64_t)sly_is_only_indexed(module, k) << k;
    }
    sly_analyse_pointers(module);
    sly_lower(module, false);
    for (int axis = 0; axis < module->kernel->rank; axis++) {
        const sly_object *const index = sly_lowered_body(module)->parameters.items[axis];
        if (index->is_reassigned || index->is_addressed)
            indexed = 0;
    }
    *found = sly_analyse_may_accesses(module);
    (*found)->direct = direct;
    (*found)->indexed = indexed;
}

sley_status sly_find_may_accesses(sly_may_accesses **found, const sley_kernel_ *kernel)
{
    *found = NULL;
    if (sly_compile(kernel, false, find, (void *)found).status == SLEY_ERROR_MEMORY)
        return SLEY_ERROR_MEMORY;
    if (*found)
        return SLEY_OK;
    if (!(*found = calloc(1, sizeof **found)))
        return sly_out_of_memory();
    (*found)->anywhere = UINT64_MAX;
    return SLEY_OK;
}
