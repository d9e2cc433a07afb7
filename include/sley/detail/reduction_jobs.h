/* What a reduction adds to a kernel's definition: see kernel_jobs.h. Its result is passed as a view of rank 0.
 *
 * A dense loop keeps a total for each of 32 lanes, so that it vectorises without reordering anything. At the end of a
 * box it folds them into the box's partial results. */
#ifndef SLEY_DETAIL_REDUCTION_JOBS_H
#define SLEY_DETAIL_REDUCTION_JOBS_H

#include <sley/detail/kernel_jobs.h>
#include <sley/detail/reduction_ops.h>

/* In the place of a rank it has (combine, identity). */
#define SLEY_KIND_reduction(T, combine, identity, name) \
    (SLEY_AS_REDUCTION_, SLEY_USE_REDUCTION_, T, (combine, identity), name)
#define SLEY_KIND_sum(T, name) SLEY_KIND_reduction(T, SLEY_SUM_FOR_(T), SLEY_ZERO_(T), name)
#define SLEY_KIND_minimum(T, name) SLEY_KIND_reduction(T, SLEY_OP_FOR_(T, sley_minimum_), SLEY_MOST_(T), name)
#define SLEY_KIND_maximum(T, name) SLEY_KIND_reduction(T, SLEY_OP_FOR_(T, sley_maximum_), SLEY_LEAST_(T), name)
#define SLEY_COMBINE_(combine, identity) combine
#define SLEY_IDENTITY_(combine, identity) identity
#define SLEY_AS_REDUCTION_(job, ...) job##REDUCTION_(__VA_ARGS__)

#define SLEY_CALLER_PARAMETER_REDUCTION_ SLEY_CALLER_PARAMETER_VIEW_
#define SLEY_CALLER_ADDRESS_REDUCTION_ SLEY_CALLER_ADDRESS_VIEW_
#define SLEY_DESCRIPTION_REDUCTION_(use, T, op, name) \
    {#name, use, 0, SLEY_TYPE_INITIALIZER_(T), 0, false, false, offsetof(sley_totals_, name), 0},
#define SLEY_FRAME_MEMBER_REDUCTION_(use, T, op, name) SLEY_FRAME_MEMBER_VIEW_(use, T, 0, name)
/* Without the pragma, gcc starts a slow `rep stos`. */
#define SLEY_FOR_EACH_LANE_ SLEY_GCC_PRAGMA_("GCC unroll 32") for (int sley_k_ = 0; sley_k_ < sley_lanes_; sley_k_++)
#define SLEY_UNPACK_REDUCTION_(use, T, op, name) \
    T sley_local_##name[sley_lanes_];            \
    SLEY_FOR_EACH_LANE_ sley_local_##name[sley_k_] = SLEY_IDENTITY_ op;
#define SLEY_BODY_ARGUMENT_REDUCTION_(use, T, op, name) \
    , &sley_local_##name[sley_lanes_ > 1 ? sley_step_ : 0], SLEY_COMBINE_ op
#define SLEY_BODY_PARAMETER_REDUCTION_(use, T, op, name) \
    , SLEY_UNUSED_ T *sley_total_of_##name, SLEY_UNUSED_ T (*sley_combine_of_##name)(T, T)
#define SLEY_BASE_PARAMETER_REDUCTION_ SLEY_AS_NOTHING_
#define SLEY_RESTRICT_PARAMETER_REDUCTION_ SLEY_AS_NOTHING_
#define SLEY_BASE_NAME_REDUCTION_ SLEY_AS_NOTHING_
#define SLEY_BASE_ARGUMENT_REDUCTION_ SLEY_AS_NOTHING_
#define SLEY_STRETCH_REDUCTION_ SLEY_AS_NOTHING_
#define SLEY_NUMBER_MEMBER_REDUCTION_ SLEY_NUMBER_MEMBER_VALUE_
#define SLEY_NEEDS_FLATTENING_REDUCTION_ SLEY_AS_NOTHING_
#define SLEY_BEFORE_LOOP_REDUCTION_ SLEY_AS_NOTHING_

/* The jobs that only reductions have. */
#define SLEY_TOTAL_MEMBER_REDUCTION_(use, T, op, name)                                 \
    SLEY_STATIC_ASSERT_(sizeof(T) <= 128, "a reduction's type has at most 128 bytes"); \
    T name;
#define SLEY_FOLD_TOTAL_REDUCTION_(use, T, op, name) \
    sley_to_->name = sley_more_ ? SLEY_COMBINE_ op(sley_to_->name, sley_more_->name) : SLEY_IDENTITY_ op;
#define SLEY_FOLD_LANES_REDUCTION_(use, T, op, name) \
    SLEY_HALVE_(op, name, 16)                        \
    SLEY_HALVE_(op, name, 8)                         \
    SLEY_HALVE_(op, name, 4)                         \
    SLEY_HALVE_(op, name, 2)                         \
    SLEY_HALVE_(op, name, 1) sley_totals_at_->name = SLEY_COMBINE_ op(sley_totals_at_->name, sley_local_##name[0]);
#define SLEY_HALVE_(op, name, half)                                            \
    for (int sley_k_ = 0; sley_k_ < (sley_lanes_ > 1 ? (half) : 0); sley_k_++) \
        sley_local_##name[sley_k_] =                                           \
            SLEY_COMBINE_ op(sley_local_##name[sley_k_], sley_local_##name[(sley_k_ + (half)) % sley_lanes_]);

#define SLEY_TOTAL_MEMBER_VALUE_ SLEY_AS_NOTHING_
#define SLEY_TOTAL_MEMBER_VIEW_ SLEY_AS_NOTHING_
#define SLEY_TOTAL_MEMBER_EACH_ SLEY_AS_NOTHING_
#define SLEY_TOTAL_MEMBER_RECORDS_ SLEY_AS_NOTHING_
#define SLEY_TOTAL_MEMBER_TILE_ SLEY_AS_NOTHING_
#define SLEY_TOTAL_MEMBER_ARRAY_ SLEY_AS_NOTHING_
#define SLEY_FOLD_TOTAL_VALUE_ SLEY_AS_NOTHING_
#define SLEY_FOLD_TOTAL_VIEW_ SLEY_AS_NOTHING_
#define SLEY_FOLD_TOTAL_EACH_ SLEY_AS_NOTHING_
#define SLEY_FOLD_TOTAL_RECORDS_ SLEY_AS_NOTHING_
#define SLEY_FOLD_TOTAL_TILE_ SLEY_AS_NOTHING_
#define SLEY_FOLD_TOTAL_ARRAY_ SLEY_AS_NOTHING_
#define SLEY_FOLD_LANES_VALUE_ SLEY_AS_NOTHING_
#define SLEY_FOLD_LANES_VIEW_ SLEY_AS_NOTHING_
#define SLEY_FOLD_LANES_EACH_ SLEY_AS_NOTHING_
#define SLEY_FOLD_LANES_RECORDS_ SLEY_AS_NOTHING_
#define SLEY_FOLD_LANES_TILE_ SLEY_AS_NOTHING_
#define SLEY_FOLD_LANES_ARRAY_ SLEY_AS_NOTHING_

#endif
