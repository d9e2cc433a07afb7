/* Between Sley's UTF-8 and Windows' UTF-16. */
#include "base/os/windows/win32.h"

#include <errno.h>
#include <wchar.h>

wchar_t *sly_wide_text(const char *text)
{
    const int count = MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, text, -1, NULL, 0);
    wchar_t *const wide = count > 0 ? malloc((size_t)count * sizeof *wide) : NULL;
    if (wide)
        MultiByteToWideChar(CP_UTF8, 0, text, -1, wide, count);
    else
        errno = count > 0 ? ENOMEM : EILSEQ;
    return wide;
}

void sly_add_wide(sly_text *text, const wchar_t *wide)
{
    const int count = (int)wcslen(wide);
    const int size = count > 0 ? WideCharToMultiByte(CP_UTF8, 0, wide, count, NULL, 0, NULL, NULL) : 0;
    char *const place = sly_text_extend(text, (size_t)size);
    if (place && size > 0)
        WideCharToMultiByte(CP_UTF8, 0, wide, count, place, size, NULL, NULL);
}

/* A long path needs the prefix \\?\, or \\?\UNC\ in place of a share's two backslashes. There is room for it. */
static void add_long_prefix(wchar_t *path, size_t length)
{
    const bool is_share = path[0] == L'\\';
    if (is_share && (path[2] == L'?' || path[2] == L'.'))
        return;
    const wchar_t *const prefix = is_share ? L"\\\\?\\UNC\\" : L"\\\\?\\";
    const size_t dropped = is_share ? 2 : 0;
    wmemmove(path + wcslen(prefix), path + dropped, length + 1 - dropped);
    wmemcpy(path, prefix, wcslen(prefix));
}

wchar_t *sly_wide_path(const char *path)
{
    enum { PREFIX_ROOM = 8, LONGEST_PLAIN = MAX_PATH - 13 /* the limit for a folder */ };
    wchar_t *const given = sly_wide_text(path);
    if (!given)
        return NULL;
    const DWORD room = GetFullPathNameW(given, 0, NULL, NULL);
    wchar_t *const full = room > 0 ? malloc((room + PREFIX_ROOM) * sizeof *full) : NULL;
    const DWORD length = full ? GetFullPathNameW(given, room, full, NULL) : 0;
    free(given);
    if (length == 0 || length >= room) {
        errno = room > 0 && !full ? ENOMEM : ENOENT;
        free(full);
        return NULL;
    }
    if (length > LONGEST_PLAIN)
        add_long_prefix(full, length);
    return full;
}
