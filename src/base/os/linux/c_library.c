#include "base/os/c_library.h"

#include "base/error.h"
#include "base/os/locale.h"

#include <locale.h>

const char *sly_errno_text(int number)
{
    static _Thread_local char text[128];
    return strerror_r(number, text, sizeof text);
}

sley_status sly_call_in_c_locale(sley_status (*function)(void *argument), void *argument)
{
    const locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    if (!plain)
        return sly_out_of_memory();
    const locale_t callers = uselocale(plain);
    const sley_status status = function(argument);
    (void)uselocale(callers);
    freelocale(plain);
    return status;
}

char *sly_with_locale_point(char *number)
{
    return number;
}

char *sly_with_c_point(char *number)
{
    return number;
}
