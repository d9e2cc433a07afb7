/* The OpenMP peers: a counting sort into cells, a list with equal room for each atom, built in one pass, and a vector
 * loop over each atom's neighbours. Positions are an array for each axis, or one of padded structs. */
#include "../everyday/openmp_loops.h"
#include "../everyday/workload.h"
#include "simulator.h"

#include <string.h>

enum { FINE_CUT = 4, BATCH = 64 }; /* cells in the reach along z, and candidates that are tested together */

static inline int wrap_cell(int cell, int cells)
{
    return (cell + cells) % cells;
}

#define REAL float
#define TYPED(name) name##_float
#define MATH(name) name##f
#include "openmp_real.h"

#define REAL double
#define TYPED(name) name##_double
#define MATH(name) name
#include "openmp_real.h"

const simulator OPENMP_LIST(simulators)[] = {
    {PEER_NAME ", arrays", sizeof(float), start_arrays_float, advance_float, read_atoms_float, stop_float},
    {PEER_NAME ", structs", sizeof(float), start_structs_float, advance_float, read_atoms_float, stop_float},
    {PEER_NAME ", arrays", sizeof(double), start_arrays_double, advance_double, read_atoms_double, stop_double},
    {PEER_NAME ", structs", sizeof(double), start_structs_double, advance_double, read_atoms_double, stop_double},
    {0},
};
