#include "compile/toolchain/cache.h"

#include "base/file.h"
#include "base/util.h"
#include "compile/toolchain/cache_files.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* An entry is the binary, the key, and this. */
typedef struct trailer {
    char magic[8];
    uint64_t key_size, binary_size, binary_hash, compiler_hash;
} trailer;

static trailer trailer_for(const sly_text *key, const char *compiler, const char *binary, size_t size)
{
    return (trailer){{'s', 'l', 'e', 'y', 'b', 'i', 'n', '3'},
                     key->size,
                     size,
                     sly_hash(binary, size),
                     sly_hash(compiler, strlen(compiler))};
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
static sley_status check_writers(sly_cache cache, const char *path, const struct stat *facts)
{
    if (facts->st_mode & (S_IWGRP | S_IWOTH))
        return sly_fail(SLEY_ERROR_IO, "other users can write to '%s': run chmod go-w on it", path);
    if (cache == SLY_OWN_CACHE && facts->st_uid != geteuid() && facts->st_uid != 0)
        return sly_fail(SLEY_ERROR_IO, "'%s' belongs to another user", path);
    return SLEY_OK;
}

sley_status sly_check_cache_folder(sly_cache cache, const char *path)
{
    struct stat facts;
    if (stat(path, &facts) != 0)
        return sly_fail(SLEY_ERROR_IO, "can't open '%s': %s", path, sly_errno_text(errno));
    if (!S_ISDIR(facts.st_mode))
        return sly_fail(SLEY_ERROR_IO, "'%s' is no folder", path);
    return check_writers(cache, path, &facts);
}

void sly_warn_of_unused_caches(void)
{
    sly_text own = {0};
    struct stat facts;
    const char *const prebuilt = sly_variable("SLEY_PREBUILT_DIR");
    if (prebuilt && sly_check_cache_folder(SLY_PREBUILT, prebuilt) != SLEY_OK)
        sly_warn("SLEY_PREBUILT_DIR is not used: %s", sly_cause());
    if (sly_cache_folder(SLY_OWN_CACHE, &own) == SLEY_OK && stat(own.data, &facts) == 0 && S_ISDIR(facts.st_mode) &&
        sly_check_cache_folder(SLY_OWN_CACHE, own.data) != SLEY_OK)
        sly_warn("the kernel cache is not used: %s", sly_cause());
    sly_text_free(&own);
}

static bool find_folder(sly_cache cache, sly_text *path, bool may_create)
{
    if (sly_cache_folder(cache, path) != SLEY_OK)
        return false;
    if (may_create)
        make_folders(path->data);
    return sly_check_cache_folder(cache, path->data) == SLEY_OK;
}

static bool add_name(sly_text *path, const sly_text *key)
{
    sly_text_format(path, "/%016lx.bin", sly_hash(key->data, key->size));
    return !path->failed;
}

/* The file is checked as its folder was, since that could have been swapped meanwhile. Its time is that of its last
 * use. */
static bool read_entry(sly_cache cache, sly_text *entry, const char *path)
{
    sly_reader reader;
    struct stat facts;
    const bool is_trusted = sly_open_reader(&reader, path) == SLEY_OK && fstat(reader.descriptor, &facts) == 0 &&
                            check_writers(cache, path, &facts) == SLEY_OK;
    char *const place = is_trusted && reader.size > 0 && reader.size <= 256 * SLY_MIB
                            ? sly_text_extend(entry, (size_t)reader.size)
                            : NULL;
    const bool is_read = place && sly_read(&reader, place, entry->size) == SLEY_OK;
    if (is_read && cache == SLY_OWN_CACHE)
        (void)futimens(reader.descriptor, NULL);
    sly_close_reader(&reader);
    return is_read;
}

/* Returns the size of the binary, or 0 if the entry is not the one that is wanted. */
static size_t check_entry(sly_cache cache, const sly_text *entry, const sly_text *key, const char *compiler)
{
    if (entry->size <= key->size + sizeof(trailer))
        return 0;
    const size_t size = entry->size - key->size - sizeof(trailer);
    const trailer expected = trailer_for(key, compiler, entry->data, size);
    const size_t compared = cache == SLY_PREBUILT ? offsetof(trailer, compiler_hash) : sizeof expected;
    const bool matches = memcmp(entry->data + size, key->data, key->size) == 0 &&
                         memcmp(entry->data + size + key->size, &expected, compared) == 0;
    return matches ? size : 0;
}

static size_t find_entry(sly_cache cache, sly_text *path, sly_text *entry, const sly_text *key, const char *compiler)
{
    const bool is_read = find_folder(cache, path, false) && add_name(path, key) && read_entry(cache, entry, path->data);
    return is_read ? check_entry(cache, entry, key, compiler) : 0;
}

bool sly_cache_find(sly_cache cache, sly_text *binary, const sly_text *key, const char *compiler)
{
    sly_text path = {0}, entry = {0};
    const size_t size = find_entry(cache, &path, &entry, key, compiler);
    if (size > 0)
        sly_text_add_bytes(binary, entry.data, size);
    sly_text_free(&entry);
    sly_text_free(&path);
    return size > 0 && !binary->failed;
}

bool sly_cache_find_file(sly_cache cache, sly_text *path, const sly_text *key, const char *compiler)
{
    sly_text entry = {0};
    const size_t size = find_entry(cache, path, &entry, key, compiler);
    sly_text_free(&entry);
    return size > 0;
}

void sly_cache_store(const sly_text *key, const char *compiler, const sly_text *binary)
{
    sly_text path = {0};
    const sley_index size = (sley_index)(sizeof(trailer) + key->size + binary->size);
    if (find_folder(SLY_OWN_CACHE, &path, true) && sly_make_room_in_cache(path.data, size) && add_name(&path, key)) {
        (void)unlink(path.data); /* a bad entry may be a link, or have permissions that a new one would take over */
        const trailer end = trailer_for(key, compiler, binary->data, binary->size);
        sly_writer writer;
        sley_status status = sly_open_unnamed_writer(&writer, path.data, S_IRUSR | S_IWUSR, size);
        if (status == SLEY_OK)
            status = sly_write(&writer, binary->data, binary->size);
        if (status == SLEY_OK)
            status = sly_write(&writer, key->data, key->size);
        if (status == SLEY_OK)
            status = sly_write(&writer, &end, sizeof end);
        (void)sly_close_writer(&writer, status, false);
    }
    sly_text_free(&path);
}
