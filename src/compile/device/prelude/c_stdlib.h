/* The pure functions of <stdlib.h> and <inttypes.h>, as glibc has them. They set no errno. */
/* NOLINTBEGIN: these are the library's own names. */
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
SLEY_DIVISION(intmax_t, imaxdiv_t, imaxdiv)

sley_inline int sley_digit_value(char digit)
{
    const int letter = sley_to_lower(digit);
    if (digit >= '0' && digit <= '9')
        return digit - '0';
    return letter >= 'a' && letter <= 'z' ? letter - 'a' + 10 : INT_MAX;
}

/* A number that is too large gives the nearest that the type has. */
static uint64_t sley_read_integer(const char *text, char **end, int base, bool is_signed, int bytes)
{
    const char *at = text;
    while (*at == ' ' || (*at >= '\t' && *at <= '\r'))
        at++;
    const bool is_negative = *at == '-';
    at += is_negative || *at == '+';
    if ((base == 0 || base == 16) && at[0] == '0' && sley_to_lower(at[1]) == 'x' && sley_digit_value(at[2]) < 16) {
        at += 2;
        base = 16;
    } else if (base == 0) {
        base = *at == '0' ? 8 : 10;
    }

    const uint64_t ones = UINT64_MAX >> (64 - 8 * bytes), most = is_signed ? ones / 2 + is_negative : ones;
    const char *const first = at;
    uint64_t size = 0;
    bool overflows = false;
    for (; base >= 2 && base <= 36 && sley_digit_value(*at) < base; at++) {
        overflows |= __builtin_mul_overflow(size, base, &size);
        overflows |= __builtin_add_overflow(size, sley_digit_value(*at), &size);
    }
    if (end)
        *end = (char *)(at == first ? text : at);
    if (overflows || size > most)
        return most;
    return is_negative ? -size : size;
}

#define SLEY_INTEGER_READER(T, name)                                     \
    sley_inline T name(const char *text, char **end, int base)           \
    {                                                                    \
        return sley_read_integer(text, end, base, (T)-1 < 0, sizeof(T)); \
    }
SLEY_INTEGER_READER(long, strtol)
SLEY_INTEGER_READER(long long, strtoll)
SLEY_INTEGER_READER(unsigned long, strtoul)
SLEY_INTEGER_READER(unsigned long long, strtoull)

#define SLEY_DECIMAL_READER(T, name)                                          \
    sley_inline T name(const char *text)                                      \
    {                                                                         \
        return (T)sley_read_integer(text, NULL, 10, true, sizeof((T)0 + 0L)); \
    }
SLEY_DECIMAL_READER(int, atoi)
SLEY_DECIMAL_READER(long, atol)
SLEY_DECIMAL_READER(long long, atoll)

/* Three steps of the C standard's sample generator give 11, 10 and 10 bits. */
sley_inline int rand_r(unsigned *seed)
{
    unsigned state = *seed, result = 0;
    for (int step = 0; step < 3; step++) {
        state = state * 1103515245 + 12345;
        result = result << 10 | (state >> 16 & (step == 0 ? 2047 : 1023));
    }
    *seed = state;
    return (int)result;
}

/* POSIX's generator of 48 bits. */
sley_inline uint64_t sley_step_rand48(unsigned short *state)
{
    const uint64_t old = (uint64_t)state[2] << 32 | (uint64_t)state[1] << 16 | state[0];
    const uint64_t next = (old * 0x5DEECE66D + 11) & 0xFFFFFFFFFFFF;
    for (int k = 0; k < 3; k++)
        state[k] = (unsigned short)(next >> 16 * k);
    return next;
}

sley_inline double erand48(unsigned short state[3])
{
    return sley_step_rand48(state) * 0x1p-48;
}

sley_inline long nrand48(unsigned short state[3])
{
    return (long)(sley_step_rand48(state) >> 17);
}

sley_inline long jrand48(unsigned short state[3])
{
    return (int32_t)(sley_step_rand48(state) >> 16);
}
/* NOLINTEND */
