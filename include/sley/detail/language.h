/* What C and C++ spell differently.
 *
 * - SLEY_GENERIC_(expression, cases) is _Generic, with no commas between its cases.
 * - SLEY_REQUIRE_(condition, rule) is a static assertion of value 0. A rule is a macro for a message, declared once.
 * - A handle is a kernel's view or reference: `Data` disguised as a `Pointer`. It lasts until the end of the block. */
#ifndef SLEY_DETAIL_LANGUAGE_H
#define SLEY_DETAIL_LANGUAGE_H

#if !defined(__GNUC__) || \
    !((defined(__STDC_VERSION__) && __STDC_VERSION__ >= 201112L) || (defined(__cplusplus) && __cplusplus >= 201703L))
#error "Sley needs C11 or C++17 or later, and gcc or clang"
#endif

/* clang-format off */
#ifndef __cplusplus

#define SLEY_EXTERN_ extern
#define SLEY_STATIC_ASSERT_ _Static_assert
#define SLEY_ALIGNOF_ _Alignof
#define SLEY_OFFSETOF_ __builtin_offsetof
#define SLEY_ZERO_(T) (T){0}
#define SLEY_WITHOUT_CONST_(T) __typeof__(((void)0, *(T *)1))
#define SLEY_IS_POINTER_OR_ARRAY_(T) (__builtin_classify_type(*(T *)1) == __builtin_classify_type((void *)0))

#define SLEY_GENERIC_(expression, cases) _Generic((expression) cases)
#define SLEY_CASE_(T, choice) , T: choice
#define SLEY_DEFAULT_(choice) , default: choice
#define SLEY_LAST_(...) __builtin_choose_expr(0, __VA_ARGS__)

#define SLEY_DECLARE_RULE_(rule)
#define SLEY_REQUIRE_(condition, rule) __extension__({ _Static_assert(condition, rule); 0; })

#define SLEY_HANDLE_TYPE_(Data, Pointer) __typeof__(const __typeof__(Pointer))
#define SLEY_HANDLE_TO_(Pointer, variable) ((Pointer)(void *)&(variable))
#define SLEY_HANDLE_(Data, Pointer, value) ((Pointer)(void *)(Data[1]){value})
#define SLEY_DATA_OF_(Data, handle) ((const Data *)(const void *)(handle))
#define SLEY_IF_WRITABLE_(handle, Yes, No) \
    __typeof__(_Generic((handle), __typeof__(**(handle)) **: (Yes)0, default: (No)0))

#else

#include <sley/detail/cplusplus.h>

#define SLEY_EXTERN_ extern "C"
#define SLEY_STATIC_ASSERT_ static_assert
#define SLEY_ALIGNOF_ alignof
#define SLEY_ZERO_(T) sley_plain_<T>()
#define SLEY_WITHOUT_CONST_(T) sley_plain_<T>
#define SLEY_IS_POINTER_OR_ARRAY_(T) std::is_pointer_v<std::decay_t<T>>

/* g++'s own takes no variable index. */
#define SLEY_OFFSETOF_(T, path) ((const char *)&((T *)65536)->path - (const char *)65536)

#define SLEY_GENERIC_(expression, cases) decltype(sley_select_by_type_((__typeof__(expression) *)0 cases))::value
#define SLEY_CASE_(T, choice) , sley_case_<T, choice>()
#define SLEY_DEFAULT_(choice) SLEY_CASE_(void, choice)
#define SLEY_LAST_(...) sley_last_(__VA_ARGS__)

/* A statement expression can't stand among a template's arguments, or outside a function. */
#define SLEY_DECLARE_RULE_(rule) \
    extern "C++" template <bool holds> struct rule##CHECK_ { static_assert(holds, rule); };
#define SLEY_REQUIRE_(condition, rule) (0 * (int)sizeof(rule##CHECK_<(condition)>))

#define SLEY_HANDLE_TYPE_(Data, Pointer) __typeof__(sley_const_handle_<Data, Pointer>)
#define SLEY_HANDLE_TO_(Pointer, variable) sley_hold_((Pointer)0, variable)
#define SLEY_HANDLE_(Data, Pointer, value) sley_hold_((Pointer)0, value)
#define SLEY_DATA_OF_(Data, handle) sley_held_<Data>(handle)
#define SLEY_IF_WRITABLE_(handle, Yes, No) decltype(sley_if_writable_(&*(handle), (Yes)0, (No)0))

#endif

/* nvcc hands gcc's pragmas on, but warns that it doesn't know them. */
#ifdef __NVCC__
#define SLEY_GCC_PRAGMA_(text) \
    _Pragma("nv_diagnostic push") _Pragma("nv_diag_suppress 1675") _Pragma(text) _Pragma("nv_diagnostic pop")
#else
#define SLEY_GCC_PRAGMA_(text) _Pragma(text)
#endif
/* clang-format on */

#endif
