#include "base/os/windows/win32.h"
#include "base/util.h"

#include <errno.h>
#include <fcntl.h>
#include <io.h>

/* A network share refuses much larger reads and writes. */
enum { MOST_BYTES_AT_ONCE = 16 << 20 };

HANDLE sly_open_handle(const char *path, DWORD access, DWORD creation, void *security)
{
    const DWORD sharing = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE;
    SECURITY_ATTRIBUTES attributes = {sizeof attributes, security, FALSE};
    const DWORD flags = creation == OPEN_EXISTING ? FILE_FLAG_BACKUP_SEMANTICS /* it may be a folder */ : 0;
    wchar_t *const wide = sly_wide_path(path);
    if (!wide)
        return INVALID_HANDLE_VALUE;
    HANDLE file = CreateFileW(wide, access, sharing, &attributes, creation, FILE_ATTRIBUTE_NORMAL | flags, NULL);
    if (file == INVALID_HANDLE_VALUE)
        sly_set_errno();
    free(wide);
    return file;
}

int sly_descriptor_for(HANDLE file)
{
    if (file == INVALID_HANDLE_VALUE)
        return -1;
    const int descriptor = _open_osfhandle((intptr_t)file, _O_NOINHERIT);
    if (descriptor < 0)
        CloseHandle(file);
    return descriptor;
}

HANDLE sly_handle_of(int descriptor)
{
    return (HANDLE)_get_osfhandle(descriptor);
}

sly_file_facts sly_facts_from(DWORD attributes, DWORD size_high, DWORD size_low, FILETIME modified)
{
    static const uint64_t ticks_before_1970 = 116444736000000000; /* of 100 ns, from 1601 */
    const uint64_t ticks = (uint64_t)modified.dwHighDateTime << 32 | modified.dwLowDateTime;
    return (sly_file_facts){attributes & FILE_ATTRIBUTE_DIRECTORY ? SLY_FOLDER : SLY_REGULAR_FILE,
                            (sley_index)size_high << 32 | size_low, (int64_t)((ticks - ticks_before_1970) * 100)};
}

static bool examine(HANDLE file, sly_file_facts *facts)
{
    BY_HANDLE_FILE_INFORMATION found;
    *facts = (sly_file_facts){.kind = SLY_OTHER_FILE};
    if (GetFileType(file) != FILE_TYPE_DISK)
        return true;
    if (!GetFileInformationByHandle(file, &found))
        return sly_set_errno();
    *facts = sly_facts_from(found.dwFileAttributes, found.nFileSizeHigh, found.nFileSizeLow, found.ftLastWriteTime);
    return true;
}

bool sly_examine_path(const char *path, sly_file_facts *facts)
{
    HANDLE file = sly_open_handle(path, FILE_READ_ATTRIBUTES, OPEN_EXISTING, NULL);
    if (file == INVALID_HANDLE_VALUE)
        return false;
    const bool is_examined = examine(file, facts);
    CloseHandle(file);
    return is_examined;
}

bool sly_examine_file(int descriptor, sly_file_facts *facts)
{
    return examine(sly_handle_of(descriptor), facts);
}

int sly_open_to_read(const char *path)
{
    return sly_descriptor_for(sly_open_handle(path, GENERIC_READ, OPEN_EXISTING, NULL));
}

int sly_create_file(const char *path)
{
    return sly_descriptor_for(sly_open_handle(path, GENERIC_WRITE, CREATE_ALWAYS, NULL));
}

bool sly_close_file(int descriptor)
{
    return _close(descriptor) == 0;
}

static DWORD at_once(size_t size)
{
    return size < MOST_BYTES_AT_ONCE ? (DWORD)size : MOST_BYTES_AT_ONCE;
}

sley_index sly_read_some(int descriptor, void *bytes, size_t size)
{
    DWORD count = 0;
    sly_file_facts facts;
    if (ReadFile(sly_handle_of(descriptor), bytes, at_once(size), &count, NULL) || GetLastError() == ERROR_BROKEN_PIPE)
        return count;
    sly_set_errno();
    if (sly_examine_file(descriptor, &facts) && facts.kind == SLY_FOLDER)
        errno = EISDIR;
    return -1;
}

sley_index sly_write_some(int descriptor, const void *bytes, size_t size)
{
    DWORD count = 0;
    if (WriteFile(sly_handle_of(descriptor), bytes, at_once(size), &count, NULL))
        return count;
    sly_set_errno();
    return -1;
}

bool sly_seek(int descriptor, sley_index position)
{
    return _lseeki64(descriptor, position, SEEK_SET) >= 0;
}

bool sly_sync_file(int descriptor)
{
    return FlushFileBuffers(sly_handle_of(descriptor)) || sly_set_errno();
}

sley_index sly_file_size_limit(void)
{
    return INT64_MAX;
}

void sly_touch_file(int descriptor)
{
    const DWORD sharing = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE;
    HANDLE file = ReOpenFile(sly_handle_of(descriptor), FILE_WRITE_ATTRIBUTES, sharing, 0);
    FILETIME now;
    if (file == INVALID_HANDLE_VALUE)
        return;
    GetSystemTimeAsFileTime(&now);
    SetFileTime(file, NULL, NULL, &now);
    CloseHandle(file);
}

bool sly_remove_file(const char *path)
{
    wchar_t *const wide = sly_wide_path(path);
    const bool is_removed = wide && (DeleteFileW(wide) || sly_set_errno());
    free(wide);
    return is_removed;
}
