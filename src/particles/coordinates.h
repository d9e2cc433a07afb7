/* Checks of what every call on particles takes. */
#ifndef SLY_PARTICLES_COORDINATES_H
#define SLY_PARTICLES_COORDINATES_H

#include <sley/particles.h>

sley_status sly_check_coordinates(const sley_coordinates *particles);

/* A length, whose square must be a normal number of the coordinates' type. */
sley_status sly_check_length(double length, const char *name, sley_type type);

sley_status sly_check_side(const sley_box *box, int axis, sley_type type);

static inline bool sly_is_single(sley_type type)
{
    return type.scalar == SLEY_FLOAT32;
}

#endif
