/* What the code that SLEY_KERNEL generates and the library agree on. Programs are linked against these layouts. */
#ifndef SLEY_DETAIL_LAUNCH_H
#define SLEY_DETAIL_LAUNCH_H

#include <sley/array.h>
#include <sley/detail/source.h>

/* A log counts as two parameters, and a bundle as its members. */
enum { SLEY_MAX_PARAMETERS_ = 64, SLEY_MAX_REDUCTIONS_ = 32 };

enum { SLEY_USE_VALUE_, SLEY_USE_IN_, SLEY_USE_INOUT_, SLEY_USE_OUT_, SLEY_USE_REDUCTION_, SLEY_USE_BUNDLE_ };

typedef struct sley_field_ {
    size_t offset;
    int count;
    int scalar; /* SLEY_STRUCT for a nested record */
    const struct sley_record_ *(*nested)(void);
    const char *name;
    int rank;
    int columns; /* the second size at rank 2, else 1 */
} sley_field_;

typedef struct sley_record_ {
    const char *name;
    uint32_t size;
    uint16_t alignment;
    int width;
    int field_count;
    const sley_field_ *fields;
    void **state; /* the library's */
} sley_record_;

typedef struct sley_parameter_ {
    const char *name;
    int use;
    int rank;
    sley_type type;
    const sley_record_ *(*record)(void); /* null unless the parameter takes records */
    bool is_each;
    bool is_pointer; /* a view of rank 1, whose elements are adjacent, and which the body sees as their address */
    size_t offset;   /* of a reduction, in the kernel's totals */
    const struct sley_bundle_ *(*bundle)(void); /* null unless it is one */
} sley_parameter_;

typedef struct sley_bundle_ {
    int count;
    const sley_parameter_ *members;
    const size_t *offsets; /* in the host's struct */
} sley_bundle_;

/* A CPU loop gets its arguments as one run of slots, so that another core fetches them in few cache lines.
 * A value is its bytes or, if it is large, its address. A view is its address, its sizes, its strides,
 * and then the position of its first element, its block stride (0 if it has no blocks) and the log of its width. */
typedef union sley_argument_slot_ {
    sley_index number;
    char *address;
    const void *value;
} sley_argument_slot_;

#define SLEY_VALUE_IS_INLINE_(size) ((size) <= 4 * sizeof(sley_argument_slot_))
#define SLEY_VALUE_SLOTS_(size) \
    (SLEY_VALUE_IS_INLINE_(size) ? ((size) + sizeof(sley_argument_slot_) - 1) / sizeof(sley_argument_slot_) : 1)
#define SLEY_VIEW_SLOTS_(rank) (4 + 2 * (rank))

/* Indices for one call of a CPU loop: a range of the last axis, a range of the one before, and one of each other. */
typedef struct sley_box_ {
    sley_index column, column_end;
    sley_index row, row_end;
    sley_index outer[SLEY_MAX_RANK - 2];
    bool is_watched;      /* a view's watch is then 1 more than the number of its first slot in the frame */
    sley_index *progress; /* where a loop that is not dense keeps the column that it has reached; may be null */
    void *totals;         /* into which the loop folds what these indices contribute */
} sley_box_;

/* The forms in which the host compiler builds each kernel. A dense loop needs views that don't overlap, whose last
 * stride is 1, and that are no fields of records. The watched loop is the checking device's, and takes any views.
 * All but the first two may be missing. The last rounds as the AVX2 and AVX-512 loops do, where the others would not.
 */
enum {
    SLEY_LOOP_WATCHED_,
    SLEY_LOOP_STRIDED_,
    SLEY_LOOP_DENSE_,
    SLEY_LOOP_AVX2_,
    SLEY_LOOP_AVX512_,
    SLEY_LOOP_STRIDED_AVX2_,
    SLEY_LOOP_FORMS_
};

typedef void sley_loop_(const sley_argument_slot_ *frame, const sley_box_ *box);

/* A tile kernel's first parameter. Its loops' indices count tiles, and this has the caller's origin and extent. */
typedef struct sley_window_ {
    sley_index origin[3], size[3];
} sley_window_;

typedef struct sley_kernel_ {
    int rank;
    int parameter_count;
    const char *name;
    const sley_parameter_ *parameters;
    const sley_fragment_ *const *fragments;
    void **state; /* the library's, made at the first launch */
    sley_loop_ *loops[SLEY_LOOP_FORMS_];
    int flags;
    size_t totals_size; /* of a struct with a member for each reduction; 0 if there are none */
    void (*fold)(void *totals, const void *more); /* without `more`, sets each to its identity */
    int tile[3];                                  /* zeros, unless it is a tile kernel */
    int (*find_fusions)(const float *operands);   /* null if the loops fuse no multiply-add: see float_rules.h */
    int (*find_division)(const float *operands);  /* how they divide complex numbers; may be null */
    const char *macros;                           /* SLEY_HOST_MACROS_ where it stands */
    void **flattened; /* null unless it takes a pointer or a bundle; then the library's, as `state` is */
} sley_kernel_;

/* `sley check` builds a file with SLEY_LISTING_ defined, and then finds its kernels in this list. */
typedef struct sley_listed_ {
    const sley_kernel_ *kernel;
    struct sley_listed_ *next;
} sley_listed_;

/* Each argument points to a value, a sley_array or a bundle's struct. `origin` may be null. */
SLEY_API_ sley_status sley_launch_(const sley_kernel_ *kernel, const sley_extent *origin, const sley_extent *extent,
                                   const void *const *arguments);

#endif
