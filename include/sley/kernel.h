/* Kernels: loops whose body is written once, in C, and runs on any device. docs/kernels.md is the guide. */
#ifndef SLEY_KERNEL_H
#define SLEY_KERNEL_H

#include <sley/detail/import.h>
#include <sley/detail/kernel_define.h>
#include <sley/detail/kernel_view.h>
#include <sley/detail/parallel_loop.h>
#include <sley/detail/source.h>

/** SLEY_KERNEL(name, (indices...), parameters...) { body }
 *
 * Defines `static sley_status name(sley_extent extent, arguments...)`, which queues the body to run once for each
 * index of the extent, in any order or all at once. It has 1 to 8 indices, and 1 to 32 parameters of these kinds:
 *
 *     value(T, name)          a T
 *     in(T, rank, name)       a view that the kernel reads
 *     inout(T, rank, name)    a view that it reads and writes
 *     out(T, rank, name)      a view that it writes, and whose other elements it keeps
 *     pointer(T, name), pointer(const T, name)              a T * to the elements of a contiguous array of any rank
 *     bundle(B, name)         the members of a SLEY_BUNDLE
 *     sum(T, name), minimum(T, name), maximum(T, name)      a one-element array, for the result of sley_contribute
 *     reduction(T, combine, identity, name)                 the same, by your own T combine(T, T)
 *
 * <sley/record.h> and <sley/log.h> have the kinds for records and logs.
 *
 * A kernel must stand in device code: inside SLEY_CODE, or in a header that has SLEY_SOURCE. */
