/* A Lennard-Jones liquid in a periodic cube, in reduced units. Every contender does the same: it sorts the atoms, lists
 * all neighbours within the cutoff and a skin, and takes some leapfrog steps with that list. */
#ifndef BENCH_PARTICLES_SIMULATOR_H
#define BENCH_PARTICLES_SIMULATOR_H

#define CUTOFF 2.5
#define REACH 2.8 /* with the skin */
#define TIME_STEP 0.005

typedef struct atom_state {
    double position[3], velocity[3];
} atom_state;

typedef struct liquid {
    int count;
    double side; /* at least 3 times the reach */
    atom_state *atoms;
    void *stream;
} liquid;

typedef struct simulator {
    const char *name;
    int real_size;
    void *(*start)(const liquid *from);
    void (*advance)(void *state, int steps);
    void (*read)(atom_state *atoms, void *state); /* in the order that they started in */
    void (*stop)(void *state);
} simulator;

#ifdef __cplusplus
extern "C" {
#endif

extern const simulator sley_float_simulator, sley_double_simulator;

/* Each list ends in a null name. */
extern const simulator cuda_simulators[], openmp_256_simulators[], openmp_512_simulators[];

#ifdef __cplusplus
}
#endif

#endif
