/* The three kernels of a time step. Every array is indexed by (quantity, y, x), with ghost cells counted in y and x. */
#ifndef EULER_KERNELS_H
#define EULER_KERNELS_H
#include <sley/sley.h>
SLEY_SOURCE(kernels)

#include "gas.h"

enum { GHOSTS = 2 };

#define GET(T, view, first, y, x)                                                                        \
    ((T){sley_at(view, first, y, x), sley_at(view, (first) + 1, y, x), sley_at(view, (first) + 2, y, x), \
         sley_at(view, (first) + 3, y, x)})

sley_inline void put_state(sley_inout(double, 3) view, int first, sley_index y, sley_index x, state w)
{
    sley_at(view, first, y, x) = w.rho;
    sley_at(view, first + 1, y, x) = w.u;
    sley_at(view, first + 2, y, x) = w.v;
    sley_at(view, first + 3, y, x) = w.p;
}

sley_inline void put_amounts(sley_inout(double, 3) view, int first, sley_index y, sley_index x, amounts q)
{
    put_state(view, first, y, x, (state){q.mass, q.x, q.y, q.energy});
}

/* Where each group of four starts in the scratch arrays. */
enum { MIDDLE = 0, SLOPE_X = 4, SLOPE_Y = 8, SHAPE_PLANES = 12, WEST = 0, SOUTH = 4, FLUX_PLANES = 8 };

/* `corner` is the place in the whole box of index (0, 0), and `size` that of the box. */
SLEY_KERNEL(fill_box, (y, x), out(double, 3, conserved), out(double, 3, states), maximum(double, fastest),
            value(int, is_tube), value(sley_double2, corner), value(sley_double2, size))
{
    const double across = (corner.x + (double)x + 0.5) / size.x, up = (corner.y + (double)y + 0.5) / size.y;
    const state w = is_tube ? shock_tube(across) : shear_layers(across, up);
    put_state(states, 0, y, x, w);
    put_amounts(conserved, 0, y, x, amounts_of(w));
    sley_contribute(fastest, signal_speed(w));
}

SLEY_KERNEL(predict, (y, x), out(double, 3, shapes), in(double, 3, states), in(double, 0, ratio))
{
    const state w = GET(state, states, 0, y, x);
    const state dx = slope(GET(state, states, 0, y, x - 1), w, GET(state, states, 0, y, x + 1));
    const state dy = slope(GET(state, states, 0, y - 1, x), w, GET(state, states, 0, y + 1, x));
    put_state(shapes, MIDDLE, y, x, half_step(w, dx, dy, sley_at(ratio)));
    put_state(shapes, SLOPE_X, y, x, dx);
    put_state(shapes, SLOPE_Y, y, x, dy);
}

sley_inline state at_face(sley_in(double, 3) shapes, sley_index y, sley_index x, int along, double side)
{
    return shifted(GET(state, shapes, MIDDLE, y, x), side, GET(state, shapes, along, y, x));
}

SLEY_KERNEL(find_fluxes, (y, x), out(double, 3, fluxes), in(double, 3, shapes))
{
    put_amounts(fluxes, WEST, y, x,
                flux_x(at_face(shapes, y, x - 1, SLOPE_X, 0.5), at_face(shapes, y, x, SLOPE_X, -0.5)));
    put_amounts(fluxes, SOUTH, y, x,
                flux_y(at_face(shapes, y - 1, x, SLOPE_Y, 0.5), at_face(shapes, y, x, SLOPE_Y, -0.5)));
}

/* Each of the speeds becomes the fastest at that place in the bands so far. */
SLEY_KERNEL(update, (y, x), inout(double, 3, conserved), out(double, 3, states), inout(double, 2, speeds),
            in(double, 3, fluxes), in(double, 0, ratio), value(sley_index, first_row))
{
    const amounts q = updated(GET(amounts, conserved, 0, y, x), sley_at(ratio), GET(amounts, fluxes, WEST, y, x),
                              GET(amounts, fluxes, WEST, y, x + 1), GET(amounts, fluxes, SOUTH, y, x),
                              GET(amounts, fluxes, SOUTH, y + 1, x));
    const state w = state_of(q);
    put_amounts(conserved, 0, y, x, q);
    put_state(states, 0, y, x, w);
    const double speed = signal_speed(w), earlier = first_row > 0 ? sley_at(speeds, y, x) : 0;
    sley_at(speeds, y, x) = (speed > earlier) | isnan(speed) ? speed : earlier;
}

#endif
