#include <sley/sley.h>

SLEY_CODE(typedef float real;)

#include "simulation.h"

const simulator sley_float_simulator = {"Sley", sizeof(real), start, advance, read_atoms, stop};
