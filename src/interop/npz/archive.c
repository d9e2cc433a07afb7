#include "interop/npz/archive.h"

#include "interop/files.h"

#include <limits.h>

static const char suffix[] = ".npy";
static const sley_index always_allowed = 1024 * SLY_MIB;
enum { ALLOWED_EXPANSION = 100, NAMES_SHOWN = 8 };

/* macOS's archiver adds a file of attributes for each that it is given. */
static bool is_array(const char *file_name)
{
    return sly_ends_with(file_name, suffix) && !sly_starts_with(file_name, "__MACOSX/");
}

static sley_status add_member(sley_npz *archive, uint64_t index)
{
    sly_zip *const zip = &archive->zip;
    sly_npz_member member = {0};
    if (zip->library.zip_stat_index(zip->handle, index, 0, (struct zip_stat *)&member.facts) != 0)
        return sly_zip_failure(zip, zip->library.zip_get_error(zip->handle), archive->path);
    if (!is_array(member.facts.name))
        return SLEY_OK;
    member.name = strdup(member.facts.name);
    if (!member.name)
        return sly_out_of_memory();
    member.name[strlen(member.name) - strlen(suffix)] = '\0';
    archive->members[archive->count++] = member;
    return SLEY_OK;
}

static sley_status list_members(sley_npz *archive)
{
    const int64_t entries = archive->zip.library.zip_get_num_entries(archive->zip.handle, 0);
    if (entries > INT_MAX)
        return sly_fail(SLEY_ERROR_UNSUPPORTED, "'%s' holds %jd files, and the limit is %d", archive->path, entries,
                        INT_MAX);
    archive->members = calloc(2 * (size_t)entries + 1, sizeof *archive->members);
    if (!archive->members)
        return sly_out_of_memory();
    archive->by_name = archive->members + entries;
    sley_status status = SLEY_OK;
    for (int64_t index = 0; status == SLEY_OK && index < entries; index++)
        status = add_member(archive, (uint64_t)index);
    return status;
}

static int compare_names(const void *left, const void *right)
{
    return strcmp(((const sly_npz_member *)left)->name, ((const sly_npz_member *)right)->name);
}

/* Zip programs disagree about which of two files of one name counts. */
static sley_status sort_members(sley_npz *archive)
{
    memcpy(archive->by_name, archive->members, (size_t)archive->count * sizeof *archive->members);
    qsort(archive->by_name, (size_t)archive->count, sizeof *archive->by_name, compare_names);
    for (int k = 1; k < archive->count; k++)
        if (compare_names(&archive->by_name[k - 1], &archive->by_name[k]) == 0)
            return sly_fail(SLEY_ERROR_FORMAT, "'%s' has two arrays called '%s'", archive->path,
                            archive->by_name[k].name);
    return SLEY_OK;
}

/* No member is read past its stated size, so the sum also bounds members that share their compressed bytes. */
static sley_status check_expansion(const sley_npz *archive, sley_index most_bytes)
{
    const sley_index size = archive->zip.size;
    const sley_index usual = sly_max(always_allowed, ALLOWED_EXPANSION * sly_min(size, INT64_MAX / ALLOWED_EXPANSION));
    const sley_index limit = most_bytes > 0 ? most_bytes : usual;
    sley_index total = 0;
    for (int k = 0; k < archive->count; k++)
        if (__builtin_add_overflow(total, archive->members[k].facts.size, &total))
            return sly_fail(SLEY_ERROR_FORMAT, "'%s' is damaged: its sizes add up to 2^63 or more", archive->path);
    if (total <= limit)
        return SLEY_OK;
    return sly_fail(SLEY_ERROR_SIZE,
                    "'%s' would expand from %jd to %jd bytes, and the limit is %jd: if you trust it, raise the option "
                    "most_bytes",
                    archive->path, size, total, limit);
}

static sley_status open_archive(sley_npz **opened, const char *path, sley_index most_bytes)
{
    if (most_bytes < 0)
        return sly_fail(SLEY_ERROR_ARGUMENT, "the option most_bytes is %jd, and the least is 0", most_bytes);
    sley_npz *const archive = *opened = calloc(1, sizeof *archive);
    if (!archive)
        return sly_out_of_memory();
    archive->path = strdup(path);
    sley_status status = archive->path ? sly_open_zip(&archive->zip, archive->path) : sly_out_of_memory();
    if (status == SLEY_OK)
        status = list_members(archive);
    if (status == SLEY_OK)
        status = check_expansion(archive, most_bytes);
    if (status == SLEY_OK)
        status = sort_members(archive);
    if (status != SLEY_OK)
        (void)sley_close_npz(opened);
    return status;
}

sley_status sley_open_npz(sley_npz **archive, const char *path, const sley_npz_options *options)
{
    if (!archive)
        return sly_report(__func__, sly_fail(SLEY_ERROR_ARGUMENT, "the pointer to the archive is NULL"));
    *archive = NULL;
    sley_status status = sly_check_path(path);
    if (status == SLEY_OK)
        status = open_archive(archive, path, options ? options->most_bytes : 0);
    return sly_report(__func__, status);
}

sley_status sley_close_npz(sley_npz **archive)
{
    sley_npz *const closed = archive ? *archive : NULL;
    if (!closed)
        return SLEY_OK;
    (void)sly_close_zip(&closed->zip, SLEY_OK);
    for (int k = 0; k < closed->count; k++)
        free(closed->members[k].name);
    free(closed->members);
    free(closed->path);
    free(closed);
    *archive = NULL;
    return SLEY_OK;
}

int sley_npz_count(const sley_npz *archive)
{
    return archive ? archive->count : 0;
}

const char *sley_npz_name(const sley_npz *archive, int index)
{
    return index >= 0 && index < sley_npz_count(archive) ? archive->members[index].name : NULL;
}

sley_status sly_find_npz_member(const sly_npz_member **member, const sley_npz *archive, const char *name)
{
    int low = 0, high = archive->count;
    while (low < high) {
        const int middle = low + (high - low) / 2, order = strcmp(name, archive->by_name[middle].name);
        if (order == 0) {
            *member = &archive->by_name[middle];
            return SLEY_OK;
        }
        if (order < 0)
            high = middle;
        else
            low = middle + 1;
    }
    sly_set_cause("'%s' has no array called '%s'%s", archive->path, name, archive->count > 0 ? ", only" : ", nor any");
    for (int k = 0; k < archive->count && k < NAMES_SHOWN; k++)
        sly_set_cause("%s%s '%s'", sly_cause(), k > 0 ? "," : "", archive->members[k].name);
    if (archive->count > NAMES_SHOWN)
        sly_set_cause("%s and %d more", sly_cause(), archive->count - NAMES_SHOWN);
    return SLEY_ERROR_ARGUMENT;
}
