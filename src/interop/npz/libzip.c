#include "interop/npz/libzip.h"

#include "base/library.h"
#include "base/os/vendor_files.h"

/* Debian and Ubuntu long gave the same interface the older number. */
sley_status sly_open_libzip(sly_libzip *library)
{
#define SYMBOL(result, name, parameters) {#name, offsetof(sly_libzip, name)},
    static const sly_symbol symbols[] = {SLY_ZIP_FUNCTIONS(SYMBOL)};
    static const char *const names[] = {SLY_LIBRARY_NAME("libzip.so.4", "zip.dll"),
                                        SLY_LIBRARY_NAME("libzip.so.5", "libzip.dll")};
    void *handle;
    for (int k = 0; k < SLY_LENGTH(names); k++)
        if (sly_open_library(&handle, names[k], symbols, SLY_LENGTH(symbols), library) == SLEY_OK)
            return SLEY_OK;
    return sly_fail(SLEY_ERROR_UNSUPPORTED,
                    "a .npz archive needs libzip 1.6 or later: install the package libzip4 or libzip5 on Debian or "
                    "Ubuntu, or libzip elsewhere (%s)",
                    sly_cause());
}
