/* What libsley-mpi needs beside the public calls. The two libraries come from one build, so none of this is frozen.
 * Calls that return a status report their errors, as public ones do. */
#ifndef SLEY_DETAIL_COMPANION_H
#define SLEY_DETAIL_COMPANION_H

#include <sley/array.h>

/* Tells the handler of an error in this call or, with SLEY_OK, passes a warning on as it is. */
SLEY_API_ void sley_announce_(const char *call, sley_status status, const char *cause);

/* A failed array whose cause is the error that the handler has just heard. */
SLEY_API_ sley_array sley_failed_array_(sley_status status);

typedef struct sley_phrase_ {
    char text[200];
} sley_phrase_;

/* For messages: "(2, 3)", and "float" or "a struct of 12 bytes aligned to 4". */
SLEY_API_ sley_phrase_ sley_describe_extent_(sley_extent extent);
SLEY_API_ sley_phrase_ sley_describe_type_(sley_type type);

/* The largest box of a view that starts at row-major position `first` and has at most `limit` elements. */
SLEY_API_ sley_array sley_next_box_(sley_array view, sley_index first, sley_index limit);

/* Opens the device for this rank on its host, round robin among those of the default's kind. Its name lasts. */
SLEY_API_ sley_status sley_deal_device_(const char **name, int local_rank);

/* A .npy file's header. The caller moves the data. */
typedef struct sley_npy_ {
    sley_type type;
    sley_extent extent;
    bool fortran_order;
    bool is_verbatim;               /* the file's elements are the host's, byte for byte */
    sley_index start, element_size; /* in the file's bytes */
    const char *draft;              /* the temporary file's name, while one is being written */
    struct sley_npy_state_ *state;
} sley_npy_;

/* Reads the header of a regular file that is long enough for its shape. It holds numbers, unless `wanted` is a record's
 * type. Always follow with sley_close_npy_. */
SLEY_API_ sley_status sley_open_npy_(sley_npy_ *file, const char *path, sley_type wanted);

/* Starts a draft that holds a header or, without a path, only describes one. Always follow with sley_close_npy_. */
SLEY_API_ sley_status sley_begin_npy_(sley_npy_ *file, const char *path, sley_type type, sley_extent extent);

/* From the file's form to the host's if it was opened, or back if it was begun. Padding is not written. */
SLEY_API_ void sley_convert_npy_(void *to, const void *from, sley_index count, const sley_npy_ *file);

/* Puts a draft in the path's place if `status` is SLEY_OK, and else removes it. Returns the first error. Accepts a
 * cleared file. */
SLEY_API_ sley_status sley_close_npy_(sley_npy_ *file, sley_status status);

#endif
