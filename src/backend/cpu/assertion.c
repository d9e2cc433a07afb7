#include "backend/cpu/assertion.h"

#include "base/error.h"

#include <sley/kernel.h>

_Thread_local const sly_listener *sly_current_listener;

void sley_assertion_failed_(const char *site, const char *condition)
{
    if (sly_current_listener)
        sly_current_listener->hear(sly_current_listener, site, condition);
    else
        (void)sly_report("sley_assert", sly_fail(SLEY_ERROR_CHECK, "%s: `%s` is false", site, condition));
}
