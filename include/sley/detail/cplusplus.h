/* The templates behind the C++ half of language.h. Those without a body are only asked for their types. */
#ifndef SLEY_DETAIL_CPLUSPLUS_H
#define SLEY_DETAIL_CPLUSPLUS_H
#ifdef __cplusplus

extern "C++" { /* a program may have put extern "C" around a C header that includes Sley's */
#include <stdint.h>
#include <type_traits>
#include <utility>

template <class T> using sley_plain_ = std::remove_cv_t<std::remove_reference_t<T>>;

/* The type that C has for T: an enum is its integer, and std::complex and its likes are _Complex. */
template <class T, class = void> struct sley_in_c_ {
    static_assert(std::is_trivially_copyable_v<T>,
                  "Sley moves elements and values as bytes, so their type must be trivially copyable");
    using type = T;
};
template <class T> struct sley_in_c_<T, std::enable_if_t<std::is_enum_v<T>>> : std::underlying_type<T> {
};
__extension__ template <template <class> class Complex, class Real>
struct sley_in_c_<Complex<Real>,
                  std::enable_if_t<sizeof(Complex<Real>) == 2 * sizeof(Real) && alignof(Complex<Real>) == alignof(Real),
                                   decltype(void(std::declval<Complex<Real>>().imag()))>>
    : std::conditional<std::is_same_v<Real, float>, float _Complex,
                       std::conditional_t<std::is_same_v<Real, double>, double _Complex, Complex<Real>>> {
};

/* _Generic, for choices that are integers or functions. The default is the case of void. */
template <class T, auto choice> struct sley_case_ {
    static constexpr auto value = choice;
};
template <class... Cases> struct sley_cases_ : Cases... {
};
template <class T, auto choice> sley_case_<T, choice> sley_case_for_(const sley_case_<T, choice> &, int);
template <class T, auto choice> sley_case_<void, choice> sley_case_for_(const sley_case_<void, choice> &, long);
template <class T, class... Cases>
auto sley_select_by_type_(T *, Cases...)
    -> decltype(sley_case_for_<typename sley_in_c_<sley_plain_<T>>::type>(sley_cases_<Cases...>(), 0));

template <class First, class Last> Last sley_last_(const First &, const Last &);

/* What a pointer points to, seen through C arrays. */
template <class T> struct sley_pointee_ {
    static constexpr bool is_void = std::is_void_v<T>, is_const = std::is_const_v<T>;

    std::conditional_t<is_void, char, T> &sized();
    auto &typed()
    {
        static_assert(!is_void, "a void pointer has no element type: use sley_wrap_as");
        return sized();
    }
};
template <class T> sley_pointee_<std::remove_all_extents_t<T>> sley_pointee_of_(T *);
sley_pointee_<void> sley_pointee_of_(decltype(nullptr));

/* A size of any type, which braces would refuse to narrow. */
struct sley_any_size_ {
    int64_t size;

    template <class T> constexpr sley_any_size_(T given) : size(static_cast<int64_t>(given))
    {
    }
};

/* g++ can't inline a helper into a kernel's loop if the helper calls a template that has external linkage: see
 * host_loop.h. So the functions of handles are static, or have this among their arguments. */
namespace /* NOLINT(cert-dcl59-cpp) */
{
struct sley_internal_;
}

/* C++ ends a temporary with its statement, so a handle holds its data where C's points to them. `Pointer` is C's
 * disguise, whose type the macros read through the `*`. */
template <class Data, class Pointer> struct sley_handle_ {
    Data data;

    std::remove_pointer_t<Pointer> &operator*() const;

    template <class Other, class = std::enable_if_t<std::is_convertible_v<Pointer, Other>>, class = sley_internal_>
    __attribute__((always_inline)) operator sley_handle_<Data, Other>() const
    {
        return {data};
    }
};

template <class Data, class Pointer> using sley_const_handle_ = const sley_handle_<Data, Pointer>;

template <class Data, class Pointer>
static __attribute__((always_inline)) inline sley_handle_<Data, Pointer> sley_hold_(Pointer, const Data &data)
{
    return {data};
}

template <class Data, class Pointer>
static __attribute__((always_inline)) inline const Data *sley_held_(const sley_handle_<Data, Pointer> &handle)
{
    return &handle.data;
}

template <class T, class Yes, class No> Yes sley_if_writable_(T **, Yes, No);
template <class T, class Yes, class No> No sley_if_writable_(T *const *, Yes, No);
}

#endif
#endif
