#include "base/os/process.h"

#include "base/os/lock.h"
#include "base/os/module.h"
#include "base/os/windows/win32.h"
#include "base/util.h"

#include <errno.h>

/* What the C library gives to wmain. NOLINTNEXTLINE(bugprone-reserved-identifier) */
int __wgetmainargs(int *count, wchar_t ***arguments, wchar_t ***environment, int expands_wildcards, int *mode);

int sly_process_id(void)
{
    return (int)GetCurrentProcessId();
}

static sly_text own_path;

static void find_own_path(void)
{
    (void)sly_find_own_path(&own_path);
}

const char *sly_program_name(void)
{
    static sly_once once;
    sly_call_once(&once, find_own_path);
    return own_path.data ? own_path.data + sly_folder_length(own_path.data) : "";
}

char *const *sly_utf8_arguments(char *const *given)
{
    static char **arguments; /* they last as long as the process */
    wchar_t **wide = NULL, **environment;
    int count = 0;
    (void)given;
    (void)__wgetmainargs(&count, &wide, &environment, true, &(int){0});
    arguments = wide ? calloc((size_t)count + 1, sizeof *arguments) : NULL;
    for (int k = 0; arguments && k < count; k++) {
        sly_text argument = {0};
        sly_add_wide(&argument, wide[k]);
        if (!(arguments[k] = argument.data))
            return NULL;
    }
    return arguments;
}

void sly_at_fork(void (*before)(void), void (*in_parent)(void), void (*in_child)(void))
{
    (void)before, (void)in_parent, (void)in_child;
}

/* Through the C library's own DLL. The atexit that is linked into a DLL waits until that is unloaded, when the other
 * threads have been killed. */
bool sly_at_exit(void (*function)(void))
{
#ifdef _UCRT
    const void *const found = sly_symbol_in(GetModuleHandleW(L"ucrtbase.dll"), "_crt_atexit");
#else
    const void *const found = sly_symbol_in(GetModuleHandleW(L"msvcrt.dll"), "atexit");
#endif
    int (*add)(void (*function)(void));
    memcpy(&add, &found, sizeof add);
    sly_stay_loaded();
    return add && add(function) == 0;
}

const char *sly_find_watcher(void)
{
    if (GetModuleHandleW(L"libclang_rt.asan_dynamic-x86_64.dll"))
        return "a sanitizer";
    return IsDebuggerPresent() ? "a debugger" : NULL;
}

static void remove_file_in(const char *name, const sly_file_facts *facts, void *folder)
{
    sly_text path = {0};
    (void)facts;
    sly_text_format(&path, "%s/%s", *(const char **)folder, name);
    if (!path.failed)
        (void)sly_remove_file(path.data);
    sly_text_free(&path);
}

void sly_remove_folder(const char *path)
{
    wchar_t *const wide = sly_wide_path(path);
    if (wide && sly_visit_folder(path, remove_file_in, (void *)&path))
        RemoveDirectoryW(wide);
    free(wide);
}

#define FOLDER_NAME "sley-build-%lu-%jx"

static bool has_ended(DWORD id)
{
    HANDLE process = OpenProcess(SYNCHRONIZE, FALSE, id);
    if (!process)
        return GetLastError() == ERROR_INVALID_PARAMETER;
    const bool is_over = WaitForSingleObject(process, 0) == WAIT_OBJECT_0;
    CloseHandle(process);
    return is_over;
}

/* A process can't delete a DLL that it has loaded, or a log that a console still holds. So a later one does. */
static void remove_if_abandoned(const char *name, const WIN32_FIND_DATAW *entry, void *parent)
{
    char *end, expected[64];
    const char *const number = strpbrk(name, "0123456789");
    if (!number || entry->dwFileAttributes & FILE_ATTRIBUTE_REPARSE_POINT)
        return;
    const DWORD id = strtoul(number, &end, 10);
    (void)snprintf(expected, sizeof expected, FOLDER_NAME, id, (uintmax_t)strtoull(end + (*end != '\0'), NULL, 16));
    if (strcmp(name, expected) != 0 || !has_ended(id))
        return;
    sly_text path = {0};
    sly_text_format(&path, "%s%s", ((const sly_text *)parent)->data, name);
    if (!path.failed && sly_check_writers(path.data, -1, true) == SLEY_OK)
        sly_remove_folder(path.data);
    sly_text_free(&path);
}

sley_status sly_make_private_folder(sly_text *path)
{
    static atomic_flag has_swept = ATOMIC_FLAG_INIT;
    wchar_t wide[MAX_PATH + 2];
    sly_text parent = {0};
    const DWORD length = GetTempPathW(SLY_LENGTH(wide), wide);
    if (length == 0 || length >= SLY_LENGTH(wide))
        return sly_fail(SLEY_ERROR_IO, "there is no folder for temporary files: set TMP");
    sly_add_wide(&parent, wide);
    if (!parent.failed && !atomic_flag_test_and_set(&has_swept))
        (void)sly_visit_entries(parent.data, remove_if_abandoned, &parent);

    sley_status status = sly_text_status(&parent);
    for (bool is_made = false; status == SLEY_OK && !is_made;) {
        path->size = 0;
        sly_text_format(path, "%s" FOLDER_NAME, parent.data, GetCurrentProcessId(), (uintmax_t)sly_nanoseconds());
        status = sly_text_status(path);
        if (status == SLEY_OK && !(is_made = sly_create_private_folder(path->data)) && errno != EEXIST)
            status = sly_fail(SLEY_ERROR_IO, "can't make a folder in %s: %s", parent.data, sly_errno_text(errno));
    }
    sly_text_free(&parent);
    return status;
}
