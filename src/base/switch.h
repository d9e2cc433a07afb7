/* Environment variables that turn something on. */
#ifndef SLY_BASE_SWITCH_H
#define SLY_BASE_SWITCH_H

#include "base/error.h"

/* A variable that is 1, or else 0 or unset. */
static inline sley_status sly_read_switch(const char *name, bool *is_on)
{
    const char *const value = sly_variable(name);
    *is_on = value && strcmp(value, "1") == 0;
    if (value && !*is_on && strcmp(value, "0") != 0)
        return sly_fail(SLEY_ERROR_ARGUMENT, "%s is '%s': use 1 or 0", name, value);
    return SLEY_OK;
}

#endif
