/* What SLEY_OPERATOR and SLEY_PREDICATE expand to on the host: CPU loops, and the description of a kernel that is never
 * launched, through which the compiler finds the program's function. Programs are linked against these layouts. */
#ifndef SLEY_DETAIL_OPERATOR_H
#define SLEY_DETAIL_OPERATOR_H

#include <sley/kernel.h>

#include <string.h>

enum { SLEY_LONG_RUN_ = 512 };

typedef struct sley_operator_ {
    const sley_kernel_ *(*kernel)(void); /* null for Sley's own */
    void (*identity)(void *to);
    /* Each of `count` results combines the next 2 or 8 elements, which lie elsewhere. */
    void (*pairs)(void *to, const void *from, sley_index count);
    void (*eights)(void *to, const void *from, sley_index count);
    /* to[k] = combine(left[k], to[k]) */
    void (*lanes)(void *to, const void *left, sley_index count);
    /* Result k is the tree over the elements from starts[k] to before starts[k + 1], of which there are fewer than
     * SLEY_LONG_RUN_. If there are none, it is left alone. */
    void (*runs)(void *to, const void *from, const sley_index *starts, sley_index count);
    /* Goes on from *carry, and updates it. `to` may be `from`. */
    void (*scan)(void *to, const void *from, sley_index count, void *carry, bool is_exclusive);
} sley_operator_;

typedef struct sley_test_ {
    const sley_kernel_ *(*kernel)(void);
    void (*run)(bool *results, const void *keys, sley_index count, const void *argument);
} sley_test_;

/* Gives the operator a number, once, and keeps that in *number. */
SLEY_API_ int sley_number_operator_(const sley_operator_ *description, int *number);

/* clang-format off */
#define SLEY_PAIR_(combine, from, at) combine((from)[at], (from)[(at) + 1])
#define SLEY_QUAD_(combine, from, at) combine(SLEY_PAIR_(combine, from, at), SLEY_PAIR_(combine, from, (at) + 2))

#define SLEY_DEFINE_FOLD_(function, T, result, attributes)                                                             \
    attributes static inline void function(void *__restrict sley_to_, const void *__restrict sley_given_,              \
                                           sley_index sley_count_)                                                     \
    {                                                                                                                  \
        const T *const sley_from_ = (const T *)sley_given_;                                                            \
        for (sley_index sley_k_ = 0; sley_k_ < sley_count_; sley_k_++)                                                 \
            ((T *)sley_to_)[sley_k_] = result;                                                                         \
    }

/* Whole eights join a stack as in binary counting. What is left is combined from the right, and then joins them. */
#define SLEY_DEFINE_RUNS_(function, T, combine, attributes)                                                            \
    attributes static inline void function(void *__restrict sley_to_, const void *__restrict sley_given_,              \
                                           const sley_index *sley_starts_, sley_index sley_count_)                     \
    {                                                                                                                  \
        for (sley_index sley_k_ = 0; sley_k_ < sley_count_; sley_k_++) {                                               \
            const T *sley_from_ = (const T *)sley_given_ + sley_starts_[sley_k_];                                      \
            const sley_index sley_n_ = sley_starts_[sley_k_ + 1] - sley_starts_[sley_k_];                              \
            T sley_stack_[7], *sley_top_ = sley_stack_, sley_total_;                                                   \
            if (sley_n_ < 4) {                                                                                         \
                if (sley_n_ > 1)                                                                                       \
                    sley_total_ = SLEY_PAIR_(combine, sley_from_, 0);                                                  \
                if (sley_n_ == 3)                                                                                      \
                    ((T *)sley_to_)[sley_k_] = combine(sley_total_, sley_from_[2]);                                    \
                else if (sley_n_ > 0)                                                                                  \
                    ((T *)sley_to_)[sley_k_] = sley_n_ == 2 ? sley_total_ : sley_from_[0];                             \
                continue;                                                                                              \
            }                                                                                                          \
            for (sley_index sley_done_ = 0; sley_done_ < sley_n_ >> 3; sley_done_++, sley_from_ += 8) {                \
                sley_total_ = combine(SLEY_QUAD_(combine, sley_from_, 0), SLEY_QUAD_(combine, sley_from_, 4));         \
                for (sley_index sley_bits_ = sley_done_; sley_bits_ & 1 && sley_top_ != sley_stack_; sley_bits_ >>= 1) \
                    sley_top_--, sley_total_ = combine(*sley_top_, sley_total_);                                       \
                *sley_top_++ = sley_total_;                                                                            \
            }                                                                                                          \
            if (sley_n_ & 7 || sley_top_ == sley_stack_)                                                               \
                sley_total_ = sley_from_[sley_n_ & 1 ? sley_n_ & 6 : 0];                                               \
            else                                                                                                       \
                sley_total_ = *--sley_top_;                                                                            \
            if (sley_n_ & 2) {                                                                                         \
                const T sley_part_ = SLEY_PAIR_(combine, sley_from_, sley_n_ & 4);                                     \
                sley_total_ = sley_n_ & 1 ? combine(sley_part_, sley_total_) : sley_part_;                             \
            }                                                                                                          \
            if (sley_n_ & 4) {                                                                                         \
                const T sley_part_ = SLEY_QUAD_(combine, sley_from_, 0);                                               \
                sley_total_ = sley_n_ & 3 ? combine(sley_part_, sley_total_) : sley_part_;                             \
            }                                                                                                          \
            while (sley_top_ != sley_stack_)                                                                           \
                sley_top_--, sley_total_ = combine(*sley_top_, sley_total_);                                           \
            ((T *)sley_to_)[sley_k_] = sley_total_;                                                                    \
        }                                                                                                              \
    }

