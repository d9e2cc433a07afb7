/* What the files for Windows share. They call only the wide functions, so no code page matters. */
#ifndef SLY_BASE_OS_WINDOWS_WIN32_H
#define SLY_BASE_OS_WINDOWS_WIN32_H

#include "base/os/file.h"

#undef _WIN32_WINNT
#define _WIN32_WINNT 0x0A00 /* Windows 10 */
#define WIN32_LEAN_AND_MEAN
#include <windows.h>

/* Sets errno from GetLastError, and returns false. */
bool sly_set_errno(void);

/* The system's words for one of its errors, valid until this thread's next call. */
const char *sly_system_error_text(DWORD error);

/* The results are to be freed. They are NULL, with errno, for text that is not UTF-8 and for lack of memory. The path
 * is absolute, and may be longer than MAX_PATH. */
wchar_t *sly_wide_text(const char *text);
wchar_t *sly_wide_path(const char *path);

/* Appends the text in UTF-8. */
void sly_add_wide(sly_text *text, const wchar_t *wide);

/* Others may read, write and delete the file meanwhile, as on POSIX. `security` may be NULL. INVALID_HANDLE_VALUE sets
 * errno. */
HANDLE sly_open_handle(const char *path, DWORD access, DWORD creation, void *security);

/* The descriptor owns the handle, which may be invalid. */
int sly_descriptor_for(HANDLE file);
HANDLE sly_handle_of(int descriptor);

sly_file_facts sly_facts_from(DWORD attributes, DWORD size_high, DWORD size_low, FILETIME modified);

/* Calls `visit` for each name in a folder but . and .., and does not follow links. */
typedef void sly_entry_visitor(const char *name, const WIN32_FIND_DATAW *entry, void *context);
bool sly_visit_entries(const char *path, sly_entry_visitor *visit, void *context);

bool sly_is_absolute(const char *path);

/* Appends the path of a regular file in the first absolute folder of PATH that has one of that name. */
bool sly_find_on_path(sly_text *path, const char *name);

/* A security descriptor that lets in this user and administrators alone, for LocalFree; NULL, with errno, on error. */
void *sly_private_security(void);

/* Fails with EEXIST if the name is taken. */
bool sly_create_private_folder(const char *path);

#endif
