/* The particles' kernels for floats. */
#include <sley/sley.h>

SLEY_CODE(typedef float real;)

#include "interop/mpi/real_launches.h"

const sly_mpi_launches sly_mpi_float_launches = {launch_find_owners, launch_take_inside, launch_list_ghosts,
                                                 launch_gather_shifted};
