/* Paths, and the names in a folder. */
#include "base/os/windows/win32.h"
#include "base/util.h"

#include <ctype.h>
#include <errno.h>

static bool is_separator(char character)
{
    return character == '/' || character == '\\';
}

static bool has_drive(const char *path)
{
    return isalpha((unsigned char)path[0]) && path[1] == ':';
}

bool sly_is_absolute(const char *path)
{
    return has_drive(path) ? is_separator(path[2]) : is_separator(path[0]) && is_separator(path[1]);
}

int sly_folder_length(const char *path)
{
    int length = has_drive(path) ? 2 : 0;
    for (int k = length; path[k]; k++)
        if (is_separator(path[k]))
            length = k + 1;
    return length;
}

void sly_make_private_folders(char *path)
{
    sly_file_facts facts;
    for (char *end = path; *end && (end = strpbrk(end + 1, "/\\"));) {
        const char separator = *end;
        *end = '\0';
        if (!sly_examine_path(path, &facts))
            (void)sly_create_private_folder(path);
        *end = separator;
    }
    (void)sly_create_private_folder(path);
}

static HANDLE find_first(const char *folder, WIN32_FIND_DATAW *entry)
{
    sly_text pattern = {0};
    sly_text_format(&pattern, "%s/*", folder);
    errno = ENOMEM;
    wchar_t *const wide = pattern.failed ? NULL : sly_wide_path(pattern.data);
    HANDLE search = wide ? FindFirstFileW(wide, entry) : INVALID_HANDLE_VALUE;
    if (wide && search == INVALID_HANDLE_VALUE)
        sly_set_errno();
    free(wide);
    sly_text_free(&pattern);
    return search;
}

bool sly_visit_entries(const char *path, sly_entry_visitor *visit, void *context)
{
    WIN32_FIND_DATAW entry;
    HANDLE search = find_first(path, &entry);
    if (search == INVALID_HANDLE_VALUE)
        return false;
    do {
        char name[3 * MAX_PATH];
        if (WideCharToMultiByte(CP_UTF8, 0, entry.cFileName, -1, name, sizeof name, NULL, NULL) &&
            strcmp(name, ".") != 0 && strcmp(name, "..") != 0)
            visit(name, &entry, context);
    } while (FindNextFileW(search, &entry));
    FindClose(search);
    return true;
}

typedef struct file_visit {
    sly_file_visitor *visit;
    void *context;
} file_visit;

static void visit_if_file(const char *name, const WIN32_FIND_DATAW *entry, void *context)
{
    const file_visit *const wanted = context;
    const sly_file_facts facts =
        sly_facts_from(entry->dwFileAttributes, entry->nFileSizeHigh, entry->nFileSizeLow, entry->ftLastWriteTime);
    if (facts.kind == SLY_REGULAR_FILE && !(entry->dwFileAttributes & FILE_ATTRIBUTE_REPARSE_POINT))
        wanted->visit(name, &facts, wanted->context);
}

bool sly_visit_folder(const char *path, sly_file_visitor *visit, void *context)
{
    return sly_visit_entries(path, visit_if_file, &(file_visit){visit, context});
}

/* The pattern ends at a slash. Case does not matter. */
static bool matches(const char *name, const char *pattern)
{
    for (; *pattern != '*'; name++, pattern++) {
        if (!*pattern || *pattern == '/')
            return !*name;
        if (tolower((unsigned char)*name) != tolower((unsigned char)*pattern))
            return false;
    }
    return matches(name, pattern + 1) || (*name && matches(name + 1, pattern));
}

typedef struct found_name {
    char text[3 * MAX_PATH];
} found_name;

typedef struct name_search {
    const char *pattern;
    sly_text names; /* of found_name */
} name_search;

static void add_if_matching(const char *name, const WIN32_FIND_DATAW *entry, void *context)
{
    name_search *const search = context;
    char *const place = matches(name, search->pattern) ? sly_text_extend(&search->names, sizeof(found_name)) : NULL;
    (void)entry;
    if (place)
        (void)snprintf(place, sizeof(found_name), "%s", name);
}

static int last_first(const void *first, const void *second)
{
    return strcmp(second, first);
}

/* `path` is that of a folder, and is as it was afterwards. */
static void add_matches(sly_text *paths, sly_text *path, const char *pattern)
{
    sly_file_facts facts;
    pattern += strspn(pattern, "/");
    if (path->failed || !*pattern) {
        if (!path->failed && sly_examine_path(path->data, &facts))
            sly_text_add_bytes(paths, path->data, path->size + 1);
        return;
    }
    const size_t size = path->size, length = strcspn(pattern, "/");
    name_search search = {pattern, {0}};
    if (!memchr(pattern, '*', length)) {
        sly_text_format(path, "\\%.*s", (int)length, pattern);
        add_matches(paths, path, pattern + length);
    } else if (sly_visit_entries(path->data, add_if_matching, &search) && search.names.size > 0) {
        qsort(search.names.data, search.names.size / sizeof(found_name), sizeof(found_name), last_first);
    }
    for (size_t at = 0; at < search.names.size; at += sizeof(found_name)) {
        path->size = size;
        sly_text_format(path, "\\%s", search.names.data + at);
        add_matches(paths, path, pattern + length);
    }
    path->data[path->size = size] = '\0';
    path->failed |= search.names.failed;
    sly_text_free(&search.names);
}

sley_status sly_match_paths(sly_text *paths, const char *root, const char *pattern)
{
    sly_text path = {0};
    sly_text_add(&path, root);
    add_matches(paths, &path, pattern);
    paths->failed |= path.failed;
    sly_text_free(&path);
    return sly_text_status(paths);
}

bool sly_find_on_path(sly_text *path, const char *name)
{
    sly_text candidate = {0};
    bool is_found = false;
    for (const char *folder = sly_variable("PATH"); folder && *folder && !is_found;) {
        sly_file_facts facts;
        const bool is_quoted = *folder == '"';
        const size_t length = strcspn(folder + is_quoted, is_quoted ? "\"" : ";");
        candidate.size = 0;
        sly_text_format(&candidate, "%.*s\\%s", (int)length, folder + is_quoted, name);
        is_found = !candidate.failed && sly_is_absolute(candidate.data) && sly_examine_path(candidate.data, &facts) &&
                   facts.kind == SLY_REGULAR_FILE;
        folder = strchrnul(folder + length, ';');
        folder += *folder == ';';
    }
    if (is_found)
        sly_text_add(path, candidate.data);
    path->failed |= candidate.failed;
    sly_text_free(&candidate);
    return is_found || path->failed;
}

sley_status sly_find_user_cache(sly_text *path, const char *own_variable)
{
    const char *const local = sly_variable("LOCALAPPDATA");
    if (!local)
        return sly_fail(SLEY_ERROR_IO, "neither %s nor LOCALAPPDATA is set", own_variable);
    sly_text_add(path, local);
    return SLEY_OK;
}
