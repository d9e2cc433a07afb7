/* What libsley-mpi needs beside the public calls. The two libraries come from one build, so none of this is frozen.
 * Calls that return a status report their errors, as public ones do. */
#ifndef SLEY_DETAIL_COMPANION_H
#define SLEY_DETAIL_COMPANION_H

#include <sley/array.h>

/* Tells the handler of an error in this call or, with SLEY_OK, passes a warning on as it is. */
SLEY_API_ void sley_announce_(const char *call, sley_status status, const char *cause);

/* A failed array whose cause is the error that the handler has just heard. */
SLEY_API_ sley_array sley_failed_array_(sley_status status);

typedef struct sley_words_ {
    char text[200];
} sley_words_;

/* For messages: "(2, 3)", and "float" or "a struct of 12 bytes aligned to 4". */
SLEY_API_ sley_words_ sley_describe_extent_(sley_extent extent);
SLEY_API_ sley_words_ sley_describe_type_(sley_type type);

/* The largest box of a view that starts at row-major position `first` and has at most `limit` elements. */
SLEY_API_ sley_array sley_next_box_(sley_array view, sley_index first, sley_index limit);

/* Makes the default the device whose turn this is, among those of the default's kind. It opens no other. */
SLEY_API_ sley_status sley_deal_device_(int turn);

typedef struct sley_npy_facts_ {
    sley_type type;
    sley_extent extent;
    bool big_endian, fortran_order;
    sley_index start; /* of the data, in bytes */
} sley_npy_facts_;

/* Fails unless it is a regular file that is long enough for its shape. */
SLEY_API_ sley_status sley_read_npy_facts_(sley_npy_facts_ *facts, const char *path);

/* Puts elements as the file has them into the host's form. */
SLEY_API_ void sley_make_npy_native_(void *elements, sley_index count, const sley_npy_facts_ *facts);

/* Zeroes the bytes between the fields of plain structs, if the type is a record's. */
SLEY_API_ void sley_clear_padding_(void *elements, sley_index count, sley_type type);

/* A temporary file that holds a header so far. Others open it by name to add the data. */
typedef struct sley_npy_draft_ {
    const char *name;
    sley_index start;
    void *state;
} sley_npy_draft_;

/* Always follow with the second, which puts the draft in the path's place if `status` is SLEY_OK, and else removes it.
 * That returns the first error, and accepts a cleared draft. */
SLEY_API_ sley_status sley_begin_npy_(sley_npy_draft_ *draft, const char *path, sley_type type, sley_extent extent);
SLEY_API_ sley_status sley_end_npy_(sley_npy_draft_ *draft, sley_status status);

#endif
