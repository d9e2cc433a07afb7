/* Calls into a vendor's driver or compiler, made so that the program doesn't feel them. */
#ifndef SLY_BASE_VENDOR_CALL_H
#define SLY_BASE_VENDOR_CALL_H

#include "base/error.h"

/* Runs the function on this thread, and returns its status. It gets a stack of its own if the thread's is too small for
 * a compiler. Afterwards the signal handlers that it replaced, as PoCL and LLVM do, are put back. */
sley_status sly_call_vendor(sley_status (*function)(void *argument), void *argument);

/* The same for loading a driver. Signals to this thread wait until their handlers are back, and any threads that the
 * driver starts take none that are meant for the program. */
sley_status sly_load_vendor(sley_status (*function)(void *argument), void *argument);

#endif
