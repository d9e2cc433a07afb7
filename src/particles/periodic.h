/* Periodic images, in device code that has defined the type `real`. libsley-mpi shares it. */
#ifndef SLY_PARTICLES_PERIODIC_H
#define SLY_PARTICLES_PERIODIC_H
#include <math.h>
#include <sley/sley.h>
SLEY_SOURCE(periodic)

/* One of <math.h>'s functions, for reals. */
#define REAL(function) _Generic((real)0, float : function##f, double : function)

/* From 0 to the length, which rounding may reach. */
sley_inline real modulo(real x, real length)
{
    const real rest = REAL(fabs)(x) < length ? x : REAL(fmod)(x, length);
    return rest < 0 ? rest + length : rest;
}

/* The image from `low` to before `high`. A coordinate that is there already keeps its bits. */
sley_inline real image_inside(real x, real low, real high, real period)
{
    if (x >= low && x < high)
        return x;
    const real image = low + modulo(x - low, period);
    return image < high ? image : low;
}

#endif
