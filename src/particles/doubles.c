/* The kernels for doubles. Exact mode gives every device the same lists. */
#define SLEY_EXACT
#include <sley/sley.h>

SLEY_CODE(typedef double real;)

#include "particles/real_launches.h"

const sly_particle_launches sly_double_launches = {launch_bound, launch_locate, launch_arrange, launch_search};
