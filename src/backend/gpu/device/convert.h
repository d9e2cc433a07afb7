// Converts a number by the rules in sley/data.h. For each side, backend/gpu/builtin.c defines the type of a
// part, and one of BOOL, SIGNED, UNSIGNED, HALF, REAL and COMPLEX.
#if SLEY_FROM_COMPLEX
typedef struct sley_from_item {
    SLEY_FROM_PART real, imaginary;
} sley_from_item;
#else
typedef SLEY_FROM_PART sley_from_item;
#endif

#if SLEY_TO_COMPLEX
typedef struct sley_to_item {
    SLEY_TO_PART real, imaginary;
} sley_to_item;
#else
typedef SLEY_TO_PART sley_to_item;
#endif

sley_inline sley_to_item sley_convert(sley_from_item item)
{
#if SLEY_FROM_COMPLEX
    const SLEY_FROM_PART real = item.real, imaginary = item.imaginary;
#elif SLEY_FROM_HALF
    const float real = sley_from_half(item), imaginary = 0;
#elif SLEY_FROM_BOOL
    const int real = item != 0, imaginary = 0;
#else
    const SLEY_FROM_PART real = item, imaginary = 0;
#endif

#if SLEY_TO_COMPLEX
    const sley_to_item result = {(SLEY_TO_PART)real, (SLEY_TO_PART)imaginary};
    return result;
#elif SLEY_TO_BOOL
    return real != 0 || imaginary != 0;
#elif SLEY_TO_HALF && (SLEY_FROM_REAL || SLEY_FROM_COMPLEX)
    return sley_to_half(real);
#elif SLEY_TO_HALF
    return sley_to_half((float)real); // whatever a float would round is too large for a half
#elif !SLEY_TO_REAL && (SLEY_FROM_HALF || SLEY_FROM_REAL || SLEY_FROM_COMPLEX)
#if SLEY_TO_SIGNED
    const sley_to_item most = ~0UL >> (65 - 8 * sizeof(sley_to_item)), least = -most - 1;
#else
    const sley_to_item most = ~0UL, least = 0;
#endif
    if (real >= most)
        return most;
    if (real > least)
        return (sley_to_item)real;
    return real == real ? least : (sley_to_item)0;
#else
    return (sley_to_item)real;
#endif
}
