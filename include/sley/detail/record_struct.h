/* The part of SLEY_RECORD that the host and device code share: the struct, and moving it to and from a lane. */
#ifndef SLEY_DETAIL_RECORD_STRUCT_H
#define SLEY_DETAIL_RECORD_STRUCT_H

#include <sley/detail/list.h>

/* A field becomes the tuple (class, type, name, the brackets of its sizes, its number of elements). */
#define SLEY_MEMBER_field(...) (SLEY_AS_NUMBERS_, SLEY_JOIN_(SLEY_SIZES_, SLEY_COUNT_(__VA_ARGS__))(__VA_ARGS__))
#define SLEY_MEMBER_nested(...) (SLEY_AS_NESTED_, SLEY_JOIN_(SLEY_SIZES_, SLEY_COUNT_(__VA_ARGS__))(__VA_ARGS__))
#define SLEY_MEMBER_ (SLEY_AS_NOTHING_, )
#define SLEY_SIZES_2(T, name) T, name, , 1
#define SLEY_SIZES_3(T, name, n) T, name, [n], (n)
#define SLEY_SIZES_4(T, name, n, m) T, name, [n][m], (n) * (m)
#define SLEY_AS_NUMBERS_(job, ...) job##NUMBERS_(__VA_ARGS__)
#define SLEY_AS_NESTED_(job, ...) job##NESTED_(__VA_ARGS__)

#define SLEY_TAG_FIELDS_(name, width, f1, f2, f3, f4, f5, f6, f7, f8, f9, f10, f11, f12, f13, f14, f15, f16, f17, f18, \
                         f19, f20, f21, f22, f23, f24, f25, f26, f27, f28, f29, f30, f31, f32, f33, ...)               \
    SLEY_DEFINE_RECORD_(name, width, sizeof #f33 == 1,                                                                 \
                        (f1, SLEY_MEMBER_##f2, SLEY_MEMBER_##f3, SLEY_MEMBER_##f4, SLEY_MEMBER_##f5, SLEY_MEMBER_##f6, \
                         SLEY_MEMBER_##f7, SLEY_MEMBER_##f8, SLEY_MEMBER_##f9, SLEY_MEMBER_##f10, SLEY_MEMBER_##f11,   \
                         SLEY_MEMBER_##f12, SLEY_MEMBER_##f13, SLEY_MEMBER_##f14, SLEY_MEMBER_##f15,                   \
                         SLEY_MEMBER_##f16, SLEY_MEMBER_##f17, SLEY_MEMBER_##f18, SLEY_MEMBER_##f19,                   \
                         SLEY_MEMBER_##f20, SLEY_MEMBER_##f21, SLEY_MEMBER_##f22, SLEY_MEMBER_##f23,                   \
                         SLEY_MEMBER_##f24, SLEY_MEMBER_##f25, SLEY_MEMBER_##f26, SLEY_MEMBER_##f27,                   \
                         SLEY_MEMBER_##f28, SLEY_MEMBER_##f29, SLEY_MEMBER_##f30, SLEY_MEMBER_##f31,                   \
                         SLEY_MEMBER_##f32))

#define SLEY_DECLARE_NUMBERS_(T, name, sizes, count) T name sizes;
#define SLEY_DECLARE_NESTED_ SLEY_DECLARE_NUMBERS_

/* Each side defines what a reference to a record is, and how a lane of it is reached. The host also passes on the
 * caller's site. */
#define SLEY_FOR_ELEMENTS_(T, name, count, statement)                                \
    sley_unroll                                                                      \
    for (int sley_k_ = 0; sley_k_ < (count); sley_k_++) {                            \
        T *const sley_plain_part_ = (T *)&sley_plain_->name + sley_k_;               \
        const SLEY_RECORD_REF_TYPE_ sley_part_ =                                     \
            SLEY_PART_AT_(sley_at_, (char *)sley_plain_part_ - (char *)sley_plain_); \
        statement;                                                                   \
    }
#define SLEY_MOVE_NUMBERS_(T, name, sizes, count)                                                      \
    SLEY_FOR_ELEMENTS_(T, name, count, if (sley_store_) SLEY_LANE_(T, sley_part_) = *sley_plain_part_; \
                       else *sley_plain_part_ = SLEY_LANE_(T, sley_part_))
#define SLEY_MOVE_NESTED_(R, name, sizes, count) \
    SLEY_FOR_ELEMENTS_(R, name, count, sley_move_##R(sley_plain_part_, sley_part_, sley_store_ SLEY_SITE_ARGUMENTS_))

/* clang-format off */
#define SLEY_DEFINE_STRUCT_(R, fields)                                                                                \
    typedef struct R {                                                                                                \
        SLEY_EACH_(SLEY_DECLARE_, fields)                                                                             \
    } R;                                                                                                              \
    sley_inline void sley_move_##R(R *sley_plain_, SLEY_RECORD_REF_TYPE_ sley_at_, bool sley_store_ SLEY_SITE_PARAMETERS_) \
    {                                                                                                                 \
        SLEY_EACH_(SLEY_MOVE_, fields)                                                                                \
    }                                                                                                                 \
    sley_inline R sley_read_##R(sley_const_ref(R) sley_from_ SLEY_SITE_PARAMETERS_)                                   \
    {                                                                                                                 \
        R sley_whole_;                                                                                                \
        sley_move_##R(&sley_whole_, SLEY_RECORD_REF_OF_(sley_from_), false SLEY_SITE_ARGUMENTS_);                          \
        return sley_whole_;                                                                                           \
    }                                                                                                                 \
    sley_inline void sley_write_##R(sley_ref(R) sley_to_, R sley_whole_ SLEY_SITE_PARAMETERS_)                        \
    {                                                                                                                 \
        sley_move_##R(&sley_whole_, SLEY_RECORD_REF_OF_(sley_to_), true SLEY_SITE_ARGUMENTS_);                             \
    }
/* clang-format on */

#endif
