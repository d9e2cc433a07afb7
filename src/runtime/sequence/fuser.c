#include "runtime/sequence/fuser.h"

/* The temporary that has this memory during a candidate; or NULL. */
static const sly_temporary *find_life(const sly_candidates *candidates, const void *memory, int user)
{
    const size_t number = candidates->steps[user]->step->number;
    for (size_t k = 0; k < candidates->temporary_count; k++) {
        const sly_temporary *const life = &candidates->temporaries[k];
        if (life->memory == memory && number >= life->first_step && number <= life->last_step)
            return life;
    }
    return NULL;
}

static bool has_step(const sly_candidates *candidates, size_t number, int first, int end)
{
    for (int n = first; n < end; n++)
        if (candidates->steps[n]->step->number == number)
            return true;
    return false;
}

bool sly_dies_among(const sly_candidates *candidates, const void *memory, int first, int end)
{
    const sly_temporary *const life = find_life(candidates, memory, first);
    return life && has_step(candidates, life->last_step, first, end);
}

bool sly_is_born_in(const sly_candidates *candidates, const void *memory, int user)
{
    const sly_temporary *const life = find_life(candidates, memory, user);
    return life && life->first_step == candidates->steps[user]->step->number;
}
