/* gcc's and clang's functions on bits. tree/builtins.c has popcount and clz. */
/* NOLINTBEGIN: these are the library's own names. */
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
    }                                                                  \
    sley_inline int __builtin_clrsb##suffix(T bits)                    \
    {                                                                  \
        const unsigned T plain = bits < 0 ? ~bits : bits;              \
        return __builtin_clz##suffix(plain << 1 | 1);                  \
    }                                                                  \
    sley_inline int ffs##suffix(T bits)                                \
    {                                                                  \
        return __builtin_ffs##suffix(bits);                            \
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

#define SLEY_ROTATIONS(width)                                                                          \
    sley_inline uint##width##_t __builtin_rotateleft##width(uint##width##_t bits, uint##width##_t by)  \
    {                                                                                                  \
        return (uint##width##_t)(bits << (by & (width - 1)) | bits >> (-by & (width - 1)));            \
    }                                                                                                  \
    sley_inline uint##width##_t __builtin_rotateright##width(uint##width##_t bits, uint##width##_t by) \
    {                                                                                                  \
        return __builtin_rotateleft##width(bits, -by);                                                 \
    }
SLEY_ROTATIONS(32)
SLEY_ROTATIONS(64)

/* For parse/library.c. Each takes two operands and the stored result, and says whether that is not the true one. */
typedef struct {
    uint64_t low;
    int64_t high; /* -1 or 0 */
} sley_wide_integer;

sley_inline sley_wide_integer sley_widen(uint64_t bits, bool is_signed)
{
    return (sley_wide_integer){bits, is_signed ? (int64_t)bits >> 63 : 0};
}

sley_inline bool sley_add_overflows(sley_wide_integer a, sley_wide_integer b, sley_wide_integer stored)
{
    return a.low + b.low != stored.low || a.high + b.high + (a.low + b.low < a.low) != stored.high;
}

sley_inline bool sley_sub_overflows(sley_wide_integer a, sley_wide_integer b, sley_wide_integer stored)
{
    return a.low - b.low != stored.low || a.high - b.high - (a.low < b.low) != stored.high;
}

sley_inline bool sley_mul_overflows(sley_wide_integer a, sley_wide_integer b, sley_wide_integer stored)
{
    const uint64_t x = a.high ? -a.low : a.low, y = b.high ? -b.low : b.low;
    const uint64_t large = x > y ? x : y, small = x > y ? y : x;
    const uint64_t upper = (large >> 32) * small + ((large & UINT32_MAX) * small >> 32);
    const int64_t sign = small == 0 ? 0 : a.high ^ b.high;
    return small >> 32 || upper >> 32 || a.low * b.low != stored.low || sign != stored.high;
}
/* NOLINTEND */
