/* What SLEY_COMPARISON expands to on the host: a merge with the program's function inlined, and a stand-in kernel as in
 * operator.h. Programs are linked against these layouts. */
#ifndef SLEY_DETAIL_COMPARISON_H
#define SLEY_DETAIL_COMPARISON_H

#include <sley/detail/operator.h>

/* A stable merge of two runs, which start at elements `a` and `b`, to element `to` of other memory. It is done `times`
 * times, each as many elements further on as the two runs have. */
typedef struct sley_merge_ {
    const void *keys, *values;
    void *to_keys, *to_values;
    sley_index value_size; /* 0, 4 or 8 */
    sley_index a, a_count, b, b_count, to, times;
} sley_merge_;

typedef struct sley_comparator_ {
    const sley_kernel_ *(*kernel)(void);
    bool (*is_before)(const void *x, const void *y, const void *argument);
    void (*merge)(const sley_merge_ *runs, const void *argument);
} sley_comparator_;

/* clang-format off */
#define SLEY_MERGE_PARAMETERS_ (const sley_merge_ *sley_runs_, const void *sley_bytes_, size_t sley_value_size_)
#define SLEY_COMPARE_PARAMETERS_ (bool *sley_result_, const void *sley_x_, const void *sley_y_, const void *sley_bytes_)

/* Moves the second element if `choice` is 1, and else the first, with no branch to guess wrong. */
#define SLEY_MOVE_EITHER_(T, target, first, second, choice)                                                            \
    do {                                                                                                               \
        const sley_index sley_source_ = (first) + (((second) - (first)) & -(choice));                                  \
        memcpy((T *)sley_m_.to_keys + (target), sley_from_ + sley_source_, sizeof(T));                                 \
        if (sley_value_size_)                                                                                          \
            memcpy((char *)sley_m_.to_values + (size_t)(target) * sley_value_size_,                                    \
                   (const char *)sley_m_.values + (size_t)sley_source_ * sley_value_size_, sley_value_size_);          \
    } while (0)

/* It merges from both ends at once, as each step waits for the last, and then what is left between. If the ends have
 * crossed, the comparison is no order, and merging again from the front alone loses no element. */
