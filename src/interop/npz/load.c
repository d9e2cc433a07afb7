/* Loading one array of a .npz archive. */
#include "interop/npy/load.h"
#include "array/array.h"
#include "interop/npz/archive.h"
#include "runtime/diagnostics/failed.h"

enum { DEFLATES_BEST_RATIO = 1032 };

typedef struct open_member {
    sly_zip *zip;
    struct zip_file *file;
    sly_text path;     /* "archive.npz/name.npy" */
    sley_index unread; /* of the size that the archive states */
} open_member;

/* So that no memory is taken for bytes that can't be there. */
static sley_status check_member(const sly_zip_stat *facts, const char *path, sley_index archive_size)
{
    const bool is_stored = facts->comp_method == SLY_ZIP_CM_STORE;
    if (facts->encryption_method != SLY_ZIP_EM_NONE)
        return sly_fail(SLEY_ERROR_UNSUPPORTED, "'%s' is encrypted", path);
    if (!is_stored && facts->comp_method != SLY_ZIP_CM_DEFLATE)
        return sly_fail(SLEY_ERROR_UNSUPPORTED, "'%s' is compressed by zip's method %d, and not stored or deflated",
                        path, facts->comp_method);
    if (facts->comp_size > (uint64_t)archive_size ||
        (is_stored ? facts->size != facts->comp_size : facts->size / DEFLATES_BEST_RATIO > facts->comp_size))
        return sly_fail(SLEY_ERROR_FORMAT, "'%s' is damaged: %ju of the archive's %jd bytes can't hold its %ju", path,
                        facts->comp_size, archive_size, facts->size);
    return SLEY_OK;
}

static sley_status read_some(open_member *member, void *bytes, size_t size, size_t *got)
{
    const sly_libzip *const library = &member->zip->library;
    const int64_t result = library->zip_fread(member->file, bytes, size);
    *got = (size_t)sly_max(result, 0);
    if (result >= 0)
        return SLEY_OK;
    return sly_zip_failure(member->zip, library->zip_file_get_error(member->file), member->path.data);
}

static sley_status read_exactly(void *context, void *bytes, size_t size)
{
    open_member *const member = context;
    for (size_t done = 0, got = 0; done < size; done += got) {
        const size_t wanted = (size_t)sly_min((sley_index)(size - done), member->unread);
        const sley_status status = read_some(member, (char *)bytes + done, wanted, &got);
        if (status != SLEY_OK)
            return status;
        if (got == 0)
            return sly_fail(SLEY_ERROR_FORMAT, "'%s' ends too early", member->path.data);
        member->unread -= (sley_index)got;
    }
    return SLEY_OK;
}

/* libzip compares the checksum once a read meets the end. */
static sley_status read_to_end(open_member *member)
{
    char rest[1024];
    size_t got = 0;
    sley_status status = SLEY_OK;
    while (status == SLEY_OK && member->unread > 0)
        status = read_exactly(member, rest, (size_t)sly_min(member->unread, sizeof rest));
    if (status == SLEY_OK)
        status = read_some(member, rest, 1, &got);
    if (status == SLEY_OK && got > 0)
        return sly_fail(SLEY_ERROR_FORMAT, "'%s' is damaged: it is longer than the archive says", member->path.data);
    return status;
}

static sley_status open_file(open_member *member, sley_npz *archive, const char *name)
{
    const sly_npz_member *found;
    sly_zip *const zip = &archive->zip;
    sley_status status = sly_find_npz_member(&found, archive, name);
    if (status != SLEY_OK)
        return status;
    *member = (open_member){zip, .unread = (sley_index)found->facts.size};
    sly_text_format(&member->path, "%s/%s.npy", archive->path, name);
    status = sly_text_status(&member->path);
    if (status == SLEY_OK)
        status = check_member(&found->facts, member->path.data, zip->size);
    if (status != SLEY_OK)
        return status;
    member->file = zip->library.zip_fopen_index(zip->handle, found->facts.index, 0);
    return member->file ? SLEY_OK : sly_zip_failure(zip, zip->library.zip_get_error(zip->handle), member->path.data);
}

static sley_status load_member(sley_array *array, const char *call, const sley_type *type, sley_npz *archive,
                               const char *name)
{
    open_member member = {0};
    sley_status status = sly_check_loadable(type);
    if (status == SLEY_OK)
        status = open_file(&member, archive, name);
    if (status == SLEY_OK)
        status =
            sly_load_npy(array, call, type, &(sly_npy_input){member.path.data, member.unread, read_exactly, &member});
    if (status == SLEY_OK)
        status = read_to_end(&member);
    if (status != SLEY_OK)
        (void)sly_destroy(array);
    if (member.file)
        (void)archive->zip.library.zip_fclose(member.file);
    archive->zip.status = SLEY_OK; /* for the next load */
    sly_text_free(&member.path);
    return status;
}

static sley_array load(const char *call, const sley_type *type, sley_npz *archive, const char *name)
{
    sley_array array = {0};
    const sley_status status = archive && name
                                   ? load_member(&array, call, type, archive, name)
                                   : sly_fail(SLEY_ERROR_ARGUMENT, "the %s is NULL", archive ? "name" : "archive");
    return sly_report_array(call, status, &array);
}

sley_array sley_load_npz(sley_npz *archive, const char *name)
{
    return load(__func__, NULL, archive, name);
}

sley_array sley_load_npz_as(sley_type type, sley_npz *archive, const char *name)
{
    return load(type.record ? "sley_load_npz_records" : __func__, &type, archive, name);
}
