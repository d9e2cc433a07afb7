/* What a kernel's description says of the compiler and the flags that built its file, so that other compilers can read
 * its device code in the same way. */
#ifndef SLEY_DETAIL_HOST_FLAGS_H
#define SLEY_DETAIL_HOST_FLAGS_H

#include <sley/detail/macros.h>

#include <stdint.h> /* for the C library's own macros */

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
    SLEY_KERNEL_IS_LISTED_ = 128, /* by `sley check` */
    SLEY_KERNEL_HAS_UNSIGNED_BIT_FIELDS_ = 256,
    SLEY_KERNEL_HAS_MS_BIT_FIELDS_ = 512,
    SLEY_KERNEL_HAS_SHORT_WCHAR_ = 1024,
    SLEY_KERNEL_HAS_OTHER_CHARSET_ = 2048, /* strings are not in UTF-8 */
    SLEY_KERNEL_HAS_LOG_MACRO_ = 4096,
    SLEY_KERNEL_FUSES_PAIRS_ = 8192, /* see SLEY_FUSES_PAIRS_ */
    SLEY_KERNEL_OWNS_SINCOS_ = 1 << 14,
    SLEY_KERNEL_OWNS_COMPLEX_ = 1 << 15
};

/* The multiply-adds that a kernel's loops fuse: a * b + c, -(a * b) + c, or any that the optimiser finds. */
enum { SLEY_FUSES_PRODUCTS_ = 1, SLEY_FUSES_NEGATED_ = 2, SLEY_FUSES_ANYTHING_ = 4 };
enum { SLEY_HAS_LIBRARY_MATH_ = 8 }; /* the same probe finds this */

/* How they divide complex numbers: doubles by Smith's method with nothing fused, and floats in double precision. */
enum { SLEY_DIVIDES_BY_SMITH_ = 1, SLEY_DIVIDES_IN_DOUBLES_ = 2 };

/* Whether kernel_math.h may define sincos, and cabs, carg and cexp. If not, they are the C library's. */
#if defined(__USE_GNU) && defined(__GLIBC__)
#define SLEY_OWNS_SINCOS_
#endif
#if defined(_COMPLEX_H) && defined(__GLIBC__) && !defined(__cplusplus)
#define SLEY_OWNS_COMPLEX_
#endif

/* This gcc's vector loops fuse the multiply-adds of a complex product, whatever they are told. */
#if defined(__x86_64__) && !defined(__clang__) && __GNUC__ == 12 && __GNUC_MINOR__ < 3
#define SLEY_FUSES_PAIRS_
#endif

enum sley_short_probe_ { SLEY_SHORT_PROBE_ };
enum { SLEY_NARROW_PROBE_, SLEY_WIDE_PROBE_ = 0xFFFFFFFFU };

struct sley_bit_field_probe_ {
    char sley_before_;
    int sley_bits_ : 1;
};

/* Structs that are passed to the library would have another layout than it knows. */
struct sley_packing_probe_ {
    char sley_before_;
    double sley_aligned_;
};
SLEY_STATIC_ASSERT_(
    sizeof(struct sley_packing_probe_) == 16,
    "Sley's headers can't be built with -fpack-struct or under #pragma pack: pack your own structs one by one");

enum {
    SLEY_KERNEL_FLAGS_ = (SLEY_WAS_EXACT_ ? SLEY_KERNEL_IS_EXACT_ : 0)
#ifdef __cplusplus
                         | SLEY_KERNEL_IS_CPLUSPLUS_
#endif
#ifdef SLEY_LISTING_
                         | SLEY_KERNEL_IS_LISTED_
#endif
#ifdef SLEY_FUSES_PAIRS_
                         | SLEY_KERNEL_FUSES_PAIRS_
#endif
#ifdef SLEY_OWNS_SINCOS_
                         | SLEY_KERNEL_OWNS_SINCOS_
#endif
#ifdef SLEY_OWNS_COMPLEX_
                         | SLEY_KERNEL_OWNS_COMPLEX_
#endif
#ifdef log
                         | SLEY_KERNEL_HAS_LOG_MACRO_
#endif
#ifndef __clang__
                         | SLEY_KERNEL_IS_GCC_
#endif
                         | ((char)-1 > 0 ? SLEY_KERNEL_HAS_UNSIGNED_CHAR_ : 0) |
                         (sizeof(enum sley_short_probe_) == 1 ? SLEY_KERNEL_HAS_SHORT_ENUMS_ : 0) |
                         (SLEY_NARROW_PROBE_ - 1 > 0 ? SLEY_KERNEL_WIDENS_ENUMERATORS_ : 0) |
                         (sizeof 1.0 == sizeof(float) ? SLEY_KERNEL_HAS_FLOAT_CONSTANTS_ : 0) |
                         (sizeof(struct sley_bit_field_probe_) > sizeof(int) ? SLEY_KERNEL_HAS_MS_BIT_FIELDS_ : 0) |
                         (sizeof L'a' < 4 ? SLEY_KERNEL_HAS_SHORT_WCHAR_ : 0)
};

/* With those that no constant expression shows. */
SLEY_INLINE_ int sley_host_flags_(void)
{
    struct sley_bit_field_probe_ sley_probe_ = {0, 0};
    sley_probe_.sley_bits_--;
    int sley_flags_ = SLEY_KERNEL_FLAGS_;
    if (sley_probe_.sley_bits_ > 0)
        sley_flags_ |= SLEY_KERNEL_HAS_UNSIGNED_BIT_FIELDS_;
#ifdef __GNUC_EXECUTION_CHARSET_NAME
    if (__builtin_strcmp(__GNUC_EXECUTION_CHARSET_NAME, "UTF-8") &&
        __builtin_strcmp(__GNUC_EXECUTION_CHARSET_NAME, "utf-8"))
        sley_flags_ |= SLEY_KERNEL_HAS_OTHER_CHARSET_;
#endif
    return sley_flags_;
}

#endif