#define SLEY_KERNEL(name, indices, ...)                   \
    SLEY_WORD_(SLEY_QUOTED_KERNEL_, SLEY_TAG_PARAMETERS_) \
    (name, indices, , SLEY_KIND_##__VA_ARGS__, , , , , , , , , , , , , , , , , , , , , , , , , , , , , , , , , )

/** SLEY_BUNDLE(name, members...) declares the host's struct `name`, which has a sley_array or a value for each member.
 * Those are written as a kernel's parameters are, and are values, views, pointers, records or other bundles. There are
 * at most 64 in all. A launch leaves alone the arrays that its kernel never names. */
#define SLEY_BUNDLE(name, ...)                                                                                        \
    SLEY_WORD_(SLEY_QUOTED_BUNDLE_, SLEY_TAG_MEMBERS_)                                                                \
    (name, , SLEY_KIND_##__VA_ARGS__, , , , , , , , , , , , , , , , , , , , , , , , , , , , , , , , , , , , , , , , , \
     , , , , , , , , , , , , , , , , , , , , , , , , )

/** The type of a bundle in helpers' parameters and in variables. Its members are const. */
#define sley_bundle(name) SLEY_WORD_(sley_bundle, SLEY_BUNDLE_TYPE_)(name)

/** sley_launch_at(name, origin, extent, arguments...): runs a kernel over indices that start at `origin`, not at 0. */
#define sley_launch_at(name, ...) SLEY_JOIN_(sley_at_origin_, name)(__VA_ARGS__)

/** SLEY_CODE(declarations) makes the types, helpers and kernels inside it device code. Macros mean there what they do
 * to the host compiler. No preprocessor lines may stand there. */

/** Makes the header that starts with it device code, by embedding the file in the object file. If `__FILE__` is
 * relative, and not to the assembler's folder, define SLEY_SOURCE_ROOT as a string that names the right one. */
#define SLEY_SOURCE(name) SLEY_SOURCE_FRAGMENT_(SLEY_COUNTER_)

/** SLEY_EMBED("file"), after the #include that brought in an unedited .h or .c file, makes it device code. The
 * assembler looks for the name in its own folder, and then along -I. */
#define SLEY_EMBED(path) SLEY_EMBED_FRAGMENT_(SLEY_COUNTER_, path)

/** SLEY_IMPORT(NAME, MAX(a, b), ...) shows files of device code the host's macros, defined or not, as they are at that
 * line. Those files may test, with #if or #ifdef, only names that they imported or defined, and the compiler's own. */

/** sley_for(k, begin, end, reductions...) statement
 *
 * A loop over a new `sley_index k`, from `begin` to before `end`, whose iterations are independent: a GPU's threads or
 * a CPU's lanes may share them. Each of the optional `sum(v)`, `minimum(v)` and `maximum(v)` names a local variable
 * that the statement updates, in any order. Code outside the loop acts once for each of the kernel's indices. */

/** The types of views in helpers' parameters and in variables. An inout view converts to an in view. A variable is
 * initialised and never assigned, so that it can't outlive the row that it holds. */
#define sley_in(T, rank) SLEY_WORD_(sley_in, SLEY_IN_VIEW_)(T, rank)
#define sley_inout(T, rank) SLEY_WORD_(sley_inout, SLEY_INOUT_VIEW_)(T, rank)

/** sley_at(view, indices...): an element, as an lvalue. docs/kernels.md says when the indices are checked. */
#define sley_at(...) SLEY_WORD_(sley_at, SLEY_AT_INDICES_)(__VA_ARGS__)

/** The view's size along an axis. */
#define sley_size(view, axis) SLEY_WORD_(sley_size, SLEY_SIZE_)(view, axis)

/** The view with its first index fixed. It lasts until the end of the enclosing block, so never return one. */
#define sley_row(view, index) SLEY_WORD_(sley_row, SLEY_ROW_)(view, index)

/** The section of a view that has `count` indices from `start` on, along an axis that is a constant. It lasts as a row
 * does. */
#define sley_narrow(view, axis, start, count) SLEY_WORD_(sley_narrow, SLEY_NARROW_)(view, axis, start, count)

/** In a kernel's body: adds a value to one of its reductions, any number of times. */
#define sley_contribute(name, ...) SLEY_WORD_(sley_contribute, SLEY_CONTRIBUTE_)(name, __VA_ARGS__)

/** Gives the condition. If it is false, the launch or the next wait fails with its file, line and index. The kernel
 * runs on, so guard what must not happen: `if (!sley_assert(k < n)) return;`. */
#define sley_assert(...) SLEY_WORD_(sley_native_assert, SLEY_ASSERT_)(#__VA_ARGS__, __VA_ARGS__)

/** May mark a pointer to an array's element. It does nothing, as address spaces are inferred. */
#define sley_global

/** Before a loop of up to 64 iterations, known at compile time: unrolls it, so that the loop over indices can
 * vectorise. */
#define sley_unroll SLEY_WORD_(SLEY_QUOTED_UNROLL_, SLEY_UNROLL_)()

/** In place of `static inline`, for a helper that must be inlined however large it is. */
#define sley_inline SLEY_WORD_(sley_inline, SLEY_INLINE_)

/** With SLEY_EXACT defined before Sley's headers, no multiply-add of the file is fused, on any device. A kernel does
 * not compile if it is defined later, or under -ffast-math or a part of that which changes results. */

#define SLEY_IN_VIEW_(T, rank) SLEY_HANDLE_TYPE_(sley_view_, SLEY_USE_IN_TYPE_(T, rank))
#define SLEY_INOUT_VIEW_(T, rank) SLEY_HANDLE_TYPE_(sley_view_, SLEY_USE_INOUT_TYPE_(T, rank))
#define SLEY_AT_INDICES_(...) SLEY_AT_(SLEY_COUNT_(__VA_ARGS__) - 1, __VA_ARGS__, 0, 0, 0, 0, 0, 0, 0, 0, 0)
#define SLEY_SIZE_(view, axis) ((sley_index)SLEY_VIEW_(view)->size[axis])
#define SLEY_CONTRIBUTE_(name, ...) \
    ((void)(*sley_total_of_##name = sley_combine_of_##name(*sley_total_of_##name, __VA_ARGS__)))
#define SLEY_ASSERT_(text, ...) sley_assert_((__VA_ARGS__), SLEY_SITE_, text)
#ifdef __clang__
#define SLEY_UNROLL_() _Pragma("unroll")
#else
#define SLEY_UNROLL_() SLEY_GCC_PRAGMA_("GCC unroll 64")
#endif

SLEY_API_ __attribute__((cold)) void sley_assertion_failed_(const char *site, const char *condition);

SLEY_INLINE_ bool sley_assert_(bool holds, const char *site, const char *condition)
{
    if (!holds)
        sley_assertion_failed_(site, condition);
    return holds;
}

#endif
