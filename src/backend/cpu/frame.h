/* A launch's arguments, as the kernel's CPU loops take them. */
#ifndef SLY_BACKEND_CPU_FRAME_H
#define SLY_BACKEND_CPU_FRAME_H

#include "backend/backend.h"

#include <string.h>

enum { SLY_MAX_FRAME = SLEY_MAX_PARAMETERS_ * SLEY_VIEW_SLOTS_(SLEY_MAX_RANK) };

/* Returns the slot after the argument's. */
static inline sley_argument_slot_ *sly_pack_argument(sley_argument_slot_ *slot, const sley_parameter_ *parameter,
                                                     const sly_argument *argument)
{
    const size_t size = parameter->type.size;
    const int rank = parameter->rank;
    if (argument->value) {
        slot[SLEY_VALUE_SLOTS_(size) - 1].number = 0; /* jobs are compared as bytes */
        if (SLEY_VALUE_IS_INLINE_(size))
            memcpy(slot, argument->value, size);
        else
            slot->value = argument->value;
        return slot + SLEY_VALUE_SLOTS_(size);
    }
    slot->address =
        argument->memory ? (char *)argument->memory + argument->offset : (char *)slot; /* never used if it is empty */
    for (int axis = 0; axis < rank; axis++) {
        slot[1 + axis].number = argument->size[axis];
        slot[1 + rank + axis].number = argument->stride[axis];
    }
    slot += SLEY_VIEW_SLOTS_(rank);
    slot[-3].number = argument->position;
    slot[-2].number = argument->block_stride;
    slot[-1].number = argument->width_log;
    return slot;
}

/* Writes each reduction's result, in memory that the CPU can reach. */
static inline void sly_store_totals(const sly_launch *launch, const void *totals)
{
    for (int k = 0; k < launch->kernel->parameter_count; k++) {
        const sley_parameter_ *const parameter = &launch->kernel->parameters[k];
        if (parameter->use == SLEY_USE_REDUCTION_)
            memcpy((char *)launch->arguments[k].memory + launch->arguments[k].offset,
                   (const char *)totals + parameter->offset, parameter->type.size);
    }
}

#endif
