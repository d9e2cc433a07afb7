#include "interop/png/libpng.h"

#include "base/library.h"
#include "base/os/vendor_files.h"

sley_status sly_open_libpng(sly_libpng *library)
{
#define SYMBOL(result, name, parameters) {#name, offsetof(sly_libpng, name)},
    static const sly_symbol symbols[] = {SLY_PNG_FUNCTIONS(SYMBOL)};
    static const char *const names[] = {SLY_LIBPNG_NAMES};
    void *handle;
    for (int k = 0; k < SLY_LENGTH(names); k++)
        if (sly_open_library(&handle, names[k], symbols, SLY_LENGTH(symbols), library) == SLEY_OK)
            return SLEY_OK;
    return sly_fail(SLEY_ERROR_UNSUPPORTED,
                    "a PNG needs libpng 1.6: install the package libpng16-16 on Debian or Ubuntu, or libpng elsewhere "
                    "(%s)",
                    sly_cause());
}
