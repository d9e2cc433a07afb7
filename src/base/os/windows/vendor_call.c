/* Windows has no signal handlers for a driver to replace. */
#include "base/vendor_call.h"

#include "base/os/stack.h"

sley_status sly_call_vendor(sley_status (*function)(void *argument), void *argument)
{
    enum { COMPILER_STACK = 1 << 20 };
    return sly_call_with_stack(COMPILER_STACK, function, argument);
}

sley_status sly_load_vendor(sley_status (*function)(void *argument), void *argument)
{
    return sly_call_vendor(function, argument);
}
