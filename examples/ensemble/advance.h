/* Runs the steps in the order that suits the device. */
#ifndef ENSEMBLE_ADVANCE_H
#define ENSEMBLE_ADVANCE_H

#include "hermite.h"

#include <string.h>

/* A GPU thread keeps its system in registers through all the steps. The CPU's loop over systems vectorises only if the
 * body has no loop of its own, so there each launch is one step, of as many systems as stay in the cores' caches. */
static inline sley_status advance(sley_array systems, rules limits, int steps)
{
    if (strcmp(sley_device_name(), "cpu") != 0)
        return step_often(systems.extent, systems, limits, steps);

    const sley_index count = sley_count(systems), batch = 1024L * sley_cpu_threads();
    sley_status status = SLEY_OK;
    for (sley_index first = 0; first < count; first += batch)
        for (int k = 0; status == SLEY_OK && k < steps; k++)
            status = sley_launch_at(step_once, sley_dims(first),
                                    sley_dims(count - first < batch ? count - first : batch), systems, limits);
    return status;
}

#endif
