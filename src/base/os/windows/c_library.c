#include "base/os/locale.h"
#include "base/os/lock.h"
#include "base/os/windows/win32.h"

#include <locale.h>
#include <malloc.h>

int64_t sly_nanoseconds(void)
{
    LARGE_INTEGER now, rate;
    QueryPerformanceFrequency(&rate);
    QueryPerformanceCounter(&now);
    return now.QuadPart / rate.QuadPart * 1000000000 + now.QuadPart % rate.QuadPart * 1000000000 / rate.QuadPart;
}

typedef struct kept_value {
    sly_text text;
    struct kept_value *next;
} kept_value;

/* Callers may keep a variable's value, as they may getenv's. So each distinct one lasts as long as the process. */
static const char *keep_value(sly_text *text)
{
    static sly_mutex lock;
    static kept_value *values;
    sly_lock_mutex(&lock);
    kept_value *kept = values;
    while (kept && strcmp(kept->text.data, text->data) != 0)
        kept = kept->next;
    if (!kept && (kept = malloc(sizeof *kept))) {
        *kept = (kept_value){*text, values};
        *text = (sly_text){0};
        values = kept;
    }
    sly_unlock_mutex(&lock);
    return kept ? kept->text.data : NULL;
}

const char *sly_variable(const char *name)
{
    wchar_t wide_name[128];
    const bool fits = MultiByteToWideChar(CP_UTF8, 0, name, -1, wide_name, SLY_LENGTH(wide_name));
    const DWORD room = fits ? GetEnvironmentVariableW(wide_name, NULL, 0) : 0;
    wchar_t *const wide = room > 1 ? calloc(room, sizeof *wide) : NULL;
    sly_text text = {0};
    if (wide && GetEnvironmentVariableW(wide_name, wide, room) < room)
        sly_add_wide(&text, wide);
    const char *const value = text.size > 0 ? keep_value(&text) : NULL;
    sly_text_free(&text);
    free(wide);
    return value;
}

void *sly_allocate_aligned(size_t alignment, size_t size)
{
    return _aligned_malloc(size, alignment);
}

void sly_free_aligned(void *memory)
{
    _aligned_free(memory);
}

void *memmem(const void *bytes, size_t size, const void *part, size_t part_size)
{
    for (size_t at = 0; at + part_size <= size; at++)
        if (memcmp((const char *)bytes + at, part, part_size) == 0)
            return (void *)((uintptr_t)bytes + at);
    return NULL;
}

char *stpcpy(char *to, const char *from)
{
    const size_t length = strlen(from);
    return (char *)memcpy(to, from, length + 1) + length;
}

char *strcasestr(const char *text, const char *part)
{
    const size_t length = strlen(part);
    for (; _strnicmp(text, part, length) != 0; text++)
        if (!*text)
            return NULL;
    return (char *)(uintptr_t)text;
}

char *strchrnul(const char *text, int character)
{
    return (char *)(uintptr_t)(text + strcspn(text, (const char[]){(char)character, '\0'}));
}

/* With msvcrt.dll, _configthreadlocale fails, and setlocale would reach other threads. */
sley_status sly_call_in_c_locale(sley_status (*function)(void *argument), void *argument)
{
    const int sharing = _configthreadlocale(_ENABLE_PER_THREAD_LOCALE);
    if (sharing == -1)
        return function(argument);
    wchar_t *const callers = _wcsdup(_wsetlocale(LC_ALL, NULL));
    const bool is_switched = callers && _wsetlocale(LC_ALL, L"C");
    const sley_status status = is_switched ? function(argument) : sly_out_of_memory();
    if (is_switched)
        (void)_wsetlocale(LC_ALL, callers);
    (void)_configthreadlocale(sharing);
    free(callers);
    return status;
}

static char *with_point(char *number, char from, char to)
{
    char *const point = strchr(number, from);
    if (point)
        *point = to;
    return number;
}

char *sly_with_locale_point(char *number)
{
    return with_point(number, '.', *localeconv()->decimal_point);
}

char *sly_with_c_point(char *number)
{
    return with_point(number, *localeconv()->decimal_point, '.');
}
