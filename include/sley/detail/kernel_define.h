/* What SLEY_KERNEL expands to on the host: CPU loops around the body, a description, and the launch functions. */
#ifndef SLEY_DETAIL_KERNEL_DEFINE_H
#define SLEY_DETAIL_KERNEL_DEFINE_H

#include <sley/detail/bundle_define.h>
#include <sley/detail/float_rules.h>
#include <sley/detail/host_loop.h>
#include <sley/detail/reduction_jobs.h>
#include <sley/detail/tile_jobs.h>

#define SLEY_OUTER_1
#define SLEY_OUTER_2 sley_row_index_,
#define SLEY_OUTER_3 sley_at_.outer[0], SLEY_OUTER_2
#define SLEY_OUTER_4 sley_at_.outer[0], sley_at_.outer[1], SLEY_OUTER_2
#define SLEY_OUTER_FIRST_3_ sley_at_.outer[0], sley_at_.outer[1], sley_at_.outer[2],
#define SLEY_OUTER_5 SLEY_OUTER_FIRST_3_ SLEY_OUTER_2
#define SLEY_OUTER_6 SLEY_OUTER_FIRST_3_ sley_at_.outer[3], SLEY_OUTER_2
#define SLEY_OUTER_7 SLEY_OUTER_FIRST_3_ sley_at_.outer[3], sley_at_.outer[4], SLEY_OUTER_2
#define SLEY_OUTER_8 SLEY_OUTER_FIRST_3_ sley_at_.outer[3], sley_at_.outer[4], sley_at_.outer[5], SLEY_OUTER_2

/* clang-format off */
#define SLEY_RUN_STRETCH_(name, rank, parameters, steps)                                                               \
    for (sley_index sley_step_ = 0; sley_step_ < (steps); sley_step_++) {                                              \
        if (!sley_dense_ && sley_at_.progress)                                                                         \
            *sley_at_.progress = sley_start_ + sley_step_;                                                             \
        sley_body_of_##name(SLEY_OUTER_##rank sley_start_ + sley_step_ SLEY_EACH_(SLEY_BODY_ARGUMENT_, parameters));   \
    }

/* The loops over a box: rows, stretches of columns, and the columns of one stretch. Views' addresses are parameters
 * because only there do compilers honour `restrict`. */
