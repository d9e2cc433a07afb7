/* How the host compiler is to build a loop around device code, with no flag or pragma that reaches the program's other
 * code. Such a loop is a function with one of these sets of attributes, whose body is
 * `if (SLEY_ENTER_KERNEL_) sley_flat_NAME(...)`. */
#ifndef SLEY_DETAIL_HOST_LOOP_H
#define SLEY_DETAIL_HOST_LOOP_H

#include <sley/detail/host_flags.h>
#include <sley/detail/kernel_math.h>

/* Silences gcc's remark that an extern inline function names a static one, and clang's that __COUNTER__ is new. */
#pragma GCC system_header

#define SLEY_COUNTER_ __COUNTER__

/* gcc fuses a multiply-add wherever its optimiser happens to bring the two together, which differs between a vector
 * loop and its remainder, so here it fuses none. clang fuses by the source's expressions, and so alike in every loop.
 *
 * Without traps, both arms of a condition may be computed. The library masks them while a kernel runs. clang assumes
 * none anyway. It has no safe way to be told that indices are independent (its pragma would share a body's local arrays
 * between lanes), and works it out from `restrict`. */
#if defined(__clang__) || !defined(__OPTIMIZE__)
#define SLEY_SCALAR_LOOP_
#define SLEY_VECTOR_LOOP_
#define SLEY_VECTORIZED_
#define SLEY_INDEPENDENT_
#else
#define SLEY_VECTORIZER_ "tree-vectorize", "vect-cost-model=dynamic", "peel-loops", "unswitch-loops", "split-loops"
/* Scheduling interleaves a long body's chains of arithmetic. A short loop that straddles a cache line can lose a fifth
 * of its speed. */
#define SLEY_CODE_LAYOUT_ "schedule-insns", "sched-pressure", "align-loops=64"
#ifdef SLEY_FUSES_PAIRS_ /* the library then gives complex products to the scalar loops */
#define SLEY_UNFUSING_ "fp-contract=off", "no-tree-loop-vectorize", "no-tree-slp-vectorize"
#else
#define SLEY_UNFUSING_ "fp-contract=off"
#endif
#define SLEY_SCALAR_LOOP_ __attribute__((optimize(SLEY_UNFUSING_, "no-trapping-math", "no-partial-inlining")))
#define SLEY_VECTOR_LOOP_ \
    __attribute__((       \
        optimize("fp-contract=off", "no-trapping-math", "no-partial-inlining", SLEY_VECTORIZER_, SLEY_CODE_LAYOUT_)))
/* For any other function. */
#define SLEY_VECTORIZED_ __attribute__((optimize("fp-contract=off", SLEY_VECTORIZER_)))
#define SLEY_INDEPENDENT_ SLEY_GCC_PRAGMA_("GCC ivdep")
#endif

/* Always true; kernel_math.h says what the first test is for. The second is folded away. gcc gives a function with no
 * floating-point operation of its own the options of what it inlines, which would bring the traps back. */
#define SLEY_ENTER_KERNEL_ (sley_in_kernel_ == 1 && (float)sley_in_kernel_ * 0.5F > 0)

/* Defines sley_flat_NAME, which calls sley_nest_NAME with every helper inlined.
 *
 * gcc inlines only always_inline functions into a loop with other floating-point options, and inlines no ordinary
 * helper into those. An extern inline function joins the two: it takes in the helpers, and is then always inlined.
 * gcc can take in only what it has already optimised, and it leaves functions with external linkage until last, in the
 * order of their declarations. Calling an empty `used` function puts this one after them. */
/* clang-format off */
#if defined(__clang__) || defined(__NO_INLINE__)
#define SLEY_DEFINE_FLAT_(name, parameters, arguments) \
    SLEY_INLINE_ void sley_flat_##name parameters { sley_nest_##name arguments; }
#else
#define SLEY_DEFINE_FLAT_(name, parameters, arguments)                                                             \
    SLEY_INLINE_ __attribute__((used)) void sley_after_helpers_##name(void) {}                                     \
    extern inline __attribute__((gnu_inline, flatten, no_instrument_function)) void sley_inlined_##name parameters \
    {                                                                                                              \
        sley_after_helpers_##name();                                                                               \
        sley_nest_##name arguments;                                                                                \
    }                                                                                                              \
    SLEY_INLINE_ void sley_flat_##name parameters { sley_inlined_##name arguments; }
#endif
/* clang-format on */

#endif