#define SLEY_DEFINE_MERGE_(name, T, A)                                                                                 \
    SLEY_INLINE_ void sley_nest_merge_##name SLEY_MERGE_PARAMETERS_                                                    \
    {                                                                                                                  \
        const sley_merge_ sley_m_ = *sley_runs_;                                                                       \
        const T *const sley_from_ = (const T *)sley_m_.keys;                                                           \
        const sley_index sley_count_ = sley_m_.a_count + sley_m_.b_count;                                              \
        const sley_index sley_steps_ = sley_m_.a_count < sley_m_.b_count ? sley_m_.a_count : sley_m_.b_count;          \
        A sley_given_;                                                                                                 \
        memcpy(&sley_given_, sley_bytes_, sizeof sley_given_);                                                         \
        for (sley_index sley_at_ = 0; sley_at_ < sley_m_.times * sley_count_; sley_at_ += sley_count_) {               \
            sley_index sley_a_ = sley_m_.a + sley_at_, sley_a_last_ = sley_a_ + sley_m_.a_count - 1;                   \
            sley_index sley_b_ = sley_m_.b + sley_at_, sley_b_last_ = sley_b_ + sley_m_.b_count - 1;                   \
            sley_index sley_to_ = sley_m_.to + sley_at_, sley_to_last_ = sley_to_ + sley_count_ - 1;                   \
            for (sley_index sley_k_ = 0; sley_k_ < sley_steps_; sley_k_++, sley_to_++, sley_to_last_--) {              \
                const sley_index sley_b_leads_ =                                                                       \
                    sley_before_##name(sley_from_[sley_b_], sley_from_[sley_a_], sley_given_);                         \
                const sley_index sley_a_trails_ =                                                                      \
                    sley_before_##name(sley_from_[sley_b_last_], sley_from_[sley_a_last_], sley_given_);               \
                SLEY_MOVE_EITHER_(T, sley_to_, sley_a_, sley_b_, sley_b_leads_);                                       \
                SLEY_MOVE_EITHER_(T, sley_to_last_, sley_b_last_, sley_a_last_, sley_a_trails_);                       \
                sley_a_ += 1 - sley_b_leads_, sley_b_ += sley_b_leads_;                                                \
                sley_a_last_ -= sley_a_trails_, sley_b_last_ -= 1 - sley_a_trails_;                                    \
            }                                                                                                          \
            if (sley_a_ > sley_a_last_ + 1 || sley_b_ > sley_b_last_ + 1) {                                            \
                sley_a_ = sley_m_.a + sley_at_, sley_a_last_ = sley_a_ + sley_m_.a_count - 1;                          \
                sley_b_ = sley_m_.b + sley_at_, sley_b_last_ = sley_b_ + sley_m_.b_count - 1;                          \
                sley_to_ = sley_m_.to + sley_at_, sley_to_last_ = sley_to_ + sley_count_ - 1;                          \
            }                                                                                                          \
            for (; sley_to_ <= sley_to_last_; sley_to_++) {                                                            \
                sley_index sley_b_leads_ = sley_b_ <= sley_b_last_;                                                    \
                if (sley_b_leads_ && sley_a_ <= sley_a_last_)                                                          \
                    sley_b_leads_ = sley_before_##name(sley_from_[sley_b_], sley_from_[sley_a_], sley_given_);         \
                SLEY_MOVE_EITHER_(T, sley_to_, sley_a_, sley_b_, sley_b_leads_);                                       \
                sley_a_ += 1 - sley_b_leads_, sley_b_ += sley_b_leads_;                                                \
            }                                                                                                          \
        }                                                                                                              \
    }                                                                                                                  \
    SLEY_DEFINE_FLAT_(merge_##name, SLEY_MERGE_PARAMETERS_, (sley_runs_, sley_bytes_, sley_value_size_))               \
    SLEY_SCALAR_LOOP_ static inline void sley_merge_by_##name(const sley_merge_ *sley_runs_, const void *sley_bytes_)  \
    {                                                                                                                  \
        SLEY_CHECK_RELAXATIONS_                                                                                        \
        if (SLEY_ENTER_KERNEL_ && sley_runs_->value_size == 0)                                                         \
            sley_flat_merge_##name(sley_runs_, sley_bytes_, 0);                                                        \
        else if (sley_runs_->value_size == 4)                                                                          \
            sley_flat_merge_##name(sley_runs_, sley_bytes_, 4);                                                        \
        else                                                                                                           \
            sley_flat_merge_##name(sley_runs_, sley_bytes_, 8);                                                        \
    }

#define SLEY_DEFINE_COMPARE_(name, T, A)                                                                               \
    SLEY_INLINE_ void sley_nest_compare_##name SLEY_COMPARE_PARAMETERS_                                                \
    {                                                                                                                  \
        A sley_given_;                                                                                                 \
        memcpy(&sley_given_, sley_bytes_, sizeof sley_given_);                                                         \
        *sley_result_ = sley_before_##name(*(const T *)sley_x_, *(const T *)sley_y_, sley_given_);                     \
    }                                                                                                                  \
    SLEY_DEFINE_FLAT_(compare_##name, SLEY_COMPARE_PARAMETERS_, (sley_result_, sley_x_, sley_y_, sley_bytes_))         \
    SLEY_SCALAR_LOOP_ static inline bool sley_compare_by_##name(const void *sley_x_, const void *sley_y_,              \
                                                                const void *sley_bytes_)                               \
    {                                                                                                                  \
        bool sley_result_ = false;                                                                                     \
        if (SLEY_ENTER_KERNEL_)                                                                                        \
            sley_flat_compare_##name(&sley_result_, sley_x_, sley_y_, sley_bytes_);                                    \
        return sley_result_;                                                                                           \
    }

/* `call` compares sley_x_ and sley_y_, given sley_given_. */
#define SLEY_DEFINE_COMPARATOR_(name, T, A, call)                                                                      \
    SLEY_STATIC_ASSERT_(sizeof(A) <= 64 && sizeof(T) <= 128,                                                           \
                        "a comparison's key has at most 128 bytes, and its argument 64");                              \
    SLEY_CHECK_FLOAT_RULES_                                                                                            \
    SLEY_INLINE_ bool sley_before_##name(T sley_x_, T sley_y_, SLEY_UNUSED_ A sley_given_) { return call; }            \
    SLEY_DEFINE_MERGE_(name, T, A)                                                                                     \
    SLEY_DEFINE_COMPARE_(name, T, A)                                                                                   \
    SLEY_DEFINE_STAND_IN_(name, sizeof(int), SLEY_STAND_IN_PARAMETER_(sley_first, SLEY_USE_VALUE_, T),                 \
                          SLEY_STAND_IN_PARAMETER_(sley_second, SLEY_USE_VALUE_, T),                                   \
                          SLEY_STAND_IN_PARAMETER_(sley_given, SLEY_USE_VALUE_, A),                                    \
                          SLEY_STAND_IN_PARAMETER_(sley_passes, SLEY_USE_REDUCTION_, int))                             \
    SLEY_UNUSED_ static inline sley_comparison sley_comparison_of_##name(void)                                         \
    {                                                                                                                  \
        static const sley_comparator_ sley_this_ = {sley_kernel_of_##name, sley_compare_by_##name,                     \
                                                    sley_merge_by_##name};                                             \
        const sley_comparison sley_made_ = {&sley_this_, {0}};                                                         \
        return sley_made_;                                                                                             \
    }

#define SLEY_DEFINE_COMPARISON_(name, T, ...)                                                                          \
    SLEY_JOIN_(SLEY_DEFINE_COMPARISON_OF_, SLEY_COUNT_(__VA_ARGS__))(name, T, __VA_ARGS__)

#define SLEY_DEFINE_COMPARISON_OF_1(name, T, is_before)                                                                \
    SLEY_DEFINE_COMPARATOR_(name, T, int, is_before(sley_x_, sley_y_))                                                 \
    SLEY_UNUSED_ static inline sley_comparison name(void) { return sley_comparison_of_##name(); }

#define SLEY_DEFINE_COMPARISON_OF_2(name, T, is_before, A)                                                             \
    SLEY_DEFINE_COMPARATOR_(name, T, A, is_before(sley_x_, sley_y_, sley_given_))                                      \
    SLEY_UNUSED_ static inline sley_comparison name(A sley_given_)                                                     \
    {                                                                                                                  \
        sley_comparison sley_made_ = sley_comparison_of_##name();                                                      \
        memcpy(sley_made_.sley_argument_, &sley_given_, sizeof sley_given_);                                           \
        return sley_made_;                                                                                             \
    }
/* clang-format on */

#endif
