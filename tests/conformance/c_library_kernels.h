#ifndef TESTS_C_LIBRARY_KERNELS_H
#define TESTS_C_LIBRARY_KERNELS_H
#include <ctype.h>
#include <inttypes.h>
#include <limits.h>
#include <math.h>
#include <sley/sley.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#pragma GCC system_header
SLEY_SOURCE(c_library_kernels)

/* Each function fills a row of results for a case's number, on the host and on the device. */
enum { ROW = 64, TEXTS = 18, NUMBERS = 16 };

/* clang-format off */
/* NOLINTBEGIN: these call what careful code avoids. */
static const char texts[TEXTS][24] = {"", "a", "abc", "ABC", "abcabd", "bd", " \t-42x", "+0x1fg", "0x", "017", "zz9", "\xe9t\xe9",
                                      "9223372036854775807", "9223372036854775808", "-9223372036854775809",
                                      "18446744073709551616", "-1", "- 1"};
static const long numbers[NUMBERS] = {0, 1, -1, 2, -3, 127, 255, 65536, INT_MAX, INT_MIN, UINT_MAX, 1LL << 32, 3037000500,
                                      LONG_MAX, LONG_MIN, 0x123456789abcdef0};

static inline int sign_of(int x) { return (x > 0) - (x < 0); }
static inline long place_of(const void *found, const char *text) { return found ? (const char *)found - text : -1; }

static inline long hash_of_bytes(const char *bytes, int size)
{
    unsigned long hash = 0;
    while (size-- > 0)
        hash = 131 * hash + (unsigned char)*bytes++;
    return (long)hash;
}

static inline void use_strings(long *to, int n)
{
    const char *const a = texts[n / TEXTS], *const b = texts[n % TEXTS];
    char copy[64], *end;
    *to++ = sign_of(strcmp(a, b)); *to++ = sign_of(strncmp(a, b, 2)); *to++ = sign_of(memcmp(a, b, 5));
#ifdef _WIN32 /* Wine orders other bytes than ASCII's as signed */
    if (a[0] >= 0 && b[0] >= 0)
#endif
    {
        *to++ = sign_of(strcasecmp(a, b)); *to++ = sign_of(strncasecmp(a, b, 3));
    }
    *to++ = strlen(a); *to++ = strnlen(a, n % 5); *to++ = strspn(a, b); *to++ = strcspn(a, b);
    *to++ = place_of(strchr(a, b[0]), a); *to++ = place_of(strrchr(a, b[0]), a); *to++ = place_of(memchr(a, b[1], 8), a);
    *to++ = place_of(strstr(a, b), a); *to++ = place_of(strpbrk(a, b), a);
    memset(copy, '.', sizeof copy);
    strncpy(copy + 50, a, n % 7); strcpy(copy, a); strcat(copy, b); strncat(copy, a, 2); memmove(copy + n % 3, copy + 1, 9);
    *to++ = hash_of_bytes(copy, sizeof copy);

#ifdef _WIN32 /* whose C library departs from C over these */
    if (strcmp(a, "0x") == 0 || strcmp(a, "-9223372036854775809") == 0)
        return;
#endif
    static const int bases[] = {0, 2, 8, 10, 16, 36};
    *to++ = strtol(a, &end, bases[n % 6]); *to++ = end - a;
    *to++ = strtoul(a, &end, bases[n % 6]); *to++ = end - a;
    *to++ = strtoll(a, NULL, 10); *to++ = strtoull(a, NULL, 0);
    if (strlen(a) < 9) {
        *to++ = atoi(a); *to++ = atol(a); *to++ = atoll(a);
    }
}

static inline void use_characters(long *to, int n)
{
    const int c = n - 1;
    *to++ = !!isalnum(c); *to++ = !!isalpha(c); *to++ = !!isblank(c); *to++ = !!iscntrl(c); *to++ = !!isdigit(c);
    *to++ = !!isgraph(c); *to++ = !!islower(c); *to++ = !!isprint(c); *to++ = !!ispunct(c); *to++ = !!isspace(c);
    *to++ = !!isupper(c); *to++ = !!isxdigit(c); *to++ = tolower(c); *to++ = toupper(c);
#ifndef _WIN32 /* only glibc takes a negative char */
    *to++ = tolower((char)c); *to++ = toupper((unsigned char)c);
#endif
}

#define OVERFLOWS(name, a, b, T) { T result; *to++ = __builtin_##name##_overflow(a, b, &result); *to++ = result; }

static inline void use_integers(long *to, int n)
{
    const long a = numbers[n / NUMBERS], b = numbers[n % NUMBERS];
    const unsigned long u = a, v = b;
    OVERFLOWS(add, a, b, long) OVERFLOWS(add, u, b, long) OVERFLOWS(add, u, v, unsigned long) OVERFLOWS(add, (int)a, (unsigned)b, int)
    OVERFLOWS(sub, a, b, long) OVERFLOWS(sub, u, v, long) OVERFLOWS(sub, a, v, unsigned long) OVERFLOWS(sub, a, b, unsigned char)
    OVERFLOWS(mul, a, b, long) OVERFLOWS(mul, u, v, unsigned long) OVERFLOWS(mul, (int)a, (int)b, unsigned) OVERFLOWS(mul, a, (short)b, short)
    OVERFLOWS(sadd, a, b, int) OVERFLOWS(usubl, a, b, unsigned long) OVERFLOWS(smulll, a, b, long long) OVERFLOWS(umul, a, b, unsigned)
    *to++ = __builtin_popcount(a); *to++ = __builtin_popcountll(u ^ v); *to++ = __builtin_parity(a); *to++ = __builtin_parityl(u);
    *to++ = __builtin_clz(a | 1); *to++ = __builtin_clzl(u | 1); *to++ = __builtin_ctz(a | INT_MIN); *to++ = __builtin_ctzll(a | LONG_MIN);
    *to++ = __builtin_ffs(a); *to++ = __builtin_ffsl(a);
    *to++ = __builtin_clrsb(a); *to++ = __builtin_clrsbl(a);
    *to++ = __builtin_bswap16(a); *to++ = __builtin_bswap32(a); *to++ = __builtin_bswap64(a);
    *to++ = abs((int)a / 2); *to++ = labs(a / 2); *to++ = llabs(b / 2);
    if (b > 0) {
        *to++ = ldiv(a, b).quot; *to++ = lldiv(a, b).rem; *to++ = imaxdiv(a, b).quot; *to++ = div(a, n + 1).rem;
    }

#ifndef _WIN32 /* whose C library lacks these */
    *to++ = ffs(b); *to++ = ffsll(b);
    unsigned seed = u;
    unsigned short state[3] = {u, v, n};
    *to++ = rand_r(&seed); *to++ = seed;
    *to++ = nrand48(state); *to++ = jrand48(state); *to++ = erand48(state) * 0x1p48;

    int sign;
    (void)lgamma_r((n - 128) / 4.0, &sign);
    *to++ = sign; *to++ = __builtin_powi(2, n % 9 - 4) * 16; *to++ = !!finite(1.0 / (n % 2));
#endif
}
/* NOLINTEND */
/* clang-format on */

SLEY_KERNEL(try_strings, (n), inout(long, 2, to))
{
    use_strings(&sley_at(to, n, 0), (int)n);
}

SLEY_KERNEL(try_characters, (n), inout(long, 2, to))
{
    use_characters(&sley_at(to, n, 0), (int)n);
}

SLEY_KERNEL(try_integers, (n), inout(long, 2, to))
{
    use_integers(&sley_at(to, n, 0), (int)n);
}

#endif
