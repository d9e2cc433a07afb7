/* Euler's equations on square cells, shared among MPI's ranks. Any error ends the program. */
#ifndef EULER_SOLVER_H
#define EULER_SOLVER_H

#include <sley/mpi.h>
#include <sley/sley.h>

typedef enum problem { SHOCK_TUBE, SHEAR_LAYERS } problem;

/* A time step from these states to the next turn's. */
typedef struct turn {
    sley_array states;
    sley_mpi_halo *halo;
    sley_sequence step;
} turn;

typedef struct solver {
    sley_mpi_grid *grid;
    sley_index rows, columns; /* of this rank's block */
    sley_array conserved;     /* mass, momentum along x and y, and energy: fields of the grid, as the states are */
    sley_array states;        /* density, velocity along x and y, and pressure */
    sley_array speeds;        /* of signals */
    sley_array fastest;       /* of those, in the whole box */
    sley_array ratio;         /* the time step over the spacing */
    double spacing, time;

    sley_index band; /* the rows that go through the kernels together */
    turn turns[2];   /* which alternate */
    int turn_count, now;
    sley_array owners[4]; /* of the memory under the views */
    int owner_count;
} solver;

/* The box is 1 wide, and `cells` are its rows and columns. */
solver start_solver(problem kind, sley_extent cells, MPI_Comm communicator);

/* One time step, which ends no later than `end`. */
void take_step(solver *gas, double end);

void stop_solver(solver *gas);

#endif
