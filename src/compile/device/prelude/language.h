/* The parts of Sley's language that are no grammar. */
typedef int64_t sley_index;

/* Address spaces are inferred. */
#define sley_global
#define sley_shared

#define sley_assert(...) sley_native_assert(#__VA_ARGS__, __VA_ARGS__)

typedef struct sley_window_ {
    sley_index origin[3], size[3];
} sley_window_;

/* For <sley/detail/vector_functions.h>. */
#define SLEY_VECTOR_FUNCTION_(Result, function, V) sley_inline Result function##_##V##_
#define SLEY_VECTOR_CALL_(function, V) function##_##V##_
#define SLEY_IF_DOUBLES_(...) __VA_ARGS__
#define SLEY_SQRT_float __builtin_sqrtf
#define SLEY_SQRT_double __builtin_sqrt

/* The special function units raise only positive numbers to powers. */
sley_inline float sley_fast_pow(float x, float y)
{
    const bool is_whole = y == __builtin_truncf(y), is_odd = is_whole && __builtin_fabsf(y) < 0x1p24F && ((int)y & 1);
    const float size = __builtin_fabsf(x), plain = y == 0 || size == 1 ? 1 : sley_native_fast_pow(size, y);
    const bool has_no_value = x < 0 && x != -INFINITY && !is_whole;
    const float with_sign = is_odd ? __builtin_copysignf(plain, x) : plain;
    return has_no_value ? NAN : with_sign;
}
