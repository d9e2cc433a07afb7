/* An ideal gas in two dimensions, a cell or a face at a time: the MUSCL-Hancock scheme with HLLC fluxes. It has no
 * branches, so that loops over it vectorise, and only + - * / and sqrt, so that exact mode gives the same bits
 * anywhere.
 */
#ifndef EULER_GAS_H
#define EULER_GAS_H
#include <math.h>
SLEY_SOURCE(gas)

#define GAMMA 1.4
#define COURANT_NUMBER 0.8

/* Density, velocity along x and y, and pressure. */
typedef struct state {
    double rho, u, v, p;
} state;

/* What is conserved, or its flux: mass, momentum along x and y, and energy. */
typedef struct amounts {
    double mass, x, y, energy;
} amounts;

sley_inline double lesser(double a, double b)
{
    return a < b ? a : b;
}

sley_inline double greater(double a, double b)
{
    return a > b ? a : b;
}

sley_inline amounts amounts_of(state w)
{
    return (amounts){w.rho, w.rho * w.u, w.rho * w.v, w.p * (1 / (GAMMA - 1)) + 0.5 * w.rho * (w.u * w.u + w.v * w.v)};
}

sley_inline state state_of(amounts q)
{
    const double volume = 1 / q.mass, u = q.x * volume, v = q.y * volume;
    return (state){q.mass, u, v, (GAMMA - 1) * (q.energy - 0.5 * (q.x * u + q.y * v))};
}

/* A step is stable while this speed crosses less than a cell. It is NaN once the density or the pressure is negative.
 */
sley_inline double signal_speed(state w)
{
    return fabs(w.u) + fabs(w.v) + 2 * sqrt(GAMMA * w.p * (1 / w.rho));
}

/* The monotonised central limiter. */
sley_inline double limit(double before, double after)
{
    const double central = 0.5 * (before + after);
    return greater(lesser(central, greater(2 * lesser(before, after), 0)), lesser(2 * greater(before, after), 0));
}

sley_inline state slope(state before, state w, state after)
{
    return (state){limit(w.rho - before.rho, after.rho - w.rho), limit(w.u - before.u, after.u - w.u),
                   limit(w.v - before.v, after.v - w.v), limit(w.p - before.p, after.p - w.p)};
}

sley_inline state shifted(state w, double by, state change)
{
    return (state){w.rho + by * change.rho, w.u + by * change.u, w.v + by * change.v, w.p + by * change.p};
}

/* The state half a step later. `ratio` is the time step over the spacing. */
sley_inline state half_step(state w, state dx, state dy, double ratio)
{
    const double spread = dx.u + dy.v, volume = 1 / w.rho;
    const state change = {w.u * dx.rho + w.v * dy.rho + w.rho * spread, w.u * dx.u + w.v * dy.u + dx.p * volume,
                          w.u * dx.v + w.v * dy.v + dy.p * volume, w.u * dx.p + w.v * dy.p + GAMMA * w.p * spread};
    return shifted(w, -0.5 * ratio, change);
}

/* The flux through a face across x, from the side of the contact wave on which the face lies. */
sley_inline amounts flux_x(state left, state right)
{
    const double sound = sqrt(GAMMA * greater(left.p, right.p) / lesser(left.rho, right.rho));
    const double slowest = lesser(left.u, right.u) - sound, fastest = greater(left.u, right.u) + sound;
    const double swept_left = left.rho * (slowest - left.u), swept_right = right.rho * (fastest - right.u);
    const double contact =
        (right.p - left.p + swept_left * left.u - swept_right * right.u) / (swept_left - swept_right);
    const double pressure = left.p + swept_left * (contact - left.u);

    const state w = {contact > 0 ? left.rho : right.rho, contact > 0 ? left.u : right.u, contact > 0 ? left.v : right.v,
                     contact > 0 ? left.p : right.p};
    const double wave = contact > 0 ? lesser(slowest, 0) : greater(fastest, 0); /* 0 if the flow is supersonic */
    const amounts q = amounts_of(w);
    const double squeeze = 1 / (wave - contact), through = contact * (wave - w.u) * squeeze;
    const double push = (wave * pressure - contact * w.p) * squeeze;
    const double work = contact * (wave * pressure - w.u * w.p) * squeeze;
    return (amounts){through * q.mass, through * q.x + push, through * q.y, through * q.energy + work};
}

sley_inline amounts flux_y(state below, state above)
{
    const amounts f =
        flux_x((state){below.rho, below.v, below.u, below.p}, (state){above.rho, above.v, above.u, above.p});
    return (amounts){f.mass, f.y, f.x, f.energy};
}

sley_inline amounts updated(amounts q, double ratio, amounts west, amounts east, amounts south, amounts north)
{
    return (amounts){q.mass + ratio * ((west.mass - east.mass) + (south.mass - north.mass)),
                     q.x + ratio * ((west.x - east.x) + (south.x - north.x)),
                     q.y + ratio * ((west.y - east.y) + (south.y - north.y)),
                     q.energy + ratio * ((west.energy - east.energy) + (south.energy - north.energy))};
}

/* Sod's shock tube, along x from 0 to 1. */
sley_inline state shock_tube(double x)
{
    return (state){x < 0.5 ? 1 : 0.125, 0, 0, x < 0.5 ? 1 : 0.1};
}

/* A dense stream through a light one, with a ripple across them, in a periodic box of side 1. */
sley_inline state shear_layers(double x, double y)
{
    const double from_edge = fabs(y - 0.5) - 0.25, sharp = 100 * from_edge, inside = -sharp / sqrt(1 + sharp * sharp);
    const double phase = 2 * (2 * x - floor(2 * x)) - 1, ripple = 4 * phase * (1 - fabs(phase));
    return (state){1.5 + 0.5 * inside, 0.5 * inside, 0.02 * ripple / (1 + 400 * from_edge * from_edge), 2.5};
}

#endif
