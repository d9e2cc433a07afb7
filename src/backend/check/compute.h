/* An algorithm on the checking device: its plain reference, between a look at its inputs' shadows and a change to its
 * outputs'. */
#ifndef SLY_BACKEND_CHECK_COMPUTE_H
#define SLY_BACKEND_CHECK_COMPUTE_H

#include "runtime/launch/computation.h"

sley_status sly_check_compute(const sly_computation *job);

#endif
