#include "base/os/module.h"

#include "base/os/windows/win32.h"
#include "base/util.h"

#include <errno.h>

/* What it needs is sought beside it, beside the program and in the system's folder, and never in the current one. */
static HMODULE load(const char *path)
{
    const bool has_folder = sly_folder_length(path) > 0;
    wchar_t *const wide = has_folder ? sly_wide_path(path) : sly_wide_text(path);
    DWORD mode = 0;
    if (!wide)
        return NULL;
    SetThreadErrorMode(SEM_FAILCRITICALERRORS | SEM_NOOPENFILEERRORBOX, &mode);
    HMODULE module = LoadLibraryExW(
        wide, NULL, LOAD_LIBRARY_SEARCH_DEFAULT_DIRS | (has_folder ? LOAD_LIBRARY_SEARCH_DLL_LOAD_DIR : 0));
    if (!module)
        sly_set_errno();
    SetThreadErrorMode(mode, NULL);
    free(wide);
    return module;
}

void *sly_load_module(const char *path, bool binds_now)
{
    sly_text on_path = {0};
    (void)binds_now; /* as it always does */
    HMODULE module = load(path);
    int error = errno;
    if (!module && sly_folder_length(path) == 0 && sly_find_on_path(&on_path, path)) {
        module = on_path.failed ? NULL : load(on_path.data);
        error = on_path.failed ? ENOMEM : errno;
    }
    if (!module)
        sly_set_cause("%s: %s", on_path.data ? on_path.data : path, sly_errno_text(error));
    sly_text_free(&on_path);
    return module;
}

void sly_unload_module(void *module)
{
    FreeLibrary(module);
}

void *sly_symbol_in(void *module, const char *name)
{
    return (void *)(uintptr_t)GetProcAddress(module, name);
}

bool sly_find_own_path(sly_text *path)
{
    enum { LONGEST = 1 << 15 };
    wchar_t *const own = malloc(LONGEST * sizeof *own);
    const bool is_found = own && GetModuleFileNameW(NULL, own, LONGEST) > 0;
    if (is_found)
        sly_add_wide(path, own);
    free(own);
    return is_found && !path->failed;
}

static HMODULE module_at(const void *address, DWORD flags)
{
    HMODULE module = NULL;
    GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | flags, address, &module);
    return module;
}

bool sly_is_in_module(const void *address)
{
    return module_at(address, GET_MODULE_HANDLE_EX_FLAG_UNCHANGED_REFCOUNT);
}

const void *sly_module_of(const void *address)
{
    HMODULE module = module_at(address, GET_MODULE_HANDLE_EX_FLAG_UNCHANGED_REFCOUNT);
    return module == GetModuleHandleW(NULL) ? NULL : module;
}

bool sly_is_in_library(const void *variable)
{
    return sly_module_of(variable);
}

/* The system does the reading, and fails if the library is unmapped meanwhile. */
bool sly_still_holds(const void *variable, const void *bytes, size_t size)
{
    char held[64];
    bool holds = sly_is_in_module(variable);
    for (size_t done = 0, part; holds && done < size; done += part) {
        part = size - done < sizeof held ? size - done : sizeof held;
        holds = ReadProcessMemory(GetCurrentProcess(), (const char *)variable + done, held, part, NULL) &&
                memcmp(held, (const char *)bytes + done, part) == 0;
    }
    return holds;
}

/* The linker has bound each import to one DLL, and the table of imports holds the address. */
const void *sly_find_dynamic_symbol(const void *user, const char *name)
{
    const char *const base = (const char *)module_at(user, GET_MODULE_HANDLE_EX_FLAG_UNCHANGED_REFCOUNT);
    if (!base)
        return NULL;
    const IMAGE_NT_HEADERS *const headers = (const void *)(base + ((const IMAGE_DOS_HEADER *)base)->e_lfanew);
    const DWORD start = headers->OptionalHeader.DataDirectory[IMAGE_DIRECTORY_ENTRY_IMPORT].VirtualAddress;
    for (const IMAGE_IMPORT_DESCRIPTOR *library = (const void *)(base + start); start && library->Name; library++) {
        const IMAGE_THUNK_DATA *wanted = (const void *)(base + library->OriginalFirstThunk);
        const void *const *bound = (const void *)(base + library->FirstThunk);
        for (; library->OriginalFirstThunk && wanted->u1.AddressOfData; wanted++, bound++)
            if (!IMAGE_SNAP_BY_ORDINAL(wanted->u1.Ordinal) &&
                strcmp(base + wanted->u1.AddressOfData + offsetof(IMAGE_IMPORT_BY_NAME, Name), name) == 0)
                return *bound;
    }
    return NULL;
}

/* A DLL always calls its own definition. */
bool sly_is_interposed(const void *address, const char *name)
{
    (void)address, (void)name;
    return false;
}

void sly_stay_loaded(void)
{
    static const char in_this_module = 0;
    (void)module_at(&in_this_module, GET_MODULE_HANDLE_EX_FLAG_PIN);
}
