/* Saving a .npz archive. libzip asks for each member's bytes in turn, as it closes the archive. */
#include "interop/npy/save.h"
#include "interop/files.h"
#include "interop/npz/zip.h"

#include <sley/npz.h>

enum {
    LONGEST_NAME = UINT16_MAX - 4, /* with ".npy", it fills zip's field */
    NUMPYS_LEVEL = 6,
    FIRST_DAY_OF_1980 = 1 << 5 | 1 /* so that the same arrays give the same bytes */
};

typedef struct member {
    sly_zip *zip;
    sly_npy_output output;
    const void *piece;
    size_t piece_size, taken;
} member;

static int64_t give_bytes(member *from, void *to, uint64_t wanted)
{
    if (from->zip->status == SLEY_OK && from->taken == from->piece_size) {
        from->zip->status = sly_next_npy_piece(&from->output, &from->piece, &from->piece_size);
        from->taken = 0;
    }
    if (from->zip->status != SLEY_OK)
        return -1;
    const size_t left = from->piece_size - from->taken, size = wanted < left ? wanted : left;
    memcpy(to, (const char *)from->piece + from->taken, size);
    from->taken += size;
    return (int64_t)size;
}

static int64_t serve_member(void *context, void *data, uint64_t size, unsigned command)
{
    member *const served = context;
    switch (command) {
    case SLY_ZIP_SOURCE_SUPPORTS:
        return SLY_ZIP_SOURCE_SUPPORTS_READABLE;
    case SLY_ZIP_SOURCE_READ:
        return give_bytes(served, data, size);
    case SLY_ZIP_SOURCE_CLOSE:
        sly_end_npy_output(&served->output);
        return 0;
    default:
        return sly_answer_zip(command, data, served->output.size);
    }
}

/* Whether a program that unzips the archive might write outside its folder. */
static bool leaves_folder(const char *name)
{
    static const char separators[] = "/\\";
    if (strspn(name, separators) > 0 || name[1] == ':')
        return true;
    for (const char *part = name; *part; part += strspn(part, separators)) {
        const size_t length = strcspn(part, separators);
        if (length == 2 && sly_starts_with(part, "..") && part[2])
            return true;
        part += length;
    }
    return false;
}

static sley_status check_name(const char *name)
{
    const sley_status status = sly_check_name(name);
    if (status == SLEY_OK && strlen(name) > LONGEST_NAME)
        return sly_fail(SLEY_ERROR_ARGUMENT, "a name has %zu bytes, and the limit is %d", strlen(name), LONGEST_NAME);
    if (status == SLEY_OK && leaves_folder(name))
        return sly_fail(SLEY_ERROR_ARGUMENT, "the name '%s' is a path that leads out of the archive", name);
    return status;
}

static sley_status add_source(sly_zip *zip, const char *file_name, member *source, bool deflates)
{
    const sly_libzip *const library = &zip->library;
    struct zip_error *const error = library->zip_get_error(zip->handle);
    struct zip_source *const handle = library->zip_source_function_create(serve_member, source, error);
    const int64_t index = handle ? library->zip_file_add(zip->handle, file_name, handle, SLY_ZIP_FL_ENC_UTF_8) : -1;
    if (index < 0) {
        library->zip_source_free(handle);
        if (sly_zip_code(error) == SLY_ZIP_ER_EXISTS)
            return sly_fail(SLEY_ERROR_ARGUMENT, "two arrays would be saved as '%s'", file_name);
    }
    const int method = deflates ? SLY_ZIP_CM_DEFLATE : SLY_ZIP_CM_STORE;
    if (index < 0 ||
        library->zip_set_file_compression(zip->handle, (uint64_t)index, method, deflates ? NUMPYS_LEVEL : 0) != 0 ||
        library->zip_file_set_dostime(zip->handle, (uint64_t)index, 0, FIRST_DAY_OF_1980, 0) != 0)
        return sly_zip_failure(zip, error, zip->writer.path);
    return SLEY_OK;
}

static sley_status add_member(sly_zip *zip, member *source, const sley_named_array *named, bool deflates)
{
    sly_text file_name = {0};
    source->zip = zip;
    sley_status status = check_name(named->name);
    if (status == SLEY_OK)
        status = sly_blame_array(named->name, &named->array,
                                 sly_begin_npy_output(&source->output, "sley_save_npz", &named->array));
    if (status == SLEY_OK) {
        sly_text_format(&file_name, "%s.npy", named->name);
        status = sly_text_status(&file_name);
    }
    if (status == SLEY_OK)
        status = add_source(zip, file_name.data, source, deflates);
    sly_text_free(&file_name);
    return status;
}

static sley_status save(const char *path, const sley_named_array *arrays, int count, bool deflates)
{
    sly_zip zip;
    member *const members = calloc((size_t)count, sizeof *members);
    if (!members)
        return sly_out_of_memory();
    sley_status status = sly_create_zip(&zip, path);
    for (int k = 0; status == SLEY_OK && k < count; k++)
        status = add_member(&zip, &members[k], &arrays[k], deflates);
    status = sly_close_zip(&zip, status);
    for (int k = 0; k < count; k++)
        sly_end_npy_output(&members[k].output);
    free(members);
    return status;
}

sley_status sley_save_npz(const char *path, const sley_named_array *arrays, int count, const sley_npz_options *options)
{
    sley_status status = sly_check_path(path);
    if (status == SLEY_OK)
        status = sly_check_named_arrays(arrays, count);
    if (status == SLEY_OK)
        status = save(path, arrays, count, options && options->deflate);
    return sly_report(__func__, status);
}
