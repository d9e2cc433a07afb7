/* What the file formats share. */
#ifndef SLY_INTEROP_FILES_H
#define SLY_INTEROP_FILES_H

#include "base/file.h"

#include <sley/array.h>

enum {
    SLY_PIECE_BYTES = 8 * SLY_MIB /* the host memory that a load or a save passes through */
};

static inline sley_status sly_check_path(const char *path)
{
    return path ? SLEY_OK : sly_fail(SLEY_ERROR_ARGUMENT, "the path is NULL");
}

static inline bool sly_ends_with(const char *text, const char *suffix)
{
    return strlen(text) >= strlen(suffix) && strcmp(text + strlen(text) - strlen(suffix), suffix) == 0;
}

sley_status sly_check_named_arrays(const sley_named_array *arrays, int count);

/* Whether it is UTF-8 text, and not empty. */
sley_status sly_check_name(const char *name);

/* Adds the name to an error's cause. A failed array keeps the cause that the handler has heard. */
sley_status sly_blame_array(const char *name, const sley_array *view, sley_status status);

/* Refuses a struct that is no record. */
sley_status sly_check_known_fields(sley_type type);

/* Whether the view can be read, and holds numbers or records. */
sley_status sly_check_savable(const sley_array *view);

/* A short vector's lanes, a complex number's two parts, or else the number itself. */
typedef struct sly_components {
    sley_scalar scalar;
    int count;
} sly_components;

sly_components sly_components_of(sley_type type);

/* Converts numbers that are not complex, and lie `stride` bytes apart, to doubles. */
void sly_widen(double *to, const void *from, sley_index stride, sley_index count, sley_scalar scalar);

#endif
