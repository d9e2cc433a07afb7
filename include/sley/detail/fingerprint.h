/* Tells structs of one size apart. C has no reflection, but an initialiser without inner braces gives a value to each
 * scalar in turn, and the bytes of -2 show where each lies, how wide it is and whether it is real. */
#ifndef SLEY_DETAIL_FINGERPRINT_H
#define SLEY_DETAIL_FINGERPRINT_H

#include <sley/detail/macros.h>

#include <stddef.h>
#include <stdint.h>

#pragma GCC system_header

enum { SLEY_SAMPLE_VALUE_ = -2, SLEY_SAMPLED_SCALARS_ = 64, SLEY_MOST_SAMPLED_BYTES_ = 1024 };

/* A hash that is never 0. */
SLEY_API_ __attribute__((pure)) uint32_t sley_fingerprint_(const void *sample, size_t size);

/* clang-format off */
#define SLEY_EIGHT_TIMES_(...) \
    __VA_ARGS__, __VA_ARGS__, __VA_ARGS__, __VA_ARGS__, __VA_ARGS__, __VA_ARGS__, __VA_ARGS__, __VA_ARGS__

#if defined(__cplusplus)

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wmissing-braces"
#pragma GCC diagnostic ignored "-Wmissing-field-initializers"
extern "C++" {
struct sley_any_number_ {
    template <class T, class = std::enable_if_t<std::is_arithmetic_v<T>>> constexpr operator T() const
    {
        return static_cast<T>(static_cast<int>(SLEY_SAMPLE_VALUE_));
    }
};

template <class T> struct sley_sample_ {
    T value;
    signed char rest[SLEY_SAMPLED_SCALARS_];
};

template <class T> uint32_t sley_fingerprint_of_(long) { return 0; }

template <class T, class = std::enable_if_t<std::is_class_v<T> && std::is_aggregate_v<T> && std::is_trivial_v<T> &&
                                            sizeof(T) <= SLEY_MOST_SAMPLED_BYTES_>,
          class = decltype(sley_sample_<T>{SLEY_EIGHT_TIMES_(SLEY_EIGHT_TIMES_(sley_any_number_()))})>
uint32_t sley_fingerprint_of_(int)
{
    static const sley_sample_<T> sample = {SLEY_EIGHT_TIMES_(SLEY_EIGHT_TIMES_(sley_any_number_()))};
    return sley_fingerprint_(&sample, sizeof(T));
}
}
#pragma GCC diagnostic pop

#define SLEY_FINGERPRINT_OF_(T) (SLEY_TYPE_CODE_(T) == SLEY_STRUCT ? sley_fingerprint_of_<sley_plain_<T>>(0) : 0)

#elif defined(__clang__) || __GNUC__ >= 12 /* earlier ones misplace a _Pragma in a macro's arguments */

struct sley_unsampled_ {
    signed char sley_unused_;
};

#ifdef __clang__
#define SLEY_ALLOW_SAMPLE_ _Pragma("clang diagnostic ignored \"-Weverything\"")
#else
#define SLEY_ALLOW_SAMPLE_                                               \
    _Pragma("GCC diagnostic ignored \"-Wmissing-braces\"")               \
    _Pragma("GCC diagnostic ignored \"-Wmissing-field-initializers\"")   \
    _Pragma("GCC diagnostic ignored \"-Wint-conversion\"")               \
    _Pragma("GCC diagnostic ignored \"-Wconversion\"")                   \
    _Pragma("GCC diagnostic ignored \"-Wsign-conversion\"")              \
    _Pragma("GCC diagnostic ignored \"-Woverflow\"")                     \
    _Pragma("GCC diagnostic ignored \"-Wdesignated-init\"")              \
    _Pragma("GCC diagnostic ignored \"-Wpadded\"")                       \
    _Pragma("GCC diagnostic ignored \"-Wc++-compat\"")
#endif

#define SLEY_FINGERPRINT_OF_(T) __extension__({                                                                        \
    typedef __typeof__(T) sley_given_;                                                                                 \
    enum { sley_is_sampled_ = sizeof(sley_given_) <= SLEY_MOST_SAMPLED_BYTES_ &&                                       \
                              SLEY_TYPE_CODE_(sley_given_) == SLEY_STRUCT &&                                           \
                              __builtin_classify_type(*(sley_given_ *)1) ==                                            \
                                  __builtin_classify_type(*(struct sley_unsampled_ *)1) };                             \
    _Pragma("GCC diagnostic push") SLEY_ALLOW_SAMPLE_                                                                  \
    static const struct {                                                                                              \
        __typeof__(__builtin_choose_expr(sley_is_sampled_, ((void)0, *(sley_given_ *)1),                               \
                                         *(struct sley_unsampled_ *)1)) sley_value_;                                   \
        signed char sley_rest_[SLEY_SAMPLED_SCALARS_];                                                                 \
    } sley_sample_ = {SLEY_EIGHT_TIMES_(SLEY_EIGHT_TIMES_(-2))};                                                       \
    _Pragma("GCC diagnostic pop")                                                                                      \
    sley_is_sampled_ ? sley_fingerprint_(&sley_sample_, sizeof(sley_given_)) : 0U; })

#else
#define SLEY_FINGERPRINT_OF_(T) 0U
#endif
/* clang-format on */

#endif