/* The scan takes four at a time, so that only one combination in four waits for the last. */
#define SLEY_DEFINE_OPERATOR_LOOPS_(name, T, combine, identity, attributes)                                            \
    static inline void sley_identity_of_##name(void *sley_to_) { *(T *)sley_to_ = identity; }                          \
    SLEY_DEFINE_FOLD_(sley_pairs_of_##name, T, SLEY_PAIR_(combine, sley_from_, 2 * sley_k_), attributes)               \
    SLEY_DEFINE_FOLD_(sley_eights_of_##name, T,                                                                        \
        combine(SLEY_QUAD_(combine, sley_from_, 8 * sley_k_), SLEY_QUAD_(combine, sley_from_, 8 * sley_k_ + 4)),       \
        attributes)                                                                                                    \
    SLEY_DEFINE_FOLD_(sley_lanes_of_##name, T, combine(sley_from_[sley_k_], ((T *)sley_to_)[sley_k_]), attributes)     \
    SLEY_DEFINE_RUNS_(sley_runs_of_##name, T, combine, attributes)                                                     \
    attributes static inline void sley_scan_of_##name(void *sley_results_, const void *sley_given_,                    \
        sley_index sley_count_, void *sley_carry_, bool sley_is_exclusive_)                                            \
    {                                                                                                                  \
        T *sley_to_ = (T *)sley_results_, sley_sum_ = *(T *)sley_carry_;                                               \
        const T *sley_from_ = (const T *)sley_given_;                                                                  \
        const int sley_shift_ = sley_is_exclusive_;                                                                    \
        for (; sley_count_ >= 4; sley_count_ -= 4, sley_to_ += 4, sley_from_ += 4) {                                   \
            const T sley_1_ = sley_from_[0], sley_2_ = combine(sley_1_, sley_from_[1]);                                \
            const T sley_3_ = combine(sley_2_, sley_from_[2]), sley_4_ = combine(sley_3_, sley_from_[3]);              \
            const T sley_next_ = combine(sley_sum_, sley_4_);                                                          \
            sley_to_[sley_shift_] = combine(sley_sum_, sley_1_);                                                       \
            sley_to_[sley_shift_ + 1] = combine(sley_sum_, sley_2_);                                                   \
            sley_to_[sley_shift_ + 2] = combine(sley_sum_, sley_3_);                                                   \
            if (sley_is_exclusive_)                                                                                    \
                sley_to_[0] = sley_sum_;                                                                               \
            else                                                                                                       \
                sley_to_[3] = sley_next_;                                                                              \
            sley_sum_ = sley_next_;                                                                                    \
        }                                                                                                              \
        for (; sley_count_ > 0; sley_count_--) {                                                                       \
            const T sley_next_ = combine(sley_sum_, *sley_from_++);                                                    \
            *sley_to_++ = sley_is_exclusive_ ? sley_sum_ : sley_next_;                                                 \
            sley_sum_ = sley_next_;                                                                                    \
        }                                                                                                              \
        *(T *)sley_carry_ = sley_sum_;                                                                                 \
    }

#define SLEY_OPERATOR_LOOPS_(name)                                                                                     \
    sley_identity_of_##name, sley_pairs_of_##name, sley_eights_of_##name, sley_lanes_of_##name, sley_runs_of_##name,   \
    sley_scan_of_##name

/* compile/parse/kernels.c makes the kernels that these describe. */
#define SLEY_DEFINE_STAND_IN_(name, total_size, ...)                                                                   \
    static inline const sley_kernel_ *sley_kernel_of_##name(void)                                                      \
    {                                                                                                                  \
        static void *sley_state_;                                                                                      \
        static const sley_parameter_ sley_list_[] = {__VA_ARGS__};                                                     \
        static const sley_kernel_ sley_this_ = {1, sizeof sley_list_ / sizeof *sley_list_, #name,                      \
            sley_list_, &sley_fragments_, &sley_state_, {0}, SLEY_KERNEL_FLAGS_, total_size, 0, {0}, 0, 0,             \
            SLEY_HOST_MACROS_, 0};                                                                                     \
        return &sley_this_;                                                                                            \
    }                                                                                                                  \
    SLEY_LIST_KERNEL_(name)
#define SLEY_STAND_IN_PARAMETER_(name, use, T) {#name, use, 0, SLEY_TYPE_INITIALIZER_(T), 0, false, false, 0, 0}

#define SLEY_DEFINE_OPERATOR_(name, T, combine, identity)                                                              \
    SLEY_STATIC_ASSERT_(sizeof(T) <= 128, "an operator's type has at most 128 bytes");                                 \
    SLEY_CHECK_FLOAT_RULES_                                                                                            \
    SLEY_DEFINE_OPERATOR_LOOPS_(name, T, combine, identity, SLEY_VECTORIZED_ __attribute__((flatten)))                 \
    SLEY_DEFINE_STAND_IN_(name, sizeof(T), SLEY_STAND_IN_PARAMETER_(sley_total, SLEY_USE_REDUCTION_, T))               \
    SLEY_UNUSED_ static inline int name(void)                                                                          \
    {                                                                                                                  \
        static int sley_number_;                                                                                       \
        static const sley_operator_ sley_this_ = {sley_kernel_of_##name, SLEY_OPERATOR_LOOPS_(name)};                  \
        SLEY_CHECK_RELAXATIONS_                                                                                        \
        return sley_number_operator_(&sley_this_, &sley_number_);                                                      \
    }

#define SLEY_TEST_PARAMETERS_ \
    (bool *__restrict sley_results_, const void *sley_keys_, sley_index sley_count_, const void *sley_bytes_)

#define SLEY_DEFINE_PREDICATE_(name, T, test, A)                                                                       \
    SLEY_STATIC_ASSERT_(sizeof(A) <= 64 && sizeof(T) <= 128,                                                           \
                        "a predicate's key has at most 128 bytes, and its argument 64");                               \
    SLEY_CHECK_FLOAT_RULES_                                                                                            \
    SLEY_INLINE_ void sley_nest_test_##name SLEY_TEST_PARAMETERS_                                                      \
    {                                                                                                                  \
        A sley_given_;                                                                                                 \
        memcpy(&sley_given_, sley_bytes_, sizeof sley_given_);                                                         \
        for (sley_index sley_k_ = 0; sley_k_ < sley_count_; sley_k_++)                                                 \
            sley_results_[sley_k_] = test(((const T *)sley_keys_)[sley_k_], sley_given_);                              \
    }                                                                                                                  \
    SLEY_DEFINE_FLAT_(test_##name, SLEY_TEST_PARAMETERS_, (sley_results_, sley_keys_, sley_count_, sley_bytes_))       \
    SLEY_VECTOR_LOOP_ static inline void sley_run_##name SLEY_TEST_PARAMETERS_                                         \
    {                                                                                                                  \
        SLEY_CHECK_RELAXATIONS_                                                                                        \
        if (SLEY_ENTER_KERNEL_)                                                                                        \
            sley_flat_test_##name(sley_results_, sley_keys_, sley_count_, sley_bytes_);                                \
    }                                                                                                                  \
    SLEY_DEFINE_STAND_IN_(name, sizeof(int), SLEY_STAND_IN_PARAMETER_(sley_tested, SLEY_USE_VALUE_, T),                \
                          SLEY_STAND_IN_PARAMETER_(sley_given, SLEY_USE_VALUE_, A),                                    \
                          SLEY_STAND_IN_PARAMETER_(sley_passes, SLEY_USE_REDUCTION_, int))                             \
    SLEY_UNUSED_ static inline sley_predicate name(A sley_given_)                                                      \
    {                                                                                                                  \
        static const sley_test_ sley_this_ = {sley_kernel_of_##name, sley_run_##name};                                 \
        sley_predicate sley_made_ = {&sley_this_, {0}};                                                                \
        memcpy(sley_made_.sley_argument_, &sley_given_, sizeof sley_given_);                                           \
        return sley_made_;                                                                                             \
    }
/* clang-format on */

#endif
