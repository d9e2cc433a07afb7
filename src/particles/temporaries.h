/* The arrays that a call destroys as it ends, however it ends. It is all inline, so libsley-mpi shares it. */
#ifndef SLY_PARTICLES_TEMPORARIES_H
#define SLY_PARTICLES_TEMPORARIES_H

#include "base/util.h"

#include <sley/array.h>

typedef struct sly_temporaries {
    int count;
    sley_array arrays[16];
} sly_temporaries;

/* On error it is a failed array, which fails whatever uses it. */
static inline sley_array sly_create_temporary(sly_temporaries *owner, sley_type type, sley_extent extent)
{
    SLY_ASSUME(owner->count < SLY_LENGTH(owner->arrays));
    return owner->arrays[owner->count++] = sley_create_as(type, extent);
}

static inline sley_status sly_destroy_temporaries(sly_temporaries *owner, sley_status status)
{
    while (owner->count > 0)
        (void)sley_destroy(&owner->arrays[--owner->count]);
    return status;
}

#endif
