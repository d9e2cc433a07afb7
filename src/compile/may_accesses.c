#include "compile/may_accesses.h"

#include "compile/analysis/accesses.h"
#include "compile/analysis/may_accesses.h"
#include "compile/analysis/pointers.h"
#include "compile/driver.h"
#include "compile/transform/direct_uses.h"
#include "compile/transform/lower.h"
#include "compile/transform/windows.h"

#include <stdlib.h>
#include <string.h>

static bool is_index(const sly_affine *value, int axis)
{
    return sly_are_equal(value,
                         &(sly_affine){.count = 1, .terms = {{1, .unknown = SLY_OF_INDEX, .axis = (uint8_t)axis}}});
}

static void find_stored_planes(sly_may_accesses *found, const sly_module *module)
{
    const sly_accesses accesses = sly_analyse_accesses(module);
    for (int k = 0; k < accesses.sure.count; k++) {
        const sly_sure_access *const access = accesses.sure.items[k];
        if (!access->replaces || access->loops || access->parameter < 0 || !(found->windowed >> access->parameter & 1))
            continue;
        const int rank = module->kernel->parameters[access->parameter].rank;
        const sly_affine *const plane = rank == 3 ? access->indices[0] : &(sly_affine){0};
        if (plane && plane->count == 0 && plane->constant >= 0 && plane->constant < 32 &&
            is_index(access->indices[rank - 2], 0) && is_index(access->indices[rank - 1], 1))
            found->stored_planes[access->parameter] |= 1U << plane->constant;
    }
}

static void find(sly_module *module, void *result)
{
    sly_may_accesses **const found = result;
    sly_may_accesses uses = {0};
    for (int k = 0; k < module->kernel->parameter_count; k++)
        uses.direct |= (uint64_t)sly_is_used_directly(module, k) << k;
    if (module->kernel->rank == 2 && module->kernel->tile[0] == 0)
        uses.windowed = sly_find_windowed_views(module, uses.tied);
    sly_analyse_pointers(module);
    sly_lower(module, false);
    if (uses.windowed)
        find_stored_planes(&uses, module);
    *found = sly_analyse_may_accesses(module);
    (*found)->direct = uses.direct;
    (*found)->windowed = uses.windowed;
    memcpy((*found)->tied, uses.tied, sizeof uses.tied);
    memcpy((*found)->stored_planes, uses.stored_planes, sizeof uses.stored_planes);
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
