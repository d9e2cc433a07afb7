/* The Euler example's shear layers, in plain C and MPI. */
#ifndef BENCH_MPI_PLAIN_H
#define BENCH_MPI_PLAIN_H

#include <mpi.h>

typedef struct plain plain;

typedef struct plain_solver {
    const char *name;

    /* Each rank of the periodic Cartesian communicator has `side` x `side` cells. */
    plain *(*start)(MPI_Comm cartesian, int side);
    void (*step)(plain *gas);
    double (*density)(const plain *gas, int y, int x);
    void (*stop)(plain *gas);
    void (*finish)(void); /* waits for the steps; NULL if they return when they are done */
} plain_solver;

/* One source, built for each width of vector. */
extern const plain_solver plain_256, plain_512;

/* For one rank. It is there only if BENCH_HAS_CUDA is defined. */
extern const plain_solver plain_cuda;

#endif
