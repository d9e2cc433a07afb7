#include "interop/png/libpng.h"

#include "base/library.h"

sley_status sly_open_libpng(sly_libpng *library)
{
#define SYMBOL(result, name, parameters) {#name, offsetof(sly_libpng, name)},
    static const sly_symbol symbols[] = {SLY_PNG_FUNCTIONS(SYMBOL)};
    void *handle;
    if (sly_open_library(&handle, "libpng16.so.16", symbols, SLY_LENGTH(symbols), library) == SLEY_OK)
        return SLEY_OK;
    return sly_fail(SLEY_ERROR_UNSUPPORTED,
                    "a PNG needs libpng 1.6: install the package libpng16-16 on Debian or Ubuntu, or libpng elsewhere "
                    "(%s)",
                    sly_cause());
}
