#include "base/os/module.h"

#include "base/library.h"

#include <dlfcn.h>

const void *sly_module_of(const void *address)
{
    Dl_info info;
    return sly_is_in_library(address) && dladdr(address, &info) ? info.dli_fbase : NULL;
}

/* In that library, or in those that it needs. */
static const void *find_from_library(const void *address, const char *name)
{
    Dl_info info;
    const bool is_library = sly_is_in_library(address) && dladdr(address, &info);
    void *const handle = is_library ? dlopen(info.dli_fname, RTLD_LAZY | RTLD_NOLOAD) : NULL;
    if (!handle)
        return NULL;
    const void *const found = dlsym(handle, name);
    dlclose(handle);
    return found;
}

/* RTLD_DEFAULT would also search the plugin that brought Sley in. */
static const void *find_global(const char *name)
{
    void *const program = dlopen(NULL, RTLD_LAZY);
    if (!program)
        return NULL;
    const void *const found = dlsym(program, name);
    dlclose(program);
    return found;
}

const void *sly_find_dynamic_symbol(const void *user, const char *name)
{
    const void *const global = find_global(name);
    return global ? global : find_from_library(user, name);
}

bool sly_is_interposed(const void *address, const char *name)
{
    const void *const own = find_from_library(address, name), *const global = own ? find_global(name) : NULL;
    return global && global != own && sly_module_of(own) == sly_module_of(address);
}
