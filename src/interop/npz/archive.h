/* An open .npz archive: its arrays by name, whose stated sizes have been checked. */
#ifndef SLY_INTEROP_NPZ_ARCHIVE_H
#define SLY_INTEROP_NPZ_ARCHIVE_H

#include "interop/npz/zip.h"

#include <sley/npz.h>

typedef struct sly_npz_member {
    char *name; /* without ".npy" */
    sly_zip_stat facts;
} sly_npz_member;

struct sley_npz {
    sly_zip zip;
    int count;
    sly_npz_member *members; /* in the archive's order */
    sly_npz_member *by_name; /* copies, sorted */
    char *path;
};

/* Fails, and lists some names, if there is none of this one. */
sley_status sly_find_npz_member(const sly_npz_member **member, const sley_npz *archive, const char *name);

#endif
