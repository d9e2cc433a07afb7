#include "base/library.h"

#include <dlfcn.h>
#include <string.h>

sley_status sly_open_library(void **handle, const char *path, const sly_symbol *symbols, int count, void *table)
{
    *handle = dlopen(path, RTLD_LAZY | RTLD_LOCAL);
    if (!*handle)
        return sly_fail(SLEY_ERROR_NO_DEVICE, "%s", dlerror());
    for (int k = 0; k < count; k++) {
        const void *const function = dlsym(*handle, symbols[k].name);
        if (!function) {
            dlclose(*handle);
            *handle = NULL;
            return sly_fail(SLEY_ERROR_NO_DEVICE, "%s has no %s: it is too old, or another library", path,
                            symbols[k].name);
        }
        memcpy((char *)table + symbols[k].offset, &function, sizeof function);
    }
    return SLEY_OK;
}
