/* A launch's arguments, as the kernel's CPU loops take them. */
#ifndef SLY_BACKEND_CPU_FRAME_H
#define SLY_BACKEND_CPU_FRAME_H

#include "backend/backend.h"

#include <string.h>

enum { SLY_MAX_FRAME = SLEY_MAX_PARAMETERS_ * SLEY_VIEW_WORDS_(SLEY_MAX_RANK) };

/* Returns the word after the argument's. */
static inline sley_word_ *sly_pack_argument(sley_word_ *word, const sley_parameter_ *parameter,
                                            const sly_argument *argument)
{
    const size_t size = parameter->type.size;
    const int rank = parameter->rank;
    if (argument->value) {
        word[SLEY_VALUE_WORDS_(size) - 1].number = 0; /* jobs are compared as bytes */
        if (SLEY_VALUE_IS_INLINE_(size))
            memcpy(word, argument->value, size);
        else
            word->value = argument->value;
        return word + SLEY_VALUE_WORDS_(size);
    }
    word->address =
        argument->memory ? (char *)argument->memory + argument->offset : (char *)word; /* never used if it is empty */
    for (int axis = 0; axis < rank; axis++) {
        word[1 + axis].number = argument->size[axis];
        word[1 + rank + axis].number = argument->stride[axis];
    }
    word += SLEY_VIEW_WORDS_(rank);
    word[-3].number = argument->position;
    word[-2].number = argument->block_stride;
    word[-1].number = argument->width_log;
    return word;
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
