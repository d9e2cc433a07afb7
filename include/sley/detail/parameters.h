/* Walks a kernel's lists of indices and parameters. */
#ifndef SLEY_DETAIL_PARAMETERS_H
#define SLEY_DETAIL_PARAMETERS_H

#include <sley/detail/list.h>
#include <sley/detail/macros.h>

/* Each kind is pasted before it can expand, so a program's own macro named `in` or `value` does no harm. The result is
 * a tuple: (class, use, type, rank, name). Empty arguments pad the list to 32. */
#define SLEY_KIND_value(T, name) (SLEY_AS_VALUE_, SLEY_USE_VALUE_, T, 0, name)
#define SLEY_KIND_in(T, rank, name) (SLEY_AS_VIEW_, SLEY_USE_IN_, T, rank, name)
#define SLEY_KIND_inout(T, rank, name) (SLEY_AS_VIEW_, SLEY_USE_INOUT_, T, rank, name)
#define SLEY_KIND_out(T, rank, name) (SLEY_AS_VIEW_, SLEY_USE_OUT_, T, rank, name)
#define SLEY_KIND_each(R, name) (SLEY_AS_EACH_, SLEY_USE_INOUT_, R, 1, name)
#define SLEY_KIND_each_in(R, name) (SLEY_AS_EACH_, SLEY_USE_IN_, R, 1, name)
#define SLEY_KIND_records(R, name) (SLEY_AS_RECORDS_, SLEY_USE_INOUT_, R, 1, name)
#define SLEY_KIND_records_in(R, name) (SLEY_AS_RECORDS_, SLEY_USE_IN_, R, 1, name)
#define SLEY_KIND_log(T, name) (SLEY_AS_LOG_, SLEY_USE_INOUT_, T, 1, name)
#define SLEY_KIND_ (SLEY_AS_NOTHING_, )

#define SLEY_KINDS_(p1, p2, p3, p4, p5, p6, p7, p8, p9, p10, p11, p12, p13, p14, p15, p16, p17, p18, p19, p20, p21, \
                    p22, p23, p24, p25, p26, p27, p28, p29, p30, p31, p32, ...)                                     \
    (p1, SLEY_KIND_##p2, SLEY_KIND_##p3, SLEY_KIND_##p4, SLEY_KIND_##p5, SLEY_KIND_##p6, SLEY_KIND_##p7,            \
     SLEY_KIND_##p8, SLEY_KIND_##p9, SLEY_KIND_##p10, SLEY_KIND_##p11, SLEY_KIND_##p12, SLEY_KIND_##p13,            \
     SLEY_KIND_##p14, SLEY_KIND_##p15, SLEY_KIND_##p16, SLEY_KIND_##p17, SLEY_KIND_##p18, SLEY_KIND_##p19,          \
     SLEY_KIND_##p20, SLEY_KIND_##p21, SLEY_KIND_##p22, SLEY_KIND_##p23, SLEY_KIND_##p24, SLEY_KIND_##p25,          \
     SLEY_KIND_##p26, SLEY_KIND_##p27, SLEY_KIND_##p28, SLEY_KIND_##p29, SLEY_KIND_##p30, SLEY_KIND_##p31,          \
     SLEY_KIND_##p32)
#define SLEY_HAS_AT_MOST_32_(p1, p2, p3, p4, p5, p6, p7, p8, p9, p10, p11, p12, p13, p14, p15, p16, p17, p18, p19, \
                             p20, p21, p22, p23, p24, p25, p26, p27, p28, p29, p30, p31, p32, p33, ...)            \
    (sizeof #p33 == 1)

/* Pasting `nothing` keeps the kinds from expanding. */
#define SLEY_TAG_PARAMETERS_(name, indices, nothing, ...)                                                  \
    SLEY_STATIC_ASSERT_(SLEY_HAS_AT_MOST_32_(nothing##__VA_ARGS__), "a kernel has at most 32 parameters"); \
    SLEY_STATIC_ASSERT_(SLEY_COUNT_ indices <= 8, "a kernel has 1 to 8 indices");                          \
    SLEY_DEFINE_KERNEL_(name, indices, SLEY_COUNT_ indices, (0, 0, 0), SLEY_KINDS_(nothing##__VA_ARGS__))

/* A job of SLEY_EACH_ has a macro for each class, which takes (use, T, rank, name). */
#define SLEY_AS_VALUE_(job, ...) job##VALUE_(__VA_ARGS__)
#define SLEY_AS_VIEW_(job, ...) job##VIEW_(__VA_ARGS__)
#define SLEY_AS_EACH_(job, ...) job##EACH_(__VA_ARGS__)
#define SLEY_AS_RECORDS_(job, ...) job##RECORDS_(__VA_ARGS__)

/* For a class that does most jobs one way. A job that differs defines its macro as a comma and the macro to call, which
 * so takes the usual one's place. */
#define SLEY_CHOOSE_JOB_(...) SLEY_SECOND_(__VA_ARGS__)

/* A log is two views, but for its caller. */
#define SLEY_AS_LOG_(job, use, T, rank, name) SLEY_CHOOSE_JOB_(job##LOG_, SLEY_AS_TWO_VIEWS_, )(job, use, T, name)
#define SLEY_FIRST_(first, ...) first
#define SLEY_SECOND_(first, second, ...) second
#define SLEY_AS_TWO_VIEWS_(job, use, T, name) \
    job##VIEW_(use, T, 1, name) job##VIEW_(use, int64_t, 0, sley_count_of_##name)

#define SLEY_INDEX_PARAMETERS_1(i) SLEY_UNUSED_ sley_index i
#define SLEY_INDEX_PARAMETERS_2(i, ...) SLEY_UNUSED_ sley_index i, SLEY_INDEX_PARAMETERS_1(__VA_ARGS__)
#define SLEY_INDEX_PARAMETERS_3(i, ...) SLEY_UNUSED_ sley_index i, SLEY_INDEX_PARAMETERS_2(__VA_ARGS__)
#define SLEY_INDEX_PARAMETERS_4(i, ...) SLEY_UNUSED_ sley_index i, SLEY_INDEX_PARAMETERS_3(__VA_ARGS__)
#define SLEY_INDEX_PARAMETERS_5(i, ...) SLEY_UNUSED_ sley_index i, SLEY_INDEX_PARAMETERS_4(__VA_ARGS__)
#define SLEY_INDEX_PARAMETERS_6(i, ...) SLEY_UNUSED_ sley_index i, SLEY_INDEX_PARAMETERS_5(__VA_ARGS__)
#define SLEY_INDEX_PARAMETERS_7(i, ...) SLEY_UNUSED_ sley_index i, SLEY_INDEX_PARAMETERS_6(__VA_ARGS__)
#define SLEY_INDEX_PARAMETERS_8(i, ...) SLEY_UNUSED_ sley_index i, SLEY_INDEX_PARAMETERS_7(__VA_ARGS__)

#endif
