/* Small tools for the other headers. */
#ifndef SLEY_DETAIL_MACROS_H
#define SLEY_DETAIL_MACROS_H

#include <sley/detail/language.h>
#include <sley/detail/list.h>

#ifdef __cplusplus
#define SLEY_HOST_FLAGS_ (((char)-1 > 0 ? SLEY_KERNEL_HAS_UNSIGNED_CHAR_ : 0) | SLEY_KERNEL_IS_CPLUSPLUS_)
#else
#define SLEY_HOST_FLAGS_ ((char)-1 > 0 ? SLEY_KERNEL_HAS_UNSIGNED_CHAR_ : 0)
#endif

/* Exact mode must come before any function, so that gcc compiles them all alike. */
#ifndef SLEY_EXACT
#define SLEY_KERNEL_FLAGS_ SLEY_HOST_FLAGS_
#define SLEY_CONTRACTION_ "fp-contract=fast",
#elif defined(__FAST_MATH__)
#error "SLEY_EXACT can't be combined with -ffast-math"
#else
#define SLEY_KERNEL_FLAGS_ (SLEY_HOST_FLAGS_ | SLEY_KERNEL_IS_EXACT_)
#define SLEY_CONTRACTION_ "fp-contract=off",
#ifdef __clang__
#pragma STDC FP_CONTRACT OFF
#else
SLEY_GCC_PRAGMA_("GCC optimize(\"fp-contract=off\")")
#endif
#endif

#define SLEY_VISIBLE_ __attribute__((visibility("default")))
#define SLEY_API_ SLEY_EXTERN_ SLEY_VISIBLE_
#define SLEY_UNUSED_ __attribute__((unused))
#define SLEY_INLINE_ static inline __attribute__((always_inline, unused))

/* Tells gcc that a call doesn't read through this const pointer, so the memory may be uninitialised. */
#if __GNUC__ >= 11 && !defined(__clang__)
#define SLEY_NOT_READ_(position) __attribute__((access(none, position)))
#else
#define SLEY_NOT_READ_(position)
#endif

/* The file and line, as text. */
#define SLEY_SITE_ __FILE__ ":" SLEY_LINE_TEXT_(__LINE__)
#define SLEY_LINE_TEXT_(line) SLEY_TEXT_(line)

#endif
