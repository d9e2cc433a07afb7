/* NumPy's .npz archives of named arrays. They need libzip when the program runs. docs/files.md is the guide. */
#ifndef SLEY_NPZ_H
#define SLEY_NPZ_H

#include <sley/array.h>
#include <sley/record.h>

/** An archive that is open for loading. It serves one thread at a time. */
typedef struct sley_npz sley_npz;

/** Leave zero what should keep its default. */
typedef struct sley_npz_options {
    bool deflate;          /**< for saving: compress, as numpy.savez_compressed does */
    sley_index most_bytes; /**< for opening: what it may expand to; 1 GiB or 100 times its size, whichever is more */
} sley_npz_options;

/** Waits, and saves each view as sley_save_npy would, into one archive. There is at least one, and their names differ.
 * `options` may be NULL. The file appears whole or not at all, and a failed save leaves an older one as it was. */
SLEY_API_ sley_status sley_save_npz(const char *path, const sley_named_array *arrays, int count,
                                    const sley_npz_options *options);

/** Reads the list of an archive's arrays. `options` may be NULL. The caller owns the archive; on error it is NULL. */
SLEY_API_ sley_status sley_open_npz(sley_npz **archive, const char *path, const sley_npz_options *options);

/** Frees it and clears *archive. Arrays that were loaded from it stay. Does nothing to a NULL one. */
SLEY_API_ sley_status sley_close_npz(sley_npz **archive);

/** How many arrays it has; 0 for a NULL archive. */
SLEY_API_ int sley_npz_count(const sley_npz *archive);

/** An array's name, in the archive's order, or NULL if there is no such index. It lasts until the archive is closed. */
SLEY_API_ const char *sley_npz_name(const sley_npz *archive, int index);

/** As sley_load_npy and sley_load_npy_as, for the array of this name. Its checksum must be right. */
SLEY_API_ sley_array sley_load_npz(sley_npz *archive, const char *name);
SLEY_API_ sley_array sley_load_npz_as(sley_type type, sley_npz *archive, const char *name);

/** sley_load_npz_records(R, archive, name): an array of the record R, from a structured one. */
#define sley_load_npz_records(R, archive, name) \
    SLEY_MADE_HERE_(sley_load_npz_as(SLEY_FULL_RECORD_TYPE_(R), archive, name))

#endif
