/* The other spellings of C's keywords: gcc's, C23's, and those of the small standard headers. */
#define __restrict restrict
#define __restrict__ restrict
#define __inline inline
#define __inline__ inline
#define __const const
#define __const__ const
#define __signed signed
#define __signed__ signed
#define __volatile volatile
#define __volatile__ volatile
#define __typeof __typeof__
#define __alignof _Alignof
#define __alignof__ _Alignof
#define __attribute __attribute__
#define __asm __asm__
#define __thread _Thread_local
#define __extension__
#define typeof(...) __typeof__(__VA_ARGS__)
#define asm(...) __asm__(__VA_ARGS__)

#define bool _Bool
#define true 1
#define false 0
#define alignas _Alignas
#define alignof _Alignof
#define static_assert _Static_assert
#define NULL ((void *)0)
#define offsetof __builtin_offsetof
#define assert(...) sley_native_require(#__VA_ARGS__, __VA_ARGS__)
