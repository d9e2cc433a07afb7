/* The writers of base/file.h. A file has a name from the start, so an "unnamed" one is marked for deletion instead,
 * which the system carries out if the process is killed. */
#include "base/file.h"
#include "base/os/windows/win32.h"

#include <aclapi.h>
#include <errno.h>
#include <stdatomic.h>

enum {
    LONGEST_STEM = 255 - 32, /* leaves room for a temporary file's suffix */
    RENAME_TRIES = 8         /* a virus scanner or an indexer may hold the old file for a moment */
};

/* With links followed. NULL, with errno, on error. */
static char *final_path_of(HANDLE file)
{
    const DWORD room = GetFinalPathNameByHandleW(file, NULL, 0, FILE_NAME_OPENED);
    wchar_t *const wide = room > 0 ? calloc(room + 1, sizeof *wide) : NULL;
    sly_text path = {0};
    if (wide && GetFinalPathNameByHandleW(file, wide, room + 1, FILE_NAME_OPENED) > 0)
        sly_add_wide(&path, wide);
    else if (wide || room == 0)
        sly_set_errno();
    free(wide);
    return path.data;
}

/* Absolute, so that it outlasts a change of the current folder. NULL, with errno, on error. */
static char *full_path_of(const char *path, bool *is_link)
{
    wchar_t *const wide = sly_wide_path(path);
    const DWORD attributes = wide ? GetFileAttributesW(wide) : INVALID_FILE_ATTRIBUTES;
    sly_text full = {0};
    *is_link = attributes != INVALID_FILE_ATTRIBUTES && attributes & FILE_ATTRIBUTE_REPARSE_POINT;
    if (wide)
        sly_add_wide(&full, wide);
    free(wide);
    return full.data;
}

/* Finds the permissions that its successor inherits. Opening it shows that it may be written. */
static sley_status examine_old_file(sly_writer *writer, bool is_link, void **security)
{
    HANDLE old = sly_open_handle(writer->path, GENERIC_WRITE, OPEN_EXISTING, NULL);
    if (old == INVALID_HANDLE_VALUE)
        return sly_file_failure("write", writer->path);
    if (is_link) {
        free(writer->target);
        writer->target = final_path_of(old);
    }
    const sley_status status = writer->target ? SLEY_OK : sly_file_failure("write", writer->path);
    (void)GetSecurityInfo(old, SE_FILE_OBJECT, DACL_SECURITY_INFORMATION, NULL, NULL, NULL, NULL, security);
    CloseHandle(old);
    return status;
}

/* It ends between two characters. */
static int stem_length(const char *target)
{
    size_t length = strnlen(target, (size_t)sly_folder_length(target) + LONGEST_STEM);
    while ((target[length] & 0xc0) == 0x80)
        length--;
    return (int)length;
}

static sley_status create_temporary(sly_writer *writer, void *security)
{
    static atomic_uint serial;
    sly_text *const name = &writer->temporary;
    do { /* a name may be taken by a killed process, or by one on another machine */
        name->size = 0;
        sly_text_format(name, "%.*s.%lu-%u.part", stem_length(writer->target), writer->target, GetCurrentProcessId(),
                        atomic_fetch_add(&serial, 1));
        if (name->failed)
            return sly_out_of_memory();
        writer->descriptor =
            sly_descriptor_for(sly_open_handle(name->data, GENERIC_WRITE | DELETE, CREATE_NEW, security));
    } while (writer->descriptor < 0 && errno == EEXIST);
    if (writer->descriptor >= 0)
        return SLEY_OK;
    return sly_fail(SLEY_ERROR_IO, "can't write '%s': no file can be made in its folder: %s", writer->path,
                    sly_errno_text(errno));
}

sley_status sly_open_writer(sly_writer *writer, const char *path, sly_audience audience)
{
    sly_file_facts old;
    void *security = NULL;
    bool is_link;
    *writer = (sly_writer){.path = path, .descriptor = -1};
    if (strpbrk(path + sly_folder_length(path), ":*?\"<>|")) /* a colon would name a hidden stream of another file */
        return sly_fail(SLEY_ERROR_IO, "can't write '%s': on Windows a name has none of : * ? \" < > |", path);
    const bool exists = sly_examine_path(path, &old);
    if (exists && old.kind != SLY_REGULAR_FILE)
        return sly_fail(SLEY_ERROR_IO, "can't write '%s': it is not a regular file", path);
    if (!exists && errno != ENOENT)
        return sly_file_failure("write", path);
    if (!(writer->target = full_path_of(path, &is_link)))
        return sly_file_failure("write", path);
    if (!exists && is_link)
        return sly_fail(SLEY_ERROR_IO, "can't write '%s': it is a link that leads nowhere", path);
    if (!exists && audience == SLY_FOR_USER && !(security = sly_private_security()))
        return sly_file_failure("write", path);
    sley_status status = exists ? examine_old_file(writer, is_link, &security) : SLEY_OK;
    if (status == SLEY_OK)
        status = create_temporary(writer, security);
    LocalFree(security);
    return status;
}

