/* What each class of parameter adds to each part of a kernel's definition: the jobs for SLEY_EACH_. Those that make a
 * list put the comma first. */
#ifndef SLEY_DETAIL_KERNEL_JOBS_H
#define SLEY_DETAIL_KERNEL_JOBS_H

#include <sley/detail/kernel_view.h>
#include <sley/detail/parameters.h>

#define SLEY_CALLER_PARAMETER_VALUE_(use, T, rank, name) , T name
#define SLEY_CALLER_PARAMETER_VIEW_(use, T, rank, name) , sley_array name
#define SLEY_CALLER_ADDRESS_VALUE_(use, T, rank, name) &name,
#define SLEY_CALLER_ADDRESS_VIEW_ SLEY_CALLER_ADDRESS_VALUE_
#define SLEY_DESCRIPTION_VALUE_(use, T, rank, name) \
    {#name, use, rank, SLEY_TYPE_INITIALIZER_(T), 0, false, false, 0, 0},
#define SLEY_DESCRIPTION_VIEW_ SLEY_DESCRIPTION_VALUE_
#define SLEY_FRAME_MEMBER_VALUE_(use, T, rank, name)                                                          \
    SLEY_STATIC_ASSERT_(!SLEY_IS_POINTER_OR_ARRAY_(T),                                                        \
                        "a value can't be a pointer or an array: pass a view, or put the array in a struct"); \
    sley_argument_slot_ name[SLEY_VALUE_SLOTS_(sizeof(T))];
#define SLEY_FRAME_MEMBER_VIEW_(use, T, rank, name)                                        \
    SLEY_STATIC_ASSERT_((rank) >= 0 && (rank) <= SLEY_MAX_RANK, "a view has rank 0 to 8"); \
    sley_argument_slot_ name[SLEY_VIEW_SLOTS_(rank)];
#define SLEY_BASE_PARAMETER_VALUE_(use, T, rank, name)
#define SLEY_BASE_PARAMETER_VIEW_(use, T, rank, name) , char *sley_base_##name
#define SLEY_RESTRICT_PARAMETER_VALUE_(use, T, rank, name)
#define SLEY_RESTRICT_PARAMETER_VIEW_(use, T, rank, name) , char *__restrict sley_base_##name
#define SLEY_BASE_NAME_VALUE_(use, T, rank, name)
#define SLEY_BASE_NAME_VIEW_(use, T, rank, name) , sley_base_##name
#define SLEY_BASE_ARGUMENT_VALUE_(use, T, rank, name)
#define SLEY_BASE_ARGUMENT_VIEW_(use, T, rank, name) , SLEY_SLOTS_OF_(name)->address
#define SLEY_UNPACK_VALUE_(use, T, rank, name) \
    SLEY_WITHOUT_CONST_(T) sley_local_##name;  \
    sley_unpack_value_(&sley_local_##name, SLEY_SLOTS_OF_(name), sizeof(T));
#define SLEY_UNPACK_VIEW_(use, T, rank, name) \
    sley_view_ sley_local_##name =            \
        sley_bind_(SLEY_SLOTS_OF_(name), sley_base_##name, rank, sley_dense_, SLEY_WATCH_OF_(name));
#define SLEY_BODY_ARGUMENT_VALUE_(use, T, rank, name) , sley_local_##name
#define SLEY_BODY_ARGUMENT_VIEW_(use, T, rank, name) , SLEY_HANDLE_TO_(use##TYPE_(T, rank), sley_local_##name)
#define SLEY_BODY_PARAMETER_VALUE_(use, T, rank, name) , SLEY_UNUSED_ T name
#define SLEY_BODY_PARAMETER_VIEW_(use, T, rank, name) \
    , SLEY_UNUSED_ SLEY_HANDLE_TYPE_(sley_view_, use##TYPE_(T, rank)) name

#define SLEY_CALLER_PARAMETER_LOG_ , SLEY_LOG_PARAMETER_
#define SLEY_CALLER_ADDRESS_LOG_ , SLEY_LOG_ADDRESSES_
#define SLEY_LOG_PARAMETER_(job, use, T, name) , sley_log name
#define SLEY_LOG_ADDRESSES_(job, use, T, name) &name.entries, &name.count,

/* Records are passed as views are. */
#define SLEY_CALLER_PARAMETER_EACH_ SLEY_CALLER_PARAMETER_VIEW_
#define SLEY_CALLER_PARAMETER_RECORDS_ SLEY_CALLER_PARAMETER_VIEW_
#define SLEY_CALLER_ADDRESS_EACH_ SLEY_CALLER_ADDRESS_VIEW_
#define SLEY_CALLER_ADDRESS_RECORDS_ SLEY_CALLER_ADDRESS_VIEW_
#define SLEY_FRAME_MEMBER_EACH_ SLEY_FRAME_MEMBER_VIEW_
#define SLEY_FRAME_MEMBER_RECORDS_ SLEY_FRAME_MEMBER_VIEW_
#define SLEY_BASE_PARAMETER_EACH_ SLEY_BASE_PARAMETER_VIEW_
#define SLEY_BASE_PARAMETER_RECORDS_ SLEY_BASE_PARAMETER_VIEW_
#define SLEY_RESTRICT_PARAMETER_EACH_ SLEY_RESTRICT_PARAMETER_VIEW_
#define SLEY_RESTRICT_PARAMETER_RECORDS_ SLEY_RESTRICT_PARAMETER_VIEW_
#define SLEY_BASE_NAME_EACH_ SLEY_BASE_NAME_VIEW_
#define SLEY_BASE_NAME_RECORDS_ SLEY_BASE_NAME_VIEW_
#define SLEY_BASE_ARGUMENT_EACH_ SLEY_BASE_ARGUMENT_VIEW_
#define SLEY_BASE_ARGUMENT_RECORDS_ SLEY_BASE_ARGUMENT_VIEW_
#define SLEY_DESCRIPTION_EACH_(use, R, rank, name) \
    {#name, use, rank, SLEY_TYPE_INITIALIZER_(R), sley_describe_##R, true, false, 0, 0},
#define SLEY_DESCRIPTION_RECORDS_(use, R, rank, name) \
    {#name, use, rank, SLEY_TYPE_INITIALIZER_(R), sley_describe_##R, false, false, 0, 0},
#define SLEY_UNPACK_RECORDS_(use, R, rank, name)                                                           \
    sley_view_ sley_local_##name = sley_bind_records_(SLEY_SLOTS_OF_(name), sley_base_##name, sley_dense_, \
                                                      sley_width_of_##R, sizeof(R), SLEY_WATCH_OF_(name));
#define SLEY_UNPACK_EACH_(use, R, rank, name)                                   \
    SLEY_STATIC_ASSERT_(sley_rank_ == 1, "a kernel with each() has one index"); \
    SLEY_UNPACK_RECORDS_(use, R, rank, name)
#define SLEY_BODY_ARGUMENT_RECORDS_(use, R, rank, name) , SLEY_HANDLE_TO_(use##RECORDS_(R), sley_local_##name)
#define SLEY_BODY_ARGUMENT_EACH_(use, R, rank, name) \
    , SLEY_HANDLE_(                                  \
          sley_record_ref_, use##REF_(R),            \
          sley_record_ref_after_(&sley_local_##name, &sley_first_##name, sley_start_, sley_step_, sley_dense_))
#define SLEY_BODY_PARAMETER_RECORDS_(use, R, rank, name) \
    , SLEY_UNUSED_ SLEY_HANDLE_TYPE_(sley_view_, use##RECORDS_(R)) name
#define SLEY_BODY_PARAMETER_EACH_(use, R, rank, name) \
    , SLEY_UNUSED_ SLEY_HANDLE_TYPE_(sley_record_ref_, use##REF_(R)) name

/* Shortens the next stretch of indices so that it ends with the block of each record. */
#define SLEY_STRETCH_VALUE_(use, T, rank, name)
#define SLEY_STRETCH_VIEW_(use, T, rank, name)
#define SLEY_STRETCH_RECORDS_(use, R, rank, name)
#define SLEY_STRETCH_EACH_(use, R, rank, name)                                                            \
    const sley_record_ref_ sley_first_##name = sley_record_ref_of_(&sley_local_##name, sley_start_);      \
    if (sley_dense_ && sley_width_of_##R > 1 && sley_steps_ > sley_width_of_##R - sley_first_##name.lane) \
        sley_steps_ = sley_width_of_##R - sley_first_##name.lane;                                         \
    if (sley_lanes_ > 1 && sley_steps_ > sley_lanes_)                                                     \
        sley_steps_ = sley_lanes_;

/* A struct with a byte for each parameter that the library sees, which counts them and numbers them. */
#define SLEY_NUMBER_MEMBER_VALUE_(use, T, rank, name) char name;
#define SLEY_NUMBER_MEMBER_VIEW_ SLEY_NUMBER_MEMBER_VALUE_
#define SLEY_NUMBER_MEMBER_EACH_ SLEY_NUMBER_MEMBER_VALUE_
#define SLEY_NUMBER_MEMBER_RECORDS_ SLEY_NUMBER_MEMBER_VALUE_

/* The jobs that only pointers and bundles have. */
#define SLEY_OR_TRUE_(...) || true
#define SLEY_NEEDS_FLATTENING_VALUE_ SLEY_AS_NOTHING_
#define SLEY_NEEDS_FLATTENING_VIEW_ SLEY_AS_NOTHING_
#define SLEY_NEEDS_FLATTENING_EACH_ SLEY_AS_NOTHING_
#define SLEY_NEEDS_FLATTENING_RECORDS_ SLEY_AS_NOTHING_
#define SLEY_BEFORE_LOOP_VALUE_ SLEY_AS_NOTHING_
#define SLEY_BEFORE_LOOP_VIEW_ SLEY_AS_NOTHING_
#define SLEY_BEFORE_LOOP_EACH_ SLEY_AS_NOTHING_
#define SLEY_BEFORE_LOOP_RECORDS_ SLEY_AS_NOTHING_

/* The pointers that handles are disguised as. A __typeof__ around a view's would crash nvcc 13. */
#define SLEY_USE_IN_REF_(R) R *const *
#define SLEY_USE_INOUT_REF_(R) R **
#define SLEY_USE_IN_RECORDS_(R) R **const *
#define SLEY_USE_INOUT_RECORDS_(R) R ***
#define SLEY_USE_IN_TYPE_(T, rank) __typeof__(T)(*const *)[(rank) + 1]
#define SLEY_USE_INOUT_TYPE_(T, rank) __typeof__(T)(**)[(rank) + 1]
#define SLEY_USE_OUT_TYPE_ SLEY_USE_INOUT_TYPE_

#define SLEY_SLOTS_OF_(name) (sley_frame_ + offsetof(sley_layout_, name) / sizeof(sley_argument_slot_))
#define SLEY_WATCH_OF_(name) (sley_watched_ ? 1 + (int)(offsetof(sley_layout_, name) / sizeof(sley_argument_slot_)) : 0)

SLEY_INLINE_ void sley_unpack_value_(void *value, const sley_argument_slot_ *slots, size_t size)
{
    __builtin_memcpy(value, SLEY_VALUE_IS_INLINE_(size) ? (const void *)slots : slots->value, size);
}

#endif
