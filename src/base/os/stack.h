/* Room on the stack, whatever thread or fibre calls. */
#ifndef SLY_BASE_OS_STACK_H
#define SLY_BASE_OS_STACK_H

#include <sley/status.h>

#include <stdbool.h>
#include <stddef.h>

/* The least size of a stack that Sley makes, and so the most that may be asked for. */
enum { SLY_STACK_BYTES = 8 << 20 };

/* False too on a stack whose size can't be known, such as a fibre's. */
bool sly_has_stack(size_t bytes);

/* Calls the function on this thread, with that much stack: its own if it has the room, or else a spare one, which costs
 * about a microsecond. Returns what the function does, or SLEY_ERROR_MEMORY if no spare stack can be had. */
sley_status sly_call_with_stack(size_t bytes, sley_status (*function)(void *argument), void *argument);
#define SLY_NO_STACK "out of host memory: this thread has under %zu KiB of stack left, and no other stack can be mapped"

#endif
