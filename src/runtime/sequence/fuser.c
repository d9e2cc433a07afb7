#include "runtime/sequence/fuser.h"

bool sly_dies_among(const sly_candidates *candidates, const void *memory, int first, int end)
{
    const size_t number = candidates->steps[first]->step->number;
    for (size_t k = 0; k < candidates->temporary_count; k++) {
        const sly_temporary *const life = &candidates->temporaries[k];
        if (life->memory != memory || number < life->first_step || number > life->last_step)
            continue;
        for (int n = first; n < end; n++)
            if (candidates->steps[n]->step->number == life->last_step)
                return true;
    }
    return false;
}
