/* Records: structs stored in blocks, so that neighbouring threads and vector lanes use neighbouring addresses.
 * docs/records.md is the guide. */
#ifndef SLEY_RECORD_H
#define SLEY_RECORD_H

#include <sley/detail/record_host.h>
#include <sley/wrap.h>

/** SLEY_RECORD(name, width, fields...) declares the plain struct `name` and its blocked form. Its 1 to 32 fields are
 *
 *     field(T, name)   field(T, name, n)   field(T, name, n, m)     a number, or a 1-D or 2-D array of them
 *     nested(R, name)  nested(R, name, n)  nested(R, name, n, m)    another record, or an array of them
 *
 * A block holds `width` records, a power of two from 1 to 1024. In it, the scalar at `offset` in the plain struct lies
 * at offset * width + lane * sizeof(scalar). A nested record takes the outer width. */
#define SLEY_RECORD(name, width, ...)                 \
    SLEY_WORD_(SLEY_QUOTED_RECORD_, SLEY_TAG_FIELDS_) \
    (name, width, SLEY_MEMBER_##__VA_ARGS__, , , , , , , , , , , , , , , , , , , , , , , , , , , , , , , , , )

/** The element type of an array of these records, for sley_create_as and sley_wrap_as. */
#define sley_record_type(R) sley_record_type_(SLEY_JOIN_(sley_describe_, R)())

/** sley_create_records(R, sizes...): a zeroed array of records. Calls that take a host pointer speak the plain struct.
 */
#define sley_create_records(...) SLEY_CREATE_RECORDS_(__VA_ARGS__, )

/** sley_wrap_records(R, pointer, sizes...): as sley_wrap, over memory that already holds whole blocks. */
#define sley_wrap_records(...) SLEY_WRAP_RECORDS_(__VA_ARGS__, )

/** One scalar of each record, such as pos[1], as a view of numbers that kernels and every call but sley_access take. */
#define sley_field_view(records, R, path)                                               \
    sley_field_view_(records, sley_record_type(R), (sley_index)SLEY_OFFSETOF_(R, path), \
                     sley_type_of(SLEY_SCALAR_OF_(R, path)))

/** The number of blocks that a view of records reaches into, and the records that those have room for; -1 on error. */
SLEY_API_ sley_index sley_block_count(sley_array records);
SLEY_API_ sley_index sley_padded_count(sley_array records);

/** Those blocks, padding included, as a view of uint8_t with a row for each. */
SLEY_API_ sley_array sley_raw_blocks(sley_array records);

/** In device code. A kernel gets records through these kinds of parameter, each a record array of rank 1:
 *
 *     each(R, name), each_in(R, name)             the record at the kernel's one index: sley_ref(R), sley_const_ref(R)
 *     records(R, name), records_in(R, name)       all of them: sley_records(R), sley_const_records(R)
 *
 * As with views, each writable type converts to its const one, variables are initialised but never assigned, and no
 * function may return one. */
#define sley_ref(R) SLEY_WORD_(sley_ref(R), SLEY_HANDLE_TYPE_(sley_record_ref_, SLEY_USE_INOUT_REF_(R)))
#define sley_const_ref(R) SLEY_WORD_(sley_const_ref(R), SLEY_HANDLE_TYPE_(sley_record_ref_, SLEY_USE_IN_REF_(R)))
#define sley_records(R) SLEY_WORD_(sley_records(R), SLEY_HANDLE_TYPE_(sley_view_, SLEY_USE_INOUT_RECORDS_(R)))
#define sley_const_records(R) SLEY_WORD_(sley_const_records(R), SLEY_HANDLE_TYPE_(sley_view_, SLEY_USE_IN_RECORDS_(R)))

/** A scalar of the record, such as planets[p].pos[k], as an lvalue. Its address is not that of a C array. */
#define sley_field(ref, path) SLEY_WORD_(sley_field, SLEY_FIELD_)(ref, path)

/** A nested record, such as planets[p], for a helper that takes one. */
#define sley_nested(ref, path) SLEY_WORD_(sley_nested, SLEY_NESTED_)(ref, path)

/** Any record of a `records` parameter, whose length is sley_size(records, 0). */
#define sley_record(records, index) SLEY_WORD_(sley_record, SLEY_RECORD_AT_)(records, index)

/** The whole record as a plain struct, and back. */
#define sley_read(R, ref) SLEY_WORD_(sley_read, SLEY_READ_RECORD_)(R, ref)
#define sley_write(R, ref, ...) SLEY_WORD_(sley_write, SLEY_WRITE_RECORD_)(R, ref, __VA_ARGS__)

#define SLEY_READ_RECORD_(R, ref) sley_read_##R(ref, SLEY_SITE_)
#define SLEY_WRITE_RECORD_(R, ref, ...) sley_write_##R(ref, __VA_ARGS__, SLEY_SITE_)
#define SLEY_FULL_RECORD_TYPE_(R) sley_with_fingerprint_(sley_record_type(R), SLEY_FINGERPRINT_OF_(R))
#define SLEY_CREATE_RECORDS_(R, ...) SLEY_MADE_HERE_(sley_zeros_as(SLEY_FULL_RECORD_TYPE_(R), SLEY_DIMS_(__VA_ARGS__)))
#define SLEY_WRAP_RECORDS_(R, pointer, ...) \
    SLEY_MADE_HERE_(sley_wrap_as(SLEY_FULL_RECORD_TYPE_(R), pointer, SLEY_DIMS_(__VA_ARGS__), SLEY_USE_OF_(pointer)))

SLEY_API_ sley_type sley_record_type_(const sley_record_ *record);
SLEY_API_ sley_array sley_field_view_(sley_array records, sley_type record, sley_index offset, sley_type scalar);

#endif
