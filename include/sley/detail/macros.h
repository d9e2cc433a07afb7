/* Small tools for the other headers. */
#ifndef SLEY_DETAIL_MACROS_H
#define SLEY_DETAIL_MACROS_H

#if !defined(__STDC_VERSION__) || __STDC_VERSION__ < 201112L || !defined(__GNUC__)
#error "Sley needs C11 or later, and gcc or clang"
#endif

#define SLEY_API_ __attribute__((visibility("default")))
#define SLEY_UNUSED_ __attribute__((unused))
#define SLEY_INLINE_ static inline __attribute__((always_inline, unused))

/* Tells gcc that a call doesn't read through this const pointer, so the memory may be uninitialised. */
#if __GNUC__ >= 11 && !defined(__clang__)
#define SLEY_NOT_READ_(position) __attribute__((access(none, position)))
#else
#define SLEY_NOT_READ_(position)
#endif

#define SLEY_JOIN_(a, b) SLEY_JOIN_NOW_(a, b)
#define SLEY_JOIN_NOW_(a, b) a##b
#define SLEY_TEXT_(...) #__VA_ARGS__
#define SLEY_OPEN_(...) __VA_ARGS__

/* The number of arguments, from 1 to 9. */
#define SLEY_COUNT_(...) SLEY_TENTH_(__VA_ARGS__, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0)
#define SLEY_TENTH_(a, b, c, d, e, f, g, h, i, tenth, ...) tenth

/* A static assertion that is an expression, of value 0. */
#define SLEY_REQUIRE_(condition, message)   \
    __extension__({                         \
        _Static_assert(condition, message); \
        0;                                  \
    })

#endif
