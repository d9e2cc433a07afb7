#include "base/optional_library.h"

#include "base/library_search.h"
#include "base/os/module.h"
#include "base/vendor_call.h"

#include <stdio.h>

typedef struct request {
    sly_optional_library *library;
    const char *const *files;
} request;

static bool try_file(void *context, const char *path)
{
    sly_optional_library *const library = context;
    if (sly_open_library(&library->module, path, library->symbols, library->symbol_count, library->table) != SLEY_OK)
        return false;
    if (library->start(library))
        return true;
    sly_unload_module(library->module);
    library->module = NULL;
    return false;
}

static sley_status seek(void *argument)
{
    const request *const wanted = argument;
    sly_optional_library *const library = wanted->library;
    const char *const chosen = sly_variable(library->variable);
    sly_library_search search = {wanted->files, try_file, library, false};
    if (!sly_search_for_library(&search, chosen)) {
        if (search.lacks_memory)
            return sly_out_of_memory();
        if (chosen)
            sly_set_cause("%s is '%s', but %s: install %s", library->variable, chosen, sly_cause(), library->package);
        else
            sly_set_cause("%s was not found: install %s, or set %s to the path of its %s", library->name,
                          library->package, library->variable, wanted->files[0]);
        (void)snprintf(library->absence, sizeof library->absence, "%s", sly_cause());
    }
    library->was_sought = true;
    return SLEY_OK;
}

sley_status sly_find_library(sly_optional_library *library, const char *const *files)
{
    sley_status status = SLEY_OK;
    if (!library->was_sought) {
        sly_lock_mutex(&library->lock);
        if (!library->was_sought)
            status = sly_load_vendor(seek, &(request){library, files});
        sly_unlock_mutex(&library->lock);
    }
    if (status == SLEY_OK && !library->module)
        return sly_fail(SLEY_ERROR_UNSUPPORTED, "%s", library->absence);
    return status;
}
