// What cplusplus.c and designators.c write in place of the parts of C that C++ lacks.
template <class T> struct sley_plain_of {
    typedef T type;
};
template <class T> struct sley_plain_of<const T> {
    typedef T type;
};
template <class T> struct sley_plain_of<T &> : sley_plain_of<T> {
};

// A literal of any type, arrays too.
template <class T> struct sley_box {
    typename sley_plain_of<T>::type at;
};

template <class T> constexpr void sley_assign(T &to, const T &from)
{
    to = from;
}

template <class T, int Size> constexpr void sley_assign(T (&to)[Size], const T (&from)[Size])
{
    for (int k = 0; k < Size; k++)
        sley_assign(to[k], from[k]);
}

// A list with designators becomes zeros of whatever type is wanted, and then assignments.
template <class Assignments> struct sley_designated {
    Assignments assign;

    template <class T> constexpr operator T() const
    {
        T whole = {};
        assign(whole);
        return whole;
    }
};

template <class Assignments> constexpr sley_designated<Assignments> sley_designate(Assignments assign)
{
    return {assign};
}

// An enum is unsigned unless it has a negative constant.
template <bool IsSigned> struct sley_enum {
    typedef int type;
};
template <> struct sley_enum<false> {
    typedef unsigned type;
};

// void *, which converts to any pointer.
struct sley_any {
    const volatile void *address;

    sley_any() = default;
    constexpr sley_any(decltype(nullptr)) : address()
    {
    }
    template <class T> constexpr sley_any(T *pointer) : address(pointer)
    {
    }
    template <class T> operator T *() const
    {
        return (T *)address;
    }
    explicit operator bool() const
    {
        return address;
    }
    explicit operator unsigned long() const
    {
        return (unsigned long)address;
    }
    friend bool operator==(sley_any a, sley_any b)
    {
        return a.address == b.address;
    }
    friend bool operator!=(sley_any a, sley_any b)
    {
        return a.address != b.address;
    }
};
