// Compares two numbers by their bits, in the ascending order of keys.h, which it follows. CUDA has instructions for
// floats and doubles. An OpenCL device may flush denormals or lack doubles, so there they are compared as integers.
#ifdef SLEY_KEY_SIZE
typedef sley_key sley_merge_key;

#if SLEY_KEY_IS_REAL && SLEY_KEY_SIZE >= 4 && SLEY_WARP > 1
#if SLEY_KEY_SIZE == 4
#define sley_number_of sley_float_from_bits
#else
#define sley_number_of sley_double_from_bits
#endif

sley_inline bool sley_is_before(sley_key x, sley_key y)
{
    return !(sley_number_of(x) >= sley_number_of(y)) & (sley_number_of(x) == sley_number_of(x));
}

sley_inline bool sley_differ(sley_key x, sley_key y)
{
    return sley_is_before(x, y) | sley_is_before(y, x);
}

#else
sley_inline sley_key sley_rank_of(sley_key bits)
{
    const unsigned long infinities[] = {0, 0x7c00, 0x7f800000, 0, 0x7ff0000000000000};
    const sley_key_order ascending = {0, infinities[SLEY_KEY_SIZE / 2], ~0UL, 0};
    return sley_key_of(bits, &ascending);
}

sley_inline bool sley_is_before(sley_key x, sley_key y)
{
#if SLEY_KEY_IS_SIGNED && SLEY_KEY_SIZE == 8
    return (long)x < (long)y;
#elif SLEY_KEY_IS_SIGNED
    return (int)((unsigned)x << (32 - 8 * SLEY_KEY_SIZE)) < (int)((unsigned)y << (32 - 8 * SLEY_KEY_SIZE));
#else
    return sley_rank_of(x) < sley_rank_of(y);
#endif
}

sley_inline bool sley_differ(sley_key x, sley_key y)
{
    return sley_rank_of(x) != sley_rank_of(y);
}
#endif
#endif