static bool mark_for_deletion(const sly_writer *writer, bool is_marked)
{
    FILE_DISPOSITION_INFO disposition = {is_marked};
    return SetFileInformationByHandle(sly_handle_of(writer->descriptor), FileDispositionInfo, &disposition,
                                      sizeof disposition);
}

sley_status sly_open_unnamed_writer(sly_writer *writer, const char *path, sly_audience audience, sley_index size)
{
    const sley_status status = sly_open_writer(writer, path, audience);
    (void)size;
    if (status == SLEY_OK)
        (void)mark_for_deletion(writer, true);
    return status;
}

/* NTFS can replace a file that others are reading, as POSIX does, if they allow its deletion. */
static bool replace_in_use(const sly_writer *writer, const wchar_t *target)
{
    enum { RENAME_INFO_EX = 22, REPLACE_IF_EXISTS = 1, POSIX_SEMANTICS = 2 }; /* which older headers lack */
    const DWORD flags = REPLACE_IF_EXISTS | POSIX_SEMANTICS, name_bytes = (DWORD)(wcslen(target) * sizeof *target);
    const DWORD size = (DWORD)sizeof(FILE_RENAME_INFO) + name_bytes;
    FILE_RENAME_INFO *const request = calloc(1, size);
    HANDLE file = request ? sly_open_handle(writer->temporary.data, DELETE, OPEN_EXISTING, NULL) : INVALID_HANDLE_VALUE;
    bool is_replaced = false;
    if (file != INVALID_HANDLE_VALUE) {
        memcpy(request, &flags, sizeof flags);
        request->FileNameLength = name_bytes;
        memcpy((char *)request + offsetof(FILE_RENAME_INFO, FileName), target, name_bytes + sizeof *target);
        is_replaced = SetFileInformationByHandle(file, (FILE_INFO_BY_HANDLE_CLASS)RENAME_INFO_EX, request, size);
        CloseHandle(file);
    }
    free(request);
    return is_replaced;
}

static sley_status replace_target(const sly_writer *writer, bool durable)
{
    const DWORD flags = MOVEFILE_REPLACE_EXISTING | (durable ? MOVEFILE_WRITE_THROUGH : 0);
    wchar_t *const from = sly_wide_path(writer->temporary.data), *const to = sly_wide_path(writer->target);
    DWORD error = ERROR_NOT_ENOUGH_MEMORY;
    for (int tries = 0; from && to && tries < RENAME_TRIES; tries++) {
        error = MoveFileExW(from, to, flags) ? ERROR_SUCCESS : GetLastError();
        const bool is_in_use = error == ERROR_ACCESS_DENIED || error == ERROR_SHARING_VIOLATION;
        if (is_in_use && replace_in_use(writer, to))
            error = ERROR_SUCCESS;
        if (!is_in_use || error == ERROR_SUCCESS)
            break;
        Sleep(1U << tries);
    }
    free(from);
    free(to);
    if (error == ERROR_SUCCESS)
        return SLEY_OK;
    if (error == ERROR_ACCESS_DENIED || error == ERROR_SHARING_VIOLATION)
        return sly_fail(SLEY_ERROR_IO, "can't replace '%s': it is open elsewhere, or may not be deleted", writer->path);
    SetLastError(error);
    sly_set_errno();
    return sly_file_failure("replace", writer->path);
}

sley_status sly_close_writer(sly_writer *writer, sley_status status, bool durable)
{
    if (writer->descriptor >= 0) {
        if (status == SLEY_OK && durable)
            status = sly_sync_writer(writer);
        (void)mark_for_deletion(writer, status != SLEY_OK); /* if the mark stays, there is no file to rename */
        if (!sly_close_file(writer->descriptor) && status == SLEY_OK)
            status = sly_file_failure("write", writer->path);
        if (status == SLEY_OK)
            status = replace_target(writer, durable);
        if (status != SLEY_OK)
            (void)sly_remove_file(writer->temporary.data);
    }
    free(writer->target);
    sly_text_free(&writer->temporary);
    return status;
}
