/* From a C type, or a pointer to one, to its sley_type. */
#ifndef SLEY_DETAIL_TYPE_OF_H
#define SLEY_DETAIL_TYPE_OF_H

#include <sley/detail/fingerprint.h>
#include <sley/vectors.h>

#include <stdbool.h>

/* clang-format off */
#define SLEY_VECTOR_CODES_(name, scalar) SLEY_CASE_(sley_##name##2, (scalar) + 256) \
    SLEY_CASE_(sley_##name##3, (scalar) + 512) SLEY_CASE_(sley_##name##4, (scalar) + 768)

/* The scalar in the low byte, and above it the lanes after the first. */
#define SLEY_TYPE_CODE_(T) (__extension__ (int)SLEY_GENERIC_(*(__typeof__(T) *)0,                        \
    SLEY_CASE_(bool, SLEY_BOOL) SLEY_CASE_(char, (char)-1 < 0 ? SLEY_INT8 : SLEY_UINT8)                  \
    SLEY_CASE_(signed char, SLEY_INT8) SLEY_CASE_(unsigned char, SLEY_UINT8)                             \
    SLEY_CASE_(short, SLEY_INT16) SLEY_CASE_(unsigned short, SLEY_UINT16)                                \
    SLEY_CASE_(int, SLEY_INT32) SLEY_CASE_(unsigned, SLEY_UINT32)                                        \
    SLEY_CASE_(long, sizeof(long) == 8 ? SLEY_INT64 : SLEY_INT32)                                        \
    SLEY_CASE_(unsigned long, sizeof(long) == 8 ? SLEY_UINT64 : SLEY_UINT32)                             \
    SLEY_CASE_(long long, SLEY_INT64) SLEY_CASE_(unsigned long long, SLEY_UINT64)                        \
    SLEY_CASE_(sley_half, SLEY_FLOAT16) SLEY_CASE_(float, SLEY_FLOAT32) SLEY_CASE_(double, SLEY_FLOAT64) \
    SLEY_CASE_(float _Complex, SLEY_COMPLEX64) SLEY_CASE_(double _Complex, SLEY_COMPLEX128)              \
    SLEY_VECTOR_CODES_(int, SLEY_INT32) SLEY_VECTOR_CODES_(uint, SLEY_UINT32)                            \
    SLEY_VECTOR_CODES_(float, SLEY_FLOAT32) SLEY_VECTOR_CODES_(double, SLEY_FLOAT64)                     \
    SLEY_DEFAULT_(SLEY_STRUCT)))

/* A size that doesn't fit becomes the largest, which the library refuses. */
#define SLEY_TYPE_INITIALIZER_(T) {sizeof(T) >> 32 ? 0xffffffffU : (uint32_t)sizeof(T), \
    SLEY_ALIGNOF_(T), SLEY_TYPE_CODE_(T) % 256, SLEY_TYPE_CODE_(T) / 256 + 1, 0, 0}

#ifndef __cplusplus

#define SLEY_TYPE_OF_(T) ((sley_type)SLEY_TYPE_INITIALIZER_(T))

#define SLEY_IS_VOID_(pointer) _Generic((pointer), void *: 1, const void *: 1, default: 0)

/* The pointer's type, with char standing in for void. */
#define SLEY_SIZED_(pointer) \
    __typeof__(&*_Generic((pointer), void *: (char *)0, const void *: (const char *)0, default: (pointer)))

/* If P points to an array, a pointer to that array's element; else P. Only an array changes type after a comma. */
#define SLEY_PEEL_(P) __typeof__(&*__builtin_choose_expr( \
    __builtin_types_compatible_p(__typeof__(*(P)1), __typeof__(((void)0, *(P)1))), (P)1, *(P)1))

/* Evaluates `result`, in which sley_element_ is what `pointer` points to, seen through a C array of up to 8 axes. */
#define SLEY_WITH_ELEMENT_(pointer, result) __extension__({ \
    typedef SLEY_SIZED_(pointer) sley_level0_;              \
    typedef SLEY_PEEL_(sley_level0_) sley_level1_;          \
    typedef SLEY_PEEL_(sley_level1_) sley_level2_;          \
    typedef SLEY_PEEL_(sley_level2_) sley_level3_;          \
    typedef SLEY_PEEL_(sley_level3_) sley_level4_;          \
    typedef SLEY_PEEL_(sley_level4_) sley_level5_;          \
    typedef SLEY_PEEL_(sley_level5_) sley_level6_;          \
    typedef SLEY_PEEL_(sley_level6_) sley_level7_;          \
    typedef __typeof__(*(sley_level7_)1) sley_element_;     \
    result; })

/* A void pointer gives a type of size 0, which matches any. */
#define SLEY_POINTEE_(pointer) SLEY_WITH_ELEMENT_(pointer, \
    __builtin_choose_expr(SLEY_IS_VOID_(pointer), ((sley_type){0, 0, 0, 0, 0, 0}), SLEY_FULL_TYPE_OF_(sley_element_)))

#define SLEY_TYPED_POINTEE_(pointer) SLEY_WITH_ELEMENT_(pointer,                                           \
    _Static_assert(!SLEY_IS_VOID_(pointer), "a void pointer has no element type: use sley_wrap_as");       \
    SLEY_FULL_TYPE_OF_(sley_element_))

#define SLEY_POINTS_TO_CONST_(pointer) \
    SLEY_WITH_ELEMENT_(pointer, __builtin_types_compatible_p(sley_element_ *, const sley_element_ *))

#else

#define SLEY_TYPE_OF_(T) (sley_type SLEY_TYPE_INITIALIZER_(T))
#define SLEY_POINTEE_(pointer) (decltype(sley_pointee_of_(pointer))::is_void ? sley_type() \
                                : SLEY_FULL_TYPE_OF_(__typeof__(sley_pointee_of_(pointer).sized())))
#define SLEY_TYPED_POINTEE_(pointer) SLEY_FULL_TYPE_OF_(__typeof__(sley_pointee_of_(pointer).typed()))
#define SLEY_POINTS_TO_CONST_(pointer) decltype(sley_pointee_of_(pointer))::is_const

#endif
/* clang-format on */

#endif
