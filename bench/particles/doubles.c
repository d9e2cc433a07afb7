#include <sley/sley.h>

SLEY_CODE(typedef double real;)

#include "simulation.h"

const simulator sley_double_simulator = {"Sley", sizeof(real), start, advance, read_atoms, stop};
