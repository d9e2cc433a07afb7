/* Euler's equations on square cells, shared among MPI's ranks. Any error ends the program. */
#ifndef EULER_SOLVER_H
#define EULER_SOLVER_H

#include <sley/mpi.h>
#include <sley/sley.h>

typedef enum problem { SHOCK_TUBE, SHEAR_LAYERS } problem;

typedef struct solver {
    sley_mpi_grid *grid;
    sley_mpi_halo *halo;
    sley_index rows, columns; /* of this rank's block */
    sley_array conserved;     /* mass, momentum along x and y, and energy: fields of the grid, as the states are */
    sley_array states;        /* density, velocity along x and y, and pressure */
    sley_array speeds;        /* of signals */
    sley_array fastest;       /* of those, in the whole box */
    double spacing, time;

    sley_array shapes, fluxes; /* scratch */
    sley_index band, mask;     /* the rows that go through the passes together, and see kernels.h */
    sley_array owners[5];      /* of the memory under those views */
    int owner_count;
} solver;

/* The box is 1 wide, and `cells` are its rows and columns. */
solver start_solver(problem kind, sley_extent cells, MPI_Comm communicator);

/* One time step, which ends no later than `end`. */
void take_step(solver *gas, double end);

void stop_solver(solver *gas);

#endif
