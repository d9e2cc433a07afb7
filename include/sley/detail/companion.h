/* What libsley-mpi needs beside the public calls. The two libraries come from one build, so none of this is frozen.
 * Calls that return a status report their errors, as public ones do. */
#ifndef SLEY_DETAIL_COMPANION_H
#define SLEY_DETAIL_COMPANION_H

#include <sley/array.h>
#include <sley/particles.h>
#include <sley/vtk.h>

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

/* Checks the coordinates, each side of the box and, unless it is NULL, a width of ghosts. */
SLEY_API_ sley_status sley_check_particles_(const sley_coordinates *particles, const sley_box *box,
                                            const double *width);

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

typedef struct sley_vtk_box_ {
    sley_extent origin, extent;
} sley_vtk_box_;

/* One process's share of a save of VTK files. The caller fills in all but the last three members. */
typedef struct sley_vtk_ {
    const char *call, *path;
    const sley_named_array *arrays;
    int count;
    sley_vtk_options options;
    bool is_grid;
    sley_extent whole;          /* the grid's extent */
    sley_vtk_box_ box;          /* where the arrays lie in it */
    int piece, pieces;          /* with 0 pieces, there is one file and no index */
    const sley_vtk_box_ *boxes; /* of all pieces; only piece 0 needs them */
    int step;                   /* of a series; piece 0 finds it, and must tell the others before they draft */
    uint64_t digest;            /* of what must be the same in all pieces */
    struct sley_vtk_state_ *state;
} sley_vtk_;

/* In this order: check the arguments, write the drafts, and put this piece in its place. Always follow the first with
 * sley_close_vtk_, which puts the other drafts in their places if `status` is SLEY_OK, and returns the first error. */
SLEY_API_ sley_status sley_plan_vtk_(sley_vtk_ *save);
SLEY_API_ sley_status sley_draft_vtk_(const sley_vtk_ *save);
SLEY_API_ sley_status sley_keep_vtk_piece_(const sley_vtk_ *save);
SLEY_API_ sley_status sley_close_vtk_(sley_vtk_ *save, sley_status status);

#endif
