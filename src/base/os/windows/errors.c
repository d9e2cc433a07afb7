#include "base/os/windows/win32.h"
#include "base/util.h"

#include <errno.h>

/* An errno value for one of the system's errors that has no other. */
enum { FIRST_SYSTEM_ERRNO = 1 << 16 };

static int errno_for(DWORD error)
{
    switch (error) {
    case ERROR_FILE_NOT_FOUND:
    case ERROR_PATH_NOT_FOUND:
        return ENOENT;
    case ERROR_FILE_EXISTS:
    case ERROR_ALREADY_EXISTS:
        return EEXIST;
    case ERROR_ACCESS_DENIED:
        return EACCES;
    case ERROR_NOT_ENOUGH_MEMORY:
    case ERROR_OUTOFMEMORY:
        return ENOMEM;
    case ERROR_DISK_FULL:
    case ERROR_HANDLE_DISK_FULL:
        return ENOSPC;
    default:
        return FIRST_SYSTEM_ERRNO + (int)(error & 0xffff);
    }
}

bool sly_set_errno(void)
{
    errno = errno_for(GetLastError());
    return false;
}

const char *sly_system_error_text(DWORD error)
{
    enum { LONGEST = 256 };
    static _Thread_local char text[3 * LONGEST];
    wchar_t wide[LONGEST];
    const DWORD flags = FORMAT_MESSAGE_FROM_SYSTEM | FORMAT_MESSAGE_IGNORE_INSERTS | FORMAT_MESSAGE_MAX_WIDTH_MASK;
    DWORD length = FormatMessageW(flags, NULL, error, 0, wide, LONGEST, NULL);
    while (length > 0 && wcschr(L" .\r\n", wide[length - 1]))
        wide[--length] = 0;
    if (length == 0 || !WideCharToMultiByte(CP_UTF8, 0, wide, -1, text, sizeof text, NULL, NULL))
        (void)snprintf(text, sizeof text, "Windows error %lu", error);
    return text;
}

const char *sly_errno_text(int number)
{
    if (number >= FIRST_SYSTEM_ERRNO)
        return sly_system_error_text((DWORD)(number - FIRST_SYSTEM_ERRNO));
    return number == EILSEQ ? "the name is not in UTF-8" : strerror(number); /* whose text is each thread's own */
}
