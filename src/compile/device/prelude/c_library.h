/* The pure functions of <string.h> and <stdlib.h>, and gcc's on bits. tree/builtins.c has those that devices provide.
 */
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

#define SLEY_DIVISION(T, Result, name)                           \
    typedef struct {                                             \
        T quot, rem;                                             \
    } Result;                                                    \
    sley_inline Result name(T dividend, T divisor)               \
    {                                                            \
        return (Result){dividend / divisor, dividend % divisor}; \
    }
SLEY_DIVISION(int, div_t, div)
SLEY_DIVISION(long, ldiv_t, ldiv)
SLEY_DIVISION(long long, lldiv_t, lldiv)

#define SLEY_BIT_FUNCTIONS(T, suffix)                                  \
    sley_inline int __builtin_ctz##suffix(unsigned T bits)             \
    {                                                                  \
        return __builtin_popcount##suffix((bits & -bits) - 1);         \
    }                                                                  \
    sley_inline int __builtin_ffs##suffix(T bits)                      \
    {                                                                  \
        return bits ? __builtin_ctz##suffix((unsigned T)bits) + 1 : 0; \
    }                                                                  \
    sley_inline int __builtin_parity##suffix(unsigned T bits)          \
    {                                                                  \
        return __builtin_popcount##suffix(bits) & 1;                   \
    }
SLEY_BIT_FUNCTIONS(int, )
SLEY_BIT_FUNCTIONS(long, l)
SLEY_BIT_FUNCTIONS(long long, ll)

sley_inline uint16_t __builtin_bswap16(uint16_t bits)
{
    return (uint16_t)(bits << 8 | bits >> 8);
}

sley_inline uint32_t __builtin_bswap32(uint32_t bits)
{
    return (uint32_t)__builtin_bswap16((uint16_t)bits) << 16 | __builtin_bswap16((uint16_t)(bits >> 16));
}

sley_inline uint64_t __builtin_bswap64(uint64_t bits)
{
    return (uint64_t)__builtin_bswap32((uint32_t)bits) << 32 | __builtin_bswap32((uint32_t)(bits >> 32));
}
/* NOLINTEND */
