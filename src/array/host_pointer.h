/* The check that every call with an array and a host pointer starts with. */
#ifndef SLY_ARRAY_HOST_POINTER_H
#define SLY_ARRAY_HOST_POINTER_H

#include "runtime/memory/use.h"

/* `type` is what the pointer points to, of size 0 for void. A pointer that is not `needed` may be NULL. */
static inline sley_status sly_check_host_pointer(const sley_array *view, const void *host, sley_type type, bool needed)
{
    const sly_use use = {.view = view};
    const sley_status status = sly_check_array(view);
    if (status != SLEY_OK)
        return status;
    if (!host && needed)
        return sly_fail(SLEY_ERROR_ARGUMENT, "the host pointer is NULL");
    return type.size == 0 ? SLEY_OK : sly_check_element_type(&use, type, "the pointer is to");
}

#endif
