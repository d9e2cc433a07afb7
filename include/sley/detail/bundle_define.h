/* What SLEY_BUNDLE expands to on the host, and what a bundle adds to a kernel's definition: see kernel_jobs.h.
 *
 * The library replaces a bundle with its members, so in a CPU loop's frame they follow one another as a kernel's own
 * parameters do. The loop gathers them into the struct that the body takes, which inlining then dissolves. */
#ifndef SLEY_DETAIL_BUNDLE_DEFINE_H
#define SLEY_DETAIL_BUNDLE_DEFINE_H

#include <sley/detail/pointer_jobs.h>

#define SLEY_KIND_bundle(B, name) (SLEY_AS_BUNDLE_, SLEY_USE_BUNDLE_, B, 0, name)
#define SLEY_BUNDLE_TYPE_(name) struct sley_bundle_of_##name
#define SLEY_AS_BUNDLE_(job, ...) SLEY_CHOOSE_JOB_(job##BUNDLE_, SLEY_AS_NOTHING_, )(__VA_ARGS__)

/* The members are two lists of 32. Pasting `nothing` keeps their kinds from expanding. */
#define SLEY_TAG_MEMBERS_(name, nothing, ...)                                           \
    SLEY_STATIC_ASSERT_(SLEY_AFTER_32_(SLEY_HAS_AT_MOST_32_, , , nothing##__VA_ARGS__), \
                        "a bundle has at most 64 members");                             \
    SLEY_DEFINE_BUNDLE_(                                                                \
        name, (SLEY_KINDS_(nothing##__VA_ARGS__), SLEY_AFTER_32_(SLEY_KINDS_, SLEY_KIND_, , nothing##__VA_ARGS__)))
#define SLEY_EACH_MEMBER_(job, members) SLEY_EACH_OF_BOTH_(job, SLEY_OPEN_ members)
#define SLEY_EACH_OF_BOTH_(...) SLEY_EACH_OF_TWO_(__VA_ARGS__)
#define SLEY_EACH_OF_TWO_(job, first, second) SLEY_EACH_(job, first) SLEY_EACH_(job, second)

/* clang-format off */
#define SLEY_DEFINE_BUNDLE_(...) SLEY_DEFINE_EXPANDED_BUNDLE_(__VA_ARGS__)
#define SLEY_DEFINE_EXPANDED_BUNDLE_(name, members)                                                                    \
    typedef struct name { SLEY_EACH_MEMBER_(SLEY_HOST_MEMBER_, members) } name;                                        \
    struct sley_frame_of_##name { SLEY_EACH_MEMBER_(SLEY_FRAME_MEMBER_, members) };                                    \
    struct sley_numbers_of_##name { SLEY_EACH_MEMBER_(SLEY_NUMBER_MEMBER_, members) };                                 \
    struct sley_locals_of_##name { SLEY_EACH_MEMBER_(SLEY_LOCAL_MEMBER_, members) };                                   \
    struct sley_bundle_of_##name { SLEY_EACH_MEMBER_(SLEY_BODY_MEMBER_, members) };                                    \
    SLEY_STATIC_ASSERT_(sizeof(struct sley_numbers_of_##name) <= SLEY_MAX_PARAMETERS_,                                 \
                        "a bundle has at most 64 members, with those of the bundles in it");                           \
    SLEY_UNUSED_ static inline const sley_bundle_ *sley_members_of_##name(void)                                        \
    {                                                                                                                  \
        typedef struct name sley_self_;                                                                                \
        static const sley_parameter_ sley_list_[] = {SLEY_EACH_MEMBER_(SLEY_DESCRIPTION_, members)};                   \
        static const size_t sley_offsets_[] = {SLEY_EACH_MEMBER_(SLEY_HOST_OFFSET_, members)};                         \
        static const sley_bundle_ sley_this_ = {sizeof sley_list_ / sizeof *sley_list_, sley_list_, sley_offsets_};    \
        return &sley_this_;                                                                                            \
    }                                                                                                                  \
    SLEY_INLINE_ void sley_find_bases_of_##name(SLEY_UNUSED_ char **sley_bases_,                                       \
                                                SLEY_UNUSED_ const sley_argument_slot_ *sley_frame_)                            \
    {                                                                                                                  \
        SLEY_UNUSED_ typedef struct sley_frame_of_##name sley_layout_;                                                 \
        SLEY_UNUSED_ typedef struct sley_numbers_of_##name sley_numbers_;                                              \
        SLEY_EACH_MEMBER_(SLEY_FIND_BASE_, members)                                                                    \
    }                                                                                                                  \
    SLEY_INLINE_ struct sley_bundle_of_##name sley_bind_##name##_members_(                                             \
        SLEY_UNUSED_ struct sley_locals_of_##name *sley_locals_, SLEY_UNUSED_ const sley_argument_slot_ *sley_frame_,           \
        SLEY_UNUSED_ char *const *sley_bases_, SLEY_UNUSED_ bool sley_dense_, SLEY_UNUSED_ int sley_watch_)            \
    {                                                                                                                  \
        SLEY_UNUSED_ typedef struct sley_frame_of_##name sley_layout_;                                                 \
        SLEY_UNUSED_ typedef struct sley_numbers_of_##name sley_numbers_;                                              \
        const struct sley_bundle_of_##name sley_bound_ = {SLEY_EACH_MEMBER_(SLEY_BIND_MEMBER_, members)};              \
        return sley_bound_;                                                                                            \
    }
/* clang-format on */

/* The jobs for a bundle's members. */

#define SLEY_HOST_MEMBER_VALUE_(use, T, rank, name) SLEY_WITHOUT_CONST_(T) name;
#define SLEY_HOST_MEMBER_VIEW_(use, T, rank, name) sley_array name;
#define SLEY_HOST_MEMBER_RECORDS_ SLEY_HOST_MEMBER_VIEW_
#define SLEY_HOST_MEMBER_BUNDLE_ , SLEY_HOST_BUNDLE_
#define SLEY_HOST_BUNDLE_(use, B, rank, name) struct B name;
#define SLEY_HOST_MEMBER_EACH_ SLEY_REFUSE_MEMBER_
#define SLEY_HOST_MEMBER_REDUCTION_ SLEY_REFUSE_MEMBER_
#define SLEY_HOST_MEMBER_ARRAY_ SLEY_REFUSE_MEMBER_
#define SLEY_HOST_MEMBER_LOG_ , SLEY_REFUSE_MEMBER_
#define SLEY_REFUSE_MEMBER_(...) \
    SLEY_STATIC_ASSERT_(0, "a bundle holds values, views, pointers, records and bundles: give this to the kernel");

#define SLEY_HOST_OFFSET_VALUE_(use, T, rank, name) offsetof(sley_self_, name),
#define SLEY_HOST_OFFSET_VIEW_ SLEY_HOST_OFFSET_VALUE_
#define SLEY_HOST_OFFSET_RECORDS_ SLEY_HOST_OFFSET_VALUE_
#define SLEY_HOST_OFFSET_BUNDLE_ , SLEY_HOST_OFFSET_VALUE_

/* The body's struct only points to its views, which keeps it small enough for compilers to take apart. In C a handle is
 * such a pointer already. */
#ifdef __cplusplus
#define SLEY_HELD_VIEW_(Pointer) sley_handle_<sley_view_, Pointer>
#define SLEY_VIEW_MEMBER_(Pointer) const SLEY_HELD_VIEW_(Pointer) &
#define SLEY_HOLD_VIEW_(Pointer, held, view) ((held).data = (view), (held))
#else
#define SLEY_HELD_VIEW_(Pointer) sley_view_
#define SLEY_VIEW_MEMBER_(Pointer) SLEY_HANDLE_TYPE_(sley_view_, Pointer)
#define SLEY_HOLD_VIEW_(Pointer, held, view) ((held) = (view), SLEY_HANDLE_TO_(Pointer, held))
#endif

#define SLEY_LOCAL_MEMBER_VALUE_ SLEY_HOST_MEMBER_VALUE_
#define SLEY_LOCAL_MEMBER_VIEW_(use, T, rank, name) SLEY_HELD_VIEW_(use##TYPE_(T, rank)) name;
#define SLEY_LOCAL_MEMBER_RECORDS_(use, R, rank, name) SLEY_HELD_VIEW_(use##RECORDS_(R)) name;
#define SLEY_LOCAL_MEMBER_POINTER_ , SLEY_NUMBER_MEMBER_VALUE_
#define SLEY_LOCAL_MEMBER_BUNDLE_ , SLEY_LOCALS_OF_BUNDLE_
#define SLEY_LOCALS_OF_BUNDLE_(use, B, rank, name) struct sley_locals_of_##B name;

#define SLEY_BODY_MEMBER_VALUE_(use, T, rank, name) SLEY_WITHOUT_CONST_(T) const name;
#define SLEY_BODY_MEMBER_VIEW_(use, T, rank, name) SLEY_VIEW_MEMBER_(use##TYPE_(T, rank)) name;
#define SLEY_BODY_MEMBER_RECORDS_(use, R, rank, name) SLEY_VIEW_MEMBER_(use##RECORDS_(R)) name;
#define SLEY_BODY_MEMBER_POINTER_ , SLEY_BODY_POINTER_
#define SLEY_BODY_POINTER_(use, T, rank, name) __typeof__(T) *const name;
#define SLEY_BODY_MEMBER_BUNDLE_ , SLEY_BODY_BUNDLE_
#define SLEY_BODY_BUNDLE_(use, B, rank, name) const struct sley_bundle_of_##B name;

#define SLEY_BASE_OF_(name) sley_bases_[offsetof(sley_numbers_, name)]
#define SLEY_FIND_BASE_VALUE_ SLEY_AS_NOTHING_
#define SLEY_FIND_BASE_VIEW_(use, T, rank, name) SLEY_BASE_OF_(name) = SLEY_SLOTS_OF_(name)->address;
#define SLEY_FIND_BASE_RECORDS_ SLEY_FIND_BASE_VIEW_
#define SLEY_FIND_BASE_BUNDLE_ , SLEY_FIND_INNER_BASES_
#define SLEY_FIND_INNER_BASES_(use, B, rank, name) sley_find_bases_of_##B(&SLEY_BASE_OF_(name), SLEY_SLOTS_OF_(name));

#define SLEY_MEMBER_WATCH_(name) \
    (sley_watch_ ? sley_watch_ + (int)(offsetof(sley_layout_, name) / sizeof(sley_argument_slot_)) : 0)
#define SLEY_BIND_MEMBER_VALUE_(use, T, rank, name) \
    (sley_unpack_value_(&sley_locals_->name, SLEY_SLOTS_OF_(name), sizeof(T)), sley_locals_->name),
#define SLEY_BIND_MEMBER_VIEW_(use, T, rank, name) \
    SLEY_HOLD_VIEW_(                               \
        use##TYPE_(T, rank), sley_locals_->name,   \
        sley_bind_(SLEY_SLOTS_OF_(name), SLEY_BASE_OF_(name), rank, sley_dense_, SLEY_MEMBER_WATCH_(name))),
#define SLEY_BIND_MEMBER_RECORDS_(use, R, rank, name)                                                             \
    SLEY_HOLD_VIEW_(use##RECORDS_(R), sley_locals_->name,                                                         \
                    sley_bind_records_(SLEY_SLOTS_OF_(name), SLEY_BASE_OF_(name), sley_dense_, sley_width_of_##R, \
                                       sizeof(R), SLEY_MEMBER_WATCH_(name))),
#define SLEY_BIND_MEMBER_POINTER_ , SLEY_BIND_POINTER_
#define SLEY_BIND_POINTER_(use, T, rank, name) (__typeof__(T) *)(void *)SLEY_BASE_OF_(name),
#define SLEY_BIND_MEMBER_BUNDLE_ , SLEY_BIND_INNER_BUNDLE_
#define SLEY_BIND_INNER_BUNDLE_(use, B, rank, name)                                                        \
    sley_bind_##B##_members_(&sley_locals_->name, SLEY_SLOTS_OF_(name), &SLEY_BASE_OF_(name), sley_dense_, \
                             SLEY_MEMBER_WATCH_(name)),

/* The jobs for a bundle as a parameter. */

#define SLEY_CALLER_PARAMETER_BUNDLE_ , SLEY_CALLER_BUNDLE_
#define SLEY_CALLER_BUNDLE_(use, B, rank, name) , struct B name
#define SLEY_CALLER_ADDRESS_BUNDLE_ , SLEY_CALLER_ADDRESS_VALUE_
#define SLEY_DESCRIPTION_BUNDLE_ , SLEY_DESCRIBE_BUNDLE_
#define SLEY_DESCRIBE_BUNDLE_(use, B, rank, name) \
    {#name, use, 0, SLEY_TYPE_INITIALIZER_(char), 0, false, false, 0, sley_members_of_##B},
#define SLEY_FRAME_MEMBER_BUNDLE_ , SLEY_FRAME_OF_BUNDLE_
#define SLEY_FRAME_OF_BUNDLE_(use, B, rank, name) struct sley_frame_of_##B name;
#define SLEY_NUMBER_MEMBER_BUNDLE_ , SLEY_NUMBERS_OF_BUNDLE_
#define SLEY_NUMBERS_OF_BUNDLE_(use, B, rank, name) struct sley_numbers_of_##B name;
#define SLEY_NEEDS_FLATTENING_BUNDLE_ , SLEY_OR_TRUE_

/* Only a function's parameters can be `restrict`, and a kernel's macros can't list a bundle's members. So a loop has a
 * parameter for each member that a bundle could have. */
/* clang-format off */
#define SLEY_EIGHT_BASES_(X, name, high) \
    X(name, high##0) X(name, high##1) X(name, high##2) X(name, high##3) \
    X(name, high##4) X(name, high##5) X(name, high##6) X(name, high##7)
#define SLEY_ALL_BASES_(X, name) \
    SLEY_EIGHT_BASES_(X, name, 00) SLEY_EIGHT_BASES_(X, name, 01) SLEY_EIGHT_BASES_(X, name, 02) \
    SLEY_EIGHT_BASES_(X, name, 03) SLEY_EIGHT_BASES_(X, name, 04) SLEY_EIGHT_BASES_(X, name, 05) \
    SLEY_EIGHT_BASES_(X, name, 06) SLEY_EIGHT_BASES_(X, name, 07)
/* clang-format on */
#define SLEY_PLAIN_BASE_(name, octal) , char *sley_base_##octal##_of_##name
#define SLEY_RESTRICT_BASE_(name, octal) , char *__restrict sley_base_##octal##_of_##name
#define SLEY_NAMED_BASE_(name, octal) , sley_base_##octal##_of_##name
#define SLEY_FOUND_BASE_(name, octal) , sley_bases_of_##name[octal]

#define SLEY_BASE_PARAMETER_BUNDLE_ , SLEY_PLAIN_BASES_
#define SLEY_PLAIN_BASES_(use, B, rank, name) SLEY_ALL_BASES_(SLEY_PLAIN_BASE_, name)
#define SLEY_RESTRICT_PARAMETER_BUNDLE_ , SLEY_RESTRICT_BASES_
#define SLEY_RESTRICT_BASES_(use, B, rank, name) SLEY_ALL_BASES_(SLEY_RESTRICT_BASE_, name)
#define SLEY_BASE_NAME_BUNDLE_ , SLEY_NAMED_BASES_
#define SLEY_NAMED_BASES_(use, B, rank, name) SLEY_ALL_BASES_(SLEY_NAMED_BASE_, name)
#define SLEY_BASE_ARGUMENT_BUNDLE_ , SLEY_FOUND_BASES_
#define SLEY_FOUND_BASES_(use, B, rank, name) SLEY_ALL_BASES_(SLEY_FOUND_BASE_, name)
#define SLEY_BEFORE_LOOP_BUNDLE_ , SLEY_FIND_BASES_
#define SLEY_FIND_BASES_(use, B, rank, name)                \
    char *sley_bases_of_##name[SLEY_MAX_PARAMETERS_] = {0}; \
    sley_find_bases_of_##B(sley_bases_of_##name, SLEY_SLOTS_OF_(name));

#define SLEY_UNPACK_BUNDLE_ , SLEY_BIND_BUNDLE_
#define SLEY_BIND_BUNDLE_(use, B, rank, name)                                         \
    char *const sley_bases_of_##name[] = {0 SLEY_ALL_BASES_(SLEY_NAMED_BASE_, name)}; \
    struct sley_locals_of_##B sley_members_in_##name;                                 \
    const struct sley_bundle_of_##B sley_local_##name = sley_bind_##B##_members_(     \
        &sley_members_in_##name, SLEY_SLOTS_OF_(name), sley_bases_of_##name + 1, sley_dense_, SLEY_WATCH_OF_(name));
#define SLEY_BODY_ARGUMENT_BUNDLE_ , SLEY_BODY_ARGUMENT_VALUE_
#define SLEY_BODY_PARAMETER_BUNDLE_ , SLEY_TAKE_BUNDLE_
#define SLEY_TAKE_BUNDLE_(use, B, rank, name) , SLEY_UNUSED_ struct sley_bundle_of_##B name

#endif
