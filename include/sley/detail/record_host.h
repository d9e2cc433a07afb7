/* Records on the host: their description for the library, and what a kernel's body sees on the CPU.
 *
 * As with views, a reference is the address of a sley_record_ref_, disguised as R ** or, if it is read-only, R *const
 * *. It keeps the block and the lane apart, since only then does a loop over lanes vectorise. */
#ifndef SLEY_DETAIL_RECORD_HOST_H
#define SLEY_DETAIL_RECORD_HOST_H

#include <sley/detail/record_struct.h>
#include <sley/kernel.h>

#define SLEY_IS_NUMBER_(T) \
    (SLEY_TYPE_CODE_(T) != SLEY_STRUCT && SLEY_TYPE_CODE_(T) != SLEY_FLOAT16 && SLEY_TYPE_CODE_(T) <= SLEY_FLOAT64)

#define SLEY_CHECK_NUMBERS_(T, name, sizes, count) \
    SLEY_STATIC_ASSERT_(SLEY_IS_NUMBER_(T),        \
                        "a field holds integers, bools, floats or doubles: use nested() for a record");
#define SLEY_CHECK_NESTED_(R, name, sizes, count)
#define SLEY_DESCRIBE_NUMBERS_(T, name, sizes, count) \
    {offsetof(sley_self_, name), count, SLEY_TYPE_CODE_(T), 0, #name, SLEY_RANK_AND_COLUMNS_(sizes)},
#define SLEY_DESCRIBE_NESTED_(R, name, sizes, count) \
    {offsetof(sley_self_, name), count, SLEY_STRUCT, sley_describe_##R, #name, SLEY_RANK_AND_COLUMNS_(sizes)},

/* `sizes` is nothing, [n] or [n][m]. With [2][2] after it, two subscripts leave 1, 2 or 4 chars. */
#define SLEY_RANK_AND_COLUMNS_(sizes) sizeof(***(char(*) sizes[2][2])0) / 2, sizeof(**(char(*) sizes[1])0)

#define SLEY_DEFINE_RECORD_(R, width, has_few_fields, fields)                                                          \
    SLEY_STATIC_ASSERT_(has_few_fields, "a record has at most 32 fields: nest some");                                  \
    SLEY_STATIC_ASSERT_((width) >= 1 && (width) <= 1024 && ((width) & ((width)-1)) == 0,                               \
                        "a record's width is a power of two from 1 to 1024");                                          \
    SLEY_EACH_(SLEY_CHECK_, fields)                                                                                    \
    SLEY_DEFINE_STRUCT_(R, fields)                                                                                     \
    SLEY_STATIC_ASSERT_(sizeof(R) <= 32768, "a record has at most 32 KiB");                                            \
    enum { sley_width_of_##R = (width) };                                                                              \
    SLEY_UNUSED_ static inline const sley_record_ *sley_describe_##R(void)                                             \
    {                                                                                                                  \
        typedef R sley_self_;                                                                                          \
        static void *sley_state_;                                                                                      \
        static const sley_field_ sley_list_[] = {SLEY_EACH_(SLEY_DESCRIBE_, fields)};                                  \
        static const sley_record_ sley_this_ = {                                                                       \
            #R, sizeof(R), SLEY_ALIGNOF_(R), width, sizeof sley_list_ / sizeof *sley_list_, sley_list_, &sley_state_}; \
        return &sley_this_;                                                                                            \
    }

/* clang-format off */
#define SLEY_FIELD_IS_NUMBER_ \
    "a field is reached one number at a time, as in pos[k]: in a block it is no C array or struct"
SLEY_DECLARE_RULE_(SLEY_FIELD_IS_NUMBER_)

#define SLEY_RECORD_REF_(ref) SLEY_DATA_OF_(sley_record_ref_, ref)
#define SLEY_RECORD_REF_OF_(ref) (*SLEY_RECORD_REF_(ref))
#define SLEY_RECORD_REF_TYPE_ sley_record_ref_
#define SLEY_PART_AT_(record, offset) sley_nested_(&(record), offset)
#define SLEY_LANE_(T, part) (*(T *)sley_scalar_at_(&(part), sley_site_, true, 0, sizeof(T)))
#define SLEY_SITE_PARAMETERS_ , const char *sley_site_
#define SLEY_SITE_ARGUMENTS_ , sley_site_
#define SLEY_PART_(ref, path) __typeof__((**(ref)).path)
#define SLEY_OFFSET_(ref, path) ((sley_index)SLEY_OFFSETOF_(__typeof__(**(ref)), path))

#define SLEY_SCALAR_OF_(R, path) \
    __typeof__(((void)SLEY_REQUIRE_(SLEY_IS_NUMBER_(((R *)1)->path), SLEY_FIELD_IS_NUMBER_), ((R *)1)->path))

#define SLEY_FIELD_(ref, path)                                                                          \
    (*(SLEY_IF_WRITABLE_(ref, SLEY_PART_(ref, path) *, const SLEY_PART_(ref, path) *))sley_scalar_at_(  \
        SLEY_RECORD_REF_(ref), SLEY_SITE_, false, SLEY_OFFSET_(ref, path),                                   \
        sizeof(SLEY_SCALAR_OF_(__typeof__(**(ref)), path))))

#define SLEY_NESTED_(ref, path)                                                                                 \
    SLEY_HANDLE_(sley_record_ref_, SLEY_IF_WRITABLE_(ref, SLEY_PART_(ref, path) **, SLEY_PART_(ref, path) *const *), \
                 sley_nested_(SLEY_RECORD_REF_(ref), SLEY_OFFSET_(ref, path)))

#define SLEY_RECORD_AT_(records, index)                                                                               \
    SLEY_HANDLE_(sley_record_ref_, SLEY_IF_WRITABLE_(records, __typeof__(**(records)) *, __typeof__(**(records)) const *), \
                 sley_record_at_(SLEY_VIEW_(records), SLEY_SITE_, index))
/* clang-format on */

SLEY_INLINE_ void *sley_scalar_at_(const sley_record_ref_ *record, const char *site, bool in_passing, sley_index offset,
                                   int size)
{
    char *const address = record->block + offset * record->width + record->lane * size;
    if (record->watch)
        sley_watch_field_(record->watch, site, address, size, in_passing);
    return address;
}

SLEY_INLINE_ sley_record_ref_ sley_record_at_(const sley_view_ *records, const char *site, sley_index index)
{
    if (records->watch)
        sley_watch_record_(records->watch, site, index);
    return sley_record_ref_of_(records, index);
}

SLEY_INLINE_ sley_record_ref_ sley_nested_(const sley_record_ref_ *record, sley_index offset)
{
    const sley_record_ref_ inner = {record->block + offset * record->width, record->lane, record->width, record->watch};
    return inner;
}

#endif