#define SLEY_DEFINE_NEST_(nest, name, rank, parameters, base_job, dense, hint)                                         \
    SLEY_INLINE_ __attribute__((flatten)) void sley_nest_##nest(                                                       \
        const sley_argument_slot_ *sley_frame_, bool sley_observed_,                                                            \
        const sley_box_ *sley_box_of_ SLEY_EACH_(base_job, parameters))                                                \
    {                                                                                                                  \
        SLEY_UNUSED_ typedef struct sley_frame_of_##name sley_layout_;                                                 \
        enum { sley_rank_ = (rank), sley_lanes_ = (dense) && SLEY_REDUCES_(name) && !sley_is_tile_##name ? 32 : 1 };   \
        const sley_box_ sley_at_ = *sley_box_of_;                                                                      \
        SLEY_UNUSED_ const bool sley_dense_ = dense, sley_watched_ = sley_observed_ && sley_at_.is_watched;            \
        SLEY_UNUSED_ struct sley_totals_of_##name *const sley_totals_at_ =                                             \
            (struct sley_totals_of_##name *)sley_at_.totals;                                                           \
        (void)sley_frame_;                                                                                             \
        SLEY_EACH_(SLEY_UNPACK_, parameters)                                                                           \
        const sley_index sley_row_end_ = (rank) > 1 ? sley_at_.row_end : 1;                                            \
        for (sley_index sley_row_index_ = (rank) > 1 ? sley_at_.row : 0; sley_row_index_ < sley_row_end_;              \
             sley_row_index_++) {                                                                                      \
            for (sley_index sley_start_ = sley_at_.column, sley_steps_; sley_start_ < sley_at_.column_end;             \
                 sley_start_ += sley_steps_) {                                                                         \
                sley_steps_ = sley_at_.column_end - sley_start_;                                                       \
                sley_steps_ = sley_is_tile_##name ? 1 : sley_steps_;                                                   \
                SLEY_EACH_(SLEY_STRETCH_, parameters)                                                                  \
                if (sley_lanes_ > 1)                                                                                   \
                    for (; sley_steps_ >= sley_lanes_; sley_start_ += sley_lanes_, sley_steps_ -= sley_lanes_)         \
                        hint SLEY_RUN_STRETCH_(name, rank, parameters, sley_lanes_)                                    \
                hint SLEY_RUN_STRETCH_(name, rank, parameters, sley_steps_)                                            \
            }                                                                                                          \
        }                                                                                                              \
        SLEY_EACH_(SLEY_FOLD_LANES_, parameters)                                                                       \
    }                                                                                                                  \
    SLEY_DEFINE_FLAT_(nest,                                                                                            \
        (const sley_argument_slot_ *sley_frame_, bool sley_observed_,                                                           \
         const sley_box_ *sley_box_of_ SLEY_EACH_(SLEY_BASE_PARAMETER_, parameters)),                                  \
        (sley_frame_, sley_observed_, sley_box_of_ SLEY_EACH_(SLEY_BASE_NAME_, parameters)))
/* clang-format on */

#define SLEY_REDUCES_(name) (sizeof(struct sley_totals_of_##name) > 1)

/* Each instruction set is its attribute, and what the loop is to know of it. */
#define SLEY_TARGET_PORTABLE_
#define SLEY_TARGET_AVX2_ __attribute__((target("avx2,fma,bmi,bmi2")))
#define SLEY_TARGET_AVX512_ __attribute__((target("avx2,fma,bmi,bmi2,avx512f,avx512vl,avx512bw,avx512dq")))
#define SLEY_FACTS_PORTABLE_ true
#define SLEY_FACTS_AVX2_ (sley_can_fuse_ == 1)
#define SLEY_FACTS_AVX512_ SLEY_FACTS_AVX2_

#define SLEY_DEFINE_LOOP_(loop, flat, observed, name, parameters, attributes, facts)                          \
    attributes static inline void loop(const sley_argument_slot_ *sley_frame_, const sley_box_ *sley_box_of_) \
    {                                                                                                         \
        SLEY_UNUSED_ typedef struct sley_frame_of_##name sley_layout_;                                        \
        SLEY_CHECK_RELAXATIONS_                                                                               \
        SLEY_EACH_(SLEY_BEFORE_LOOP_, parameters)                                                             \
        if (SLEY_ENTER_KERNEL_)                                                                               \
            if (((observed) || sley_is_unwatched_ == 1) && (facts))                                           \
                flat(sley_frame_, observed, sley_box_of_ SLEY_EACH_(SLEY_BASE_ARGUMENT_, parameters));        \
    }

#define SLEY_DEFINE_DENSE_NEST_(name, rank, parameters) \
    SLEY_DEFINE_NEST_(dense_##name, name, rank, parameters, SLEY_RESTRICT_PARAMETER_, true, SLEY_INDEPENDENT_)

/* From version 17, clang inlines always_inline functions before it has followed their `restrict` parameters into views,
 * and so forgets them. It inlines an ordinary function afterwards. */
#if defined(__clang__) && __clang_major__ >= 17
#define SLEY_DEFINE_DENSE_LOOP_(form, name, parameters, set)                                                  \
    SLEY_TARGET_##set static inline void sley_restricted_##form##_##name(                                     \
        const sley_argument_slot_ *sley_frame_, bool sley_observed_,                                          \
        const sley_box_ *sley_box_of_ SLEY_EACH_(SLEY_RESTRICT_PARAMETER_, parameters))                       \
    {                                                                                                         \
        if (!sley_observed_ && SLEY_ENTER_KERNEL_ && sley_is_unwatched_ == 1 && SLEY_FACTS_##set)             \
            sley_flat_dense_##name(sley_frame_, false, sley_box_of_ SLEY_EACH_(SLEY_BASE_NAME_, parameters)); \
    }                                                                                                         \
    SLEY_DEFINE_LOOP_(sley_##form##_loop_of_##name, sley_restricted_##form##_##name, false, name, parameters, \
                      SLEY_TARGET_##set, true)
#else
#define SLEY_DEFINE_DENSE_LOOP_(form, name, parameters, set)                                         \
    SLEY_DEFINE_LOOP_(sley_##form##_loop_of_##name, sley_flat_dense_##name, false, name, parameters, \
                      SLEY_TARGET_##set SLEY_VECTOR_LOOP_, SLEY_FACTS_##set)
#endif

#define SLEY_DEFINE_STRIDED_LOOP_(form, observed, name, parameters, set)                                  \
    SLEY_DEFINE_LOOP_(sley_##form##_loop_of_##name, sley_flat_strided_##name, observed, name, parameters, \
                      SLEY_TARGET_##set SLEY_SCALAR_LOOP_, SLEY_FACTS_##set)

#define SLEY_DEFINE_PORTABLE_LOOPS_(name, rank, parameters)                \
    SLEY_DEFINE_STRIDED_LOOP_(watched, true, name, parameters, PORTABLE_)  \
    SLEY_DEFINE_STRIDED_LOOP_(strided, false, name, parameters, PORTABLE_) \
    SLEY_DEFINE_DENSE_NEST_(name, rank, parameters)                        \
    SLEY_DEFINE_DENSE_LOOP_(dense, name, parameters, PORTABLE_)
#define SLEY_PORTABLE_LOOPS_(name) sley_watched_loop_of_##name, sley_strided_loop_of_##name, sley_dense_loop_of_##name

#if defined(SLEY_LISTING_)
#define SLEY_DEFINE_LOOPS_(name, rank, parameters)
#define SLEY_LOOPS_(name) 0
#elif !defined(__OPTIMIZE__) /* one loop, and so one place for a breakpoint */
#define SLEY_DEFINE_LOOPS_(name, rank, parameters) SLEY_DEFINE_STRIDED_LOOP_(only, true, name, parameters, PORTABLE_)
#define SLEY_LOOPS_(name) sley_only_loop_of_##name, sley_only_loop_of_##name
#elif defined(__x86_64__)
#define SLEY_DEFINE_LOOPS_(name, rank, parameters)             \
    SLEY_DEFINE_PORTABLE_LOOPS_(name, rank, parameters)        \
    SLEY_DEFINE_DENSE_LOOP_(avx2, name, parameters, AVX2_)     \
    SLEY_DEFINE_DENSE_LOOP_(avx512, name, parameters, AVX512_) \
    SLEY_DEFINE_STRIDED_LOOP_(strided_avx2, false, name, parameters, AVX2_)
#define SLEY_LOOPS_(name) \
    SLEY_PORTABLE_LOOPS_(name), sley_avx2_loop_of_##name, sley_avx512_loop_of_##name, sley_strided_avx2_loop_of_##name
#else
#define SLEY_DEFINE_LOOPS_ SLEY_DEFINE_PORTABLE_LOOPS_
#define SLEY_LOOPS_ SLEY_PORTABLE_LOOPS_
#endif

#ifdef SLEY_LISTING_
SLEY_VISIBLE_ sley_listed_ *sley_listing_;
#define SLEY_LIST_KERNEL_(name)                                              \
    __attribute__((constructor)) static void sley_list_##name(void)          \
    {                                                                        \
        static sley_listed_ sley_this_;                                      \
        sley_this_ = (sley_listed_){sley_kernel_of_##name(), sley_listing_}; \
        sley_listing_ = &sley_this_;                                         \
    }
#else
#define SLEY_LIST_KERNEL_(name)
#endif

#define SLEY_BODY_HEAD_(name, indices, rank, parameters)            \
    SLEY_INLINE_ __attribute__((flatten)) void sley_body_of_##name( \
        SLEY_INDEX_PARAMETERS_##rank indices SLEY_EACH_(SLEY_BODY_PARAMETER_, parameters))

/* clang-format off */
#define SLEY_DEFINE_TOTALS_(name, parameters)                                                  \
    struct sley_totals_of_##name {                                                             \
        SLEY_EACH_(SLEY_TOTAL_MEMBER_, parameters)                                             \
        char sley_end_;                                                                        \
    };                                                                                         \
    static inline void sley_fold_of_##name(void *sley_totals_, const void *sley_others_)       \
    {                                                                                          \
        typedef struct sley_totals_of_##name sley_self_;                                       \
        SLEY_UNUSED_ sley_self_ *const sley_to_ = (sley_self_ *)sley_totals_;                  \
        SLEY_UNUSED_ const sley_self_ *const sley_more_ = (const sley_self_ *)sley_others_;    \
        SLEY_EACH_(SLEY_FOLD_TOTAL_, parameters)                                               \
    }

/* The description is local to a static inline function, so a kernel that a file never launches costs it no code. */
#define SLEY_DEFINE_DESCRIPTION_(name, rank, tile, parameters)                                                         \
    static inline const sley_kernel_ *sley_kernel_of_##name(void)                                                      \
    {                                                                                                                  \
        typedef struct sley_totals_of_##name sley_totals_;                                                             \
        static void *sley_state_, *sley_flattened_;                                                                    \
        static const sley_parameter_ sley_list_[] = {SLEY_EACH_(SLEY_DESCRIPTION_, parameters)};                       \
        static const sley_kernel_ sley_this_ = {                                                                       \
            rank, sizeof sley_list_ / sizeof *sley_list_, #name, sley_list_, &sley_fragments_,                            \
            &sley_state_, {SLEY_LOOPS_(name)}, SLEY_KERNEL_FLAGS_, SLEY_REDUCES_(name) ? sizeof(sley_totals_) : 0,     \
            sley_fold_of_##name, {SLEY_OPEN_ tile}, SLEY_FUSION_PROBE_, SLEY_DIVISION_PROBE_, SLEY_HOST_MACROS_,       \
            false SLEY_EACH_(SLEY_NEEDS_FLATTENING_, parameters) ? &sley_flattened_ : 0};                              \
        return &sley_this_;                                                                                            \
    }

#define SLEY_DEFINE_LAUNCH_(function, name, parameters, origin, ...)                                                   \
    SLEY_UNUSED_ static inline sley_status function(__VA_ARGS__ SLEY_EACH_(SLEY_CALLER_PARAMETER_, parameters))        \
    {                                                                                                                  \
        const sley_extent *const sley_from_ = origin;                                                                  \
        SLEY_UNUSED_ sley_window_ sley_window; /* a tile kernel's first argument */                                    \
        const void *const sley_arguments_[] = {SLEY_EACH_(SLEY_CALLER_ADDRESS_, parameters)};                          \
        return sley_launch_(sley_kernel_of_##name(), sley_from_, &sley_extent_, sley_arguments_);                      \
    }

#define SLEY_DEFINE_KERNEL_(...) SLEY_DEFINE_EXPANDED_KERNEL_(__VA_ARGS__)
#define SLEY_DEFINE_EXPANDED_KERNEL_(name, indices, rank, tile, parameters)                                            \
    SLEY_CHECK_FLOAT_RULES_                                                                                            \
    enum { sley_is_tile_##name = SLEY_FIRST_ tile > 0 };                                                               \
    SLEY_STATIC_ASSERT_(0 SLEY_EACH_(SLEY_OWN_BYTES_, parameters) <= 2048,                                             \
                        "the own parameters of a thread have at most 2 KiB in all");                                   \
    struct sley_frame_of_##name {                                                                                      \
        SLEY_EACH_(SLEY_FRAME_MEMBER_, parameters)                                                                     \
    };                                                                                                                 \
    struct sley_numbers_of_##name {                                                                                    \
        SLEY_EACH_(SLEY_NUMBER_MEMBER_, parameters)                                                                    \
    };                                                                                                                 \
    SLEY_STATIC_ASSERT_(sizeof(struct sley_numbers_of_##name) <= SLEY_MAX_PARAMETERS_,                                 \
                        "a kernel has at most 64 parameters, with a bundle counted as its members and a log as two");  \
    SLEY_DEFINE_TOTALS_(name, parameters)                                                                              \
    SLEY_BODY_HEAD_(name, indices, rank, parameters);                                                                  \
    SLEY_DEFINE_NEST_(strided_##name, name, rank, parameters, SLEY_BASE_PARAMETER_, false, )                           \
    SLEY_DEFINE_LOOPS_(name, rank, parameters)                                                                         \
    SLEY_DEFINE_DESCRIPTION_(name, rank, tile, parameters)                                                             \
    SLEY_DEFINE_LAUNCH_(name, name, parameters, NULL, sley_extent sley_extent_)                                        \
    SLEY_DEFINE_LAUNCH_(sley_at_origin_##name, name, parameters, &sley_origin_, sley_extent sley_origin_,              \
                        sley_extent sley_extent_)                                                                      \
    SLEY_LIST_KERNEL_(name)                                                                                            \
    SLEY_BODY_HEAD_(name, indices, rank, parameters)
/* clang-format on */

#endif
