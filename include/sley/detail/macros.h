/* Small tools for the other headers. */
#ifndef SLEY_DETAIL_MACROS_H
#define SLEY_DETAIL_MACROS_H

#include <sley/detail/language.h>
#include <sley/detail/list.h>
#include <sley/detail/quote.h>
#include <sley/detail/unaligned_moves.h>

/* Exact mode must come before any function, so that the compiler builds them all alike. */
#ifndef SLEY_EXACT
#define SLEY_WAS_EXACT_ 0
#else
#define SLEY_WAS_EXACT_ 1
#ifdef __clang__
#pragma STDC FP_CONTRACT OFF
#else
SLEY_GCC_PRAGMA_("GCC optimize(\"fp-contract=off\")")
#endif
#endif

/* MinGW-w64's linker binds a DLL's names unaided, so one declaration serves the shared and the static library. */
#ifdef _WIN32
#define SLEY_VISIBLE_ __attribute__((dllexport))
#define SLEY_API_ SLEY_EXTERN_
#else
#define SLEY_VISIBLE_ __attribute__((visibility("default")))
#define SLEY_API_ SLEY_EXTERN_ SLEY_VISIBLE_
#endif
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
