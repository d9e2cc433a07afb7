#include "compile/cache.h"

#include "base/file.h"
#include "base/util.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* An entry is this header, the key, and the binary. */
typedef struct header {
    char magic[8];
    uint64_t key_size, binary_size, binary_hash, compiler_hash;
} header;

static header header_for(const sly_text *key, const char *compiler, const char *binary, size_t size)
{
    return (header){"sleybin2", key->size, size, sly_hash(binary, size), sly_hash(compiler, strlen(compiler))};
}

sley_status sly_cache_folder(sly_cache cache, sly_text *path)
{
    const char *const chosen = sly_variable(cache == SLY_PREBUILT ? "SLEY_PREBUILT_DIR" : "SLEY_CACHE_DIR");
    const char *const xdg = sly_variable("XDG_CACHE_HOME"), *const home = sly_variable("HOME");
    if (chosen)
        sly_text_add(path, chosen);
    else if (cache == SLY_PREBUILT)
        return sly_fail(SLEY_ERROR_IO, "SLEY_PREBUILT_DIR is not set");
    else if (xdg && xdg[0] == '/')
        sly_text_format(path, "%s/sley", xdg);
    else if (home)
        sly_text_format(path, "%s/.cache/sley", home);
    else
        return sly_fail(SLEY_ERROR_IO, "none of SLEY_CACHE_DIR, XDG_CACHE_HOME and HOME is set");
    return sly_text_status(path);
}

static void make_folders(char *path)
{
    for (char *slash = path; (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        (void)mkdir(path, S_IRWXU);
        *slash = '/';
    }
    (void)mkdir(path, S_IRWXU);
}

/* Entries are code that will run. Naming a prebuilt folder trusts its owner, as naming a library's folder does. */
sley_status sly_check_cache_folder(sly_cache cache, const char *path)
{
    struct stat facts;
    if (stat(path, &facts) != 0)
        return sly_fail(SLEY_ERROR_IO, "can't open '%s': %s", path, sly_errno_text(errno));
    if (!S_ISDIR(facts.st_mode))
        return sly_fail(SLEY_ERROR_IO, "'%s' is no folder", path);
    if (facts.st_mode & (S_IWGRP | S_IWOTH))
        return sly_fail(SLEY_ERROR_IO, "other users can write to '%s': run chmod go-w on it", path);
    if (cache == SLY_OWN_CACHE && facts.st_uid != geteuid() && facts.st_uid != 0)
        return sly_fail(SLEY_ERROR_IO, "'%s' belongs to another user", path);
    return SLEY_OK;
}

bool sly_is_cache_file(const char *name)
{
    enum { DIGITS = 16 };
    if (strspn(name, "0123456789abcdef") != DIGITS || strncmp(name + DIGITS, ".bin", 4) != 0)
        return false;
    const char *const rest = name + DIGITS + 4;
    return *rest == '\0' || (*rest == '.' && strcmp(rest + 1 + strspn(rest + 1, "0123456789-"), ".part") == 0);
}

static bool name_entry(sly_cache cache, sly_text *path, const sly_text *key, bool create_folder)
{
    if (sly_cache_folder(cache, path) != SLEY_OK)
        return false;
    if (create_folder)
        make_folders(path->data);
    if (sly_check_cache_folder(cache, path->data) != SLEY_OK)
        return false;
    sly_text_format(path, "/%016lx.bin", sly_hash(key->data, key->size));
    return !path->failed;
}

static bool take_binary(sly_cache cache, sly_text *binary, const sly_text *entry, const sly_text *key,
                        const char *compiler)
{
    const size_t start = sizeof(header) + key->size;
    if (entry->size <= start)
        return false;
    const header expected = header_for(key, compiler, entry->data + start, entry->size - start);
    if (memcmp(entry->data, &expected, cache == SLY_PREBUILT ? offsetof(header, compiler_hash) : sizeof expected) !=
            0 ||
        memcmp(entry->data + sizeof expected, key->data, key->size) != 0)
        return false;
    sly_text_add_bytes(binary, entry->data + start, entry->size - start);
    return !binary->failed;
}

bool sly_cache_find(sly_cache cache, sly_text *binary, const sly_text *key, const char *compiler)
{
    sly_text path = {0}, entry = {0};
    const bool found = name_entry(cache, &path, key, false) &&
                       sly_read_file(&entry, path.data, 256 * SLY_MIB) == SLEY_OK &&
                       take_binary(cache, binary, &entry, key, compiler);
    sly_text_free(&entry);
    sly_text_free(&path);
    return found;
}

void sly_cache_store(const sly_text *key, const char *compiler, const sly_text *binary)
{
    sly_text path = {0};
    if (name_entry(SLY_OWN_CACHE, &path, key, true)) {
        const header start = header_for(key, compiler, binary->data, binary->size);
        sly_writer writer;
        sley_status status = sly_open_writer(&writer, path.data, S_IRUSR | S_IWUSR);
        if (status == SLEY_OK)
            status = sly_write(&writer, &start, sizeof start);
        if (status == SLEY_OK)
            status = sly_write(&writer, key->data, key->size);
        if (status == SLEY_OK)
            status = sly_write(&writer, binary->data, binary->size);
        (void)sly_close_writer(&writer, status, false);
    }
    sly_text_free(&path);
}
