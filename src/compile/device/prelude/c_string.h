/* The pure functions of <string.h> and <strings.h>. tree/builtins.c has memcpy and memset. */
/* NOLINTBEGIN: these are the library's own names. */
sley_inline int memcmp(const void *a, const void *b, size_t size)
{
    const unsigned char *const left = a, *const right = b;
    for (size_t k = 0; k < size; k++)
        if (left[k] != right[k])
            return left[k] - right[k];
    return 0;
}

sley_inline void *memmove(void *to, const void *from, size_t size)
{
    unsigned char *const target = to;
    const unsigned char *const source = from;
    const bool goes_down = target > source;
    for (size_t k = 0; k < size; k++)
        target[goes_down ? size - 1 - k : k] = source[goes_down ? size - 1 - k : k];
    return to;
}

sley_inline void *memchr(const void *bytes, int wanted, size_t size)
{
    for (const unsigned char *at = bytes; size > 0; at++, size--)
        if (*at == (unsigned char)wanted)
            return (void *)at;
    return NULL;
}

sley_inline size_t strlen(const char *text)
{
    size_t length = 0;
    while (text[length])
        length++;
    return length;
}

sley_inline int strncmp(const char *a, const char *b, size_t most)
{
    for (size_t k = 0; k < most; k++)
        if (a[k] != b[k] || !a[k])
            return (unsigned char)a[k] - (unsigned char)b[k];
    return 0;
}

sley_inline int strcmp(const char *a, const char *b)
{
    return __builtin_strncmp(a, b, SIZE_MAX);
}

sley_inline char *strchr(const char *text, int wanted)
{
    for (; *text != (char)wanted; text++)
        if (!*text)
            return NULL;
    return (char *)text;
}

sley_inline char *strcpy(char *to, const char *from)
{
    return __builtin_memcpy(to, from, __builtin_strlen(from) + 1);
}

sley_inline size_t strnlen(const char *text, size_t most)
{
    size_t length = 0;
    while (length < most && text[length])
        length++;
    return length;
}

sley_inline char *strncpy(char *to, const char *from, size_t size)
{
    const size_t length = __builtin_strnlen(from, size);
    __builtin_memset(to + length, 0, size - length);
    return __builtin_memcpy(to, from, length);
}

sley_inline char *strncat(char *to, const char *from, size_t most)
{
    char *const end = to + __builtin_strlen(to);
    const size_t length = __builtin_strnlen(from, most);
    __builtin_memcpy(end, from, length);
    end[length] = 0;
    return to;
}

sley_inline char *strcat(char *to, const char *from)
{
    return __builtin_strncat(to, from, SIZE_MAX);
}

sley_inline char *strrchr(const char *text, int wanted)
{
    const char *found = NULL;
    do {
        if (*text == (char)wanted)
            found = text;
    } while (*text++);
    return (char *)found;
}

sley_inline char *strstr(const char *text, const char *wanted)
{
    const size_t length = __builtin_strlen(wanted);
    for (; __builtin_strncmp(text, wanted, length) != 0; text++)
        if (!*text)
            return NULL;
    return (char *)text;
}

sley_inline size_t sley_span(const char *text, const char *set, bool is_inside)
{
    size_t length = 0;
    while (text[length] && (__builtin_strchr(set, text[length]) != NULL) == is_inside)
        length++;
    return length;
}

sley_inline size_t strspn(const char *text, const char *set)
{
    return sley_span(text, set, true);
}

sley_inline size_t strcspn(const char *text, const char *set)
{
    return sley_span(text, set, false);
}

sley_inline char *strpbrk(const char *text, const char *set)
{
    text += sley_span(text, set, false);
    return *text ? (char *)text : NULL;
}

sley_inline int strncasecmp(const char *a, const char *b, size_t most)
{
    for (size_t k = 0; k < most; k++) {
        const int difference = sley_to_lower((unsigned char)a[k]) - sley_to_lower((unsigned char)b[k]);
        if (difference != 0 || !a[k])
            return difference;
    }
    return 0;
}

sley_inline int strcasecmp(const char *a, const char *b)
{
    return __builtin_strncasecmp(a, b, SIZE_MAX);
}

/* For parse/format.c. */
sley_inline bool sley_is_same_string(const char *a, const char *b)
{
    while (*a && *a == *b)
        a++, b++;
    return *a == *b;
}

static void sley_print_string(const char *text, int width, int precision, bool is_left_aligned)
{
    int length = 0;
    while (length != precision && text[length])
        length++;
    const int total = __builtin_abs(width) > length ? __builtin_abs(width) : length;
    const int first = is_left_aligned || width < 0 ? 0 : total - length;
    for (int k = 0; k < total; k++)
        __builtin_printf("%c", k >= first && k < first + length ? text[k - first] : ' ');
}

/* NOLINTEND */
