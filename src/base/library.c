#include "base/library.h"

#include <dlfcn.h>
#include <link.h>
#include <stdatomic.h>
#include <stdlib.h>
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

static atomic_bool is_exiting;

static void note_exit(void)
{
    is_exiting = true;
}

void sly_note_compiler_used(void)
{
    (void)atexit(note_exit);
}

sley_status sly_check_compilers_work(void)
{
    if (!is_exiting)
        return SLEY_OK;
    return sly_fail(SLEY_ERROR_LOST,
                    "the process is exiting, and the device's compiler has shut down: do the same work "
                    "once before the exit, or use the CPU");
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
