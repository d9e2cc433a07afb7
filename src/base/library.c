#include "base/library.h"

#include "base/os/module.h"
#include "base/os/process.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

sley_status sly_open_library(void **handle, const char *path, const sly_symbol *symbols, int count, void *table)
{
    *handle = sly_load_module(path, false);
    if (!*handle)
        return SLEY_ERROR_NO_DEVICE;
    for (int k = 0; k < count; k++) {
        const void *const function = sly_symbol_in(*handle, symbols[k].name);
        if (!function) {
            sly_unload_module(*handle);
            *handle = NULL;
            return sly_fail(SLEY_ERROR_NO_DEVICE, "%s has no %s: it is too old, or another library", path,
                            symbols[k].name);
        }
        memcpy((char *)table + symbols[k].offset, &function, sizeof function);
    }
    return SLEY_OK;
}

static atomic_bool is_exiting;

static void note_exit(void)
{
    is_exiting = true;
}

void sly_note_compiler_used(void)
{
    (void)sly_at_exit(note_exit);
}

sley_status sly_check_compilers_work(void)
{
    if (!is_exiting)
        return SLEY_OK;
    return sly_fail(SLEY_ERROR_LOST,
                    "the process is exiting, and the device's compiler has shut down: do the same work "
                    "once before the exit, or use the CPU");
}
