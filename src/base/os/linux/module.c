#include "base/os/module.h"

#include <dlfcn.h>
#include <limits.h>
#include <link.h>
#include <unistd.h>

void *sly_load_module(const char *path, bool binds_now)
{
    void *const module = dlopen(path, (binds_now ? RTLD_NOW : RTLD_LAZY) | RTLD_LOCAL);
    if (!module)
        sly_set_cause("%s", dlerror());
    return module;
}

void sly_unload_module(void *module)
{
    dlclose(module);
}

void *sly_symbol_in(void *module, const char *name)
{
    return dlsym(module, name);
}

bool sly_find_own_path(sly_text *path)
{
    char own[PATH_MAX];
    const ssize_t length = readlink("/proc/self/exe", own, sizeof own);
    if (length > 0)
        sly_text_add_bytes(path, own, (size_t)length);
    return length > 0 && !path->failed;
}

bool sly_is_in_module(const void *address)
{
    Dl_info unused;
    return dladdr(address, &unused);
}

typedef struct search {
    const void *variable, *bytes;
    size_t size;
    int objects; /* that have been looked at; the program is the first */
    bool has_bytes;
} search;

/* No library is unmapped while this runs. Unlike dladdr, it does not wait for another thread's constructors. */
static int look_in(struct dl_phdr_info *object, size_t info_size, void *context)
{
    search *const wanted = context;
    (void)info_size;
    wanted->objects++;
    for (int k = 0; k < object->dlpi_phnum; k++) {
        const ElfW(Phdr) *const segment = &object->dlpi_phdr[k];
        const uintptr_t offset = (uintptr_t)wanted->variable - object->dlpi_addr - segment->p_vaddr;
        if (segment->p_type == PT_LOAD && offset < segment->p_memsz) {
            wanted->has_bytes =
                wanted->bytes && segment->p_flags & PF_W && memcmp(wanted->variable, wanted->bytes, wanted->size) == 0;
            return 1;
        }
    }
    return 0;
}

bool sly_is_in_library(const void *variable)
{
    search wanted = {.variable = variable};
    return dl_iterate_phdr(look_in, &wanted) && wanted.objects > 1;
}

bool sly_still_holds(const void *variable, const void *bytes, size_t size)
{
    search wanted = {variable, bytes, .size = size};
    return dl_iterate_phdr(look_in, &wanted) && wanted.has_bytes;
}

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

void sly_stay_loaded(void)
{
    static const char in_this_module = 0;
    Dl_info symbol;
    struct link_map *module;
    if (dladdr1(&in_this_module, &symbol, (void **)&module, RTLD_DL_LINKMAP) && module->l_name[0])
        (void)dlopen(module->l_name, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE);
}
