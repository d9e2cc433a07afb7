/* What a kernel's description says of the compiler and the flags that built its file, so that other compilers can read
 * its device code in the same way. */
#ifndef SLEY_DETAIL_HOST_FLAGS_H
#define SLEY_DETAIL_HOST_FLAGS_H

#include <sley/detail/macros.h>

/* The probes would draw warnings. */
#pragma GCC system_header

enum {
    SLEY_KERNEL_IS_EXACT_ = 1,
    SLEY_KERNEL_HAS_UNSIGNED_CHAR_ = 2,
    SLEY_KERNEL_IS_CPLUSPLUS_ = 4,
    SLEY_KERNEL_HAS_SHORT_ENUMS_ = 8,
    SLEY_KERNEL_WIDENS_ENUMERATORS_ = 16, /* one that doesn't fit an int gives the others its type */
    SLEY_KERNEL_HAS_FLOAT_CONSTANTS_ = 32,
    SLEY_KERNEL_IS_GCC_ = 64,
    SLEY_KERNEL_HAS_NDEBUG_ = 128
};

enum sley_short_probe_ { SLEY_SHORT_PROBE_ };
enum { SLEY_NARROW_PROBE_, SLEY_WIDE_PROBE_ = 0xFFFFFFFFU };

enum {
    SLEY_KERNEL_FLAGS_ = (SLEY_WAS_EXACT_ ? SLEY_KERNEL_IS_EXACT_ : 0)
#ifdef __cplusplus
                         | SLEY_KERNEL_IS_CPLUSPLUS_
#endif
#ifndef __clang__
                         | SLEY_KERNEL_IS_GCC_
#endif
#ifdef NDEBUG
                         | SLEY_KERNEL_HAS_NDEBUG_
#endif
                         | ((char)-1 > 0 ? SLEY_KERNEL_HAS_UNSIGNED_CHAR_ : 0) |
                         (sizeof(enum sley_short_probe_) == 1 ? SLEY_KERNEL_HAS_SHORT_ENUMS_ : 0) |
                         (SLEY_NARROW_PROBE_ - 1 > 0 ? SLEY_KERNEL_WIDENS_ENUMERATORS_ : 0) |
                         (sizeof 1.0 == sizeof(float) ? SLEY_KERNEL_HAS_FLOAT_CONSTANTS_ : 0)
};

#endif
