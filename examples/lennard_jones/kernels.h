/* Lennard-Jones atoms in reduced units, moved by velocity Verlet. In two dimensions every z stays 0. */
#ifndef LENNARD_JONES_KERNELS_H
#define LENNARD_JONES_KERNELS_H
#include <math.h>
#include <sley/sley.h>
SLEY_SOURCE(lennard_jones)

#define CUTOFF 2.5
#define TIME_STEP 0.005

/* `listed` is the position when the neighbours were last listed, and `energy` the atom's share of the potential. */
SLEY_RECORD(atom, 32, field(double, position, 3), field(double, velocity, 3), field(double, force, 3),
            field(double, listed, 3), field(double, energy), field(int64_t, id))

typedef struct lattice {
    int dimensions;
    int64_t across; /* the atoms along a side */
    double spacing, temperature;
} lattice;

/* An atom's start depends on its id alone, and so not on the number of ranks. */
SLEY_KERNEL(place_atoms, (i), each(atom, self), value(int64_t, first_id), value(lattice, start))
{
    int64_t site = sley_field(self, id) = first_id + i;
    sley_random stream = sley_random_stream(1, (uint64_t)site);
    for (int axis = 0; axis < start.dimensions; axis++) {
        sley_field(self, position[axis]) = ((double)(site % start.across) + 0.5) * start.spacing;
        sley_field(self, velocity[axis]) = sqrt(12 * start.temperature) * (sley_random_double(&stream) - 0.5);
        site /= start.across;
    }
}

typedef struct interaction {
    double energy, strength; /* the force is the strength times the way from the other atom */
} interaction;

static inline interaction plain_interaction(double square)
{
    const double inverse = 1 / square, sixth = inverse * inverse * inverse;
    return (interaction){4 * sixth * (sixth - 1), 24 * sixth * (2 * sixth - 1) * inverse};
}

/* Shifted so that both the energy and the force fall to 0 at the cutoff. A jump in either would spoil conservation. */
static inline interaction interact(double square)
{
    const interaction plain = plain_interaction(square), edge = plain_interaction(CUTOFF * CUTOFF);
    const double energy = plain.energy - edge.energy + edge.strength * (square - CUTOFF * CUTOFF) / 2;
    const bool is_near = square < CUTOFF * CUTOFF;
    return (interaction){is_near ? energy : 0, is_near ? plain.strength - edge.strength : 0};
}

/* Periodic images are ghosts, so a plain difference is the way between two atoms. */
SLEY_KERNEL(find_forces, (i), records(atom, atoms), in(int64_t, 1, start), in(int32_t, 1, neighbours))
{
    sley_ref(atom) self = sley_record(atoms, i);
    const double x = sley_field(self, position[0]), y = sley_field(self, position[1]),
                 z = sley_field(self, position[2]);
    double fx = 0, fy = 0, fz = 0, energy = 0;
    sley_for(k, sley_at(start, i), sley_at(start, i + 1), sum(fx), sum(fy), sum(fz), sum(energy)) {
        sley_ref(atom) other = sley_record(atoms, sley_at(neighbours, k));
        const double dx = x - sley_field(other, position[0]);
        const double dy = y - sley_field(other, position[1]);
        const double dz = z - sley_field(other, position[2]);
        const interaction pair = interact(dx * dx + dy * dy + dz * dz);
        fx += pair.strength * dx;
        fy += pair.strength * dy;
        fz += pair.strength * dz;
        energy += pair.energy;
    }
    sley_field(self, force[0]) = fx;
    sley_field(self, force[1]) = fy;
    sley_field(self, force[2]) = fz;
    sley_field(self, energy) = energy / 2;
}

SLEY_KERNEL(kick, (i), each(atom, self))
{
    sley_unroll
    for (int axis = 0; axis < 3; axis++)
        sley_field(self, velocity[axis]) += TIME_STEP / 2 * sley_field(self, force[axis]);
}

/* Also finds the square of the farthest that an atom has gone since the neighbours were listed. */
SLEY_KERNEL(drift, (i), each(atom, self), maximum(double, farthest))
{
    double square = 0;
    sley_unroll
    for (int axis = 0; axis < 3; axis++) {
        sley_field(self, position[axis]) += TIME_STEP * sley_field(self, velocity[axis]);
        const double way = sley_field(self, position[axis]) - sley_field(self, listed[axis]);
        square += way * way;
    }
    sley_contribute(farthest, square);
}

SLEY_KERNEL(note_positions, (i), each(atom, self))
{
    sley_unroll
    for (int axis = 0; axis < 3; axis++)
        sley_field(self, listed[axis]) = sley_field(self, position[axis]);
}

SLEY_KERNEL(add_energies, (i), each_in(atom, self), sum(double, kinetic), sum(double, potential))
{
    double square = 0;
    sley_unroll
    for (int axis = 0; axis < 3; axis++)
        square += sley_field(self, velocity[axis]) * sley_field(self, velocity[axis]);
    sley_contribute(kinetic, square / 2);
    sley_contribute(potential, sley_field(self, energy));
}

#define RADIUS 0.56

/* The view down the z axis. Each atom is a ball, which is the brighter the more tightly it is bound. The cells are
 * squares of the picture, at least a radius wide. */
SLEY_KERNEL(draw_atoms, (row, column), out(float, 2, pixels), records_in(atom, atoms), in(int32_t, 1, start),
            in(int32_t, 1, order), value(sley_cell_grid, grid), value(double, side))
{
    const double across = ((double)column + 0.5) / (double)sley_size(pixels, 1);
    const double up = ((double)row + 0.5) / (double)sley_size(pixels, 0);
    const int32_t own = (int32_t)(across * grid.size[0]) * grid.size[1] + (int32_t)(up * grid.size[1]);
    double top = -INFINITY, brightness = 0;
    for (int k = 0; k < grid.adjacent; k++) {
        const int32_t cell = sley_adjacent_cell(grid, own, k);
        if (cell < 0)
            continue;
        for (int32_t slot = sley_at(start, cell); slot < sley_at(start, cell + 1); slot++) {
            sley_const_ref(atom) ball = sley_record(atoms, sley_at(order, slot));
            const double dx = remainder(sley_field(ball, position[0]) - across * side, side);
            const double dy = remainder(sley_field(ball, position[1]) - up * side, side);
            const double bulge = sqrt(fmax(RADIUS * RADIUS - dx * dx - dy * dy, 0));
            if (bulge > 0 && sley_field(ball, position[2]) + bulge > top) {
                top = sley_field(ball, position[2]) + bulge;
                brightness = (1 + fmax(-sley_field(ball, energy), 0)) * sqrt(bulge / RADIUS);
            }
        }
    }
    sley_at(pixels, row, column) = (float)brightness;
}

#endif
