/* A driver's threads and its channels to the GPU don't survive a fork, so a child must never call one that its parent
 * started. */
#ifndef SLY_RUNTIME_FORKED_H
#define SLY_RUNTIME_FORKED_H

#include "backend/backend.h"

/* Takes the place of such a driver's back end. What could fail does, and what lets go of things does nothing. */
extern const sly_backend sly_forked_backend;

sley_status sly_fail_forked(void);

#endif
