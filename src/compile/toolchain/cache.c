#include "compile/toolchain/cache.h"

#include "base/file.h"
#include "base/os/file.h"
#include "base/util.h"
#include "compile/toolchain/cache_files.h"

#include <errno.h>
#include <string.h>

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
    if (!chosen && cache == SLY_PREBUILT)
        return sly_fail(SLEY_ERROR_IO, "SLEY_PREBUILT_DIR is not set");
    if (!chosen && sly_find_user_cache(path, "SLEY_CACHE_DIR") != SLEY_OK)
        return SLEY_ERROR_IO;
    sly_text_add(path, chosen ? chosen : "/sley");
    return sly_text_status(path);
}

/* Entries are code that will run. Naming a prebuilt folder trusts its owner, as naming a library's folder does. */
sley_status sly_check_cache_folder(sly_cache cache, const char *path)
{
    sly_file_facts facts;
    if (!sly_examine_path(path, &facts))
        return sly_fail(SLEY_ERROR_IO, "can't open '%s': %s", path, sly_errno_text(errno));
    if (facts.kind != SLY_FOLDER)
        return sly_fail(SLEY_ERROR_IO, "'%s' is no folder", path);
    return sly_check_writers(path, -1, cache == SLY_OWN_CACHE);
}

void sly_warn_of_unused_caches(void)
{
    sly_text own = {0};
    sly_file_facts facts;
    const char *const prebuilt = sly_variable("SLEY_PREBUILT_DIR");
    if (prebuilt && sly_check_cache_folder(SLY_PREBUILT, prebuilt) != SLEY_OK)
        sly_warn("SLEY_PREBUILT_DIR is not used: %s", sly_cause());
    if (sly_cache_folder(SLY_OWN_CACHE, &own) == SLEY_OK && sly_examine_path(own.data, &facts) &&
        facts.kind == SLY_FOLDER && sly_check_cache_folder(SLY_OWN_CACHE, own.data) != SLEY_OK)
        sly_warn("the kernel cache is not used: %s", sly_cause());
    sly_text_free(&own);
}

static bool find_folder(sly_cache cache, sly_text *path, bool may_create)
{
    if (sly_cache_folder(cache, path) != SLEY_OK)
        return false;
    if (may_create)
        sly_make_private_folders(path->data);
    return sly_check_cache_folder(cache, path->data) == SLEY_OK;
}

static bool add_name(sly_text *path, const sly_text *key)
{
    sly_text_format(path, "/%016jx.bin", sly_hash(key->data, key->size));
    return !path->failed;
}

/* The file is checked as its folder was, since that could have been swapped meanwhile. Its time is that of its last
 * use. */
static bool read_entry(sly_cache cache, sly_text *entry, const char *path)
{
    sly_reader reader;
    const bool is_trusted = sly_open_reader(&reader, path) == SLEY_OK &&
                            sly_check_writers(path, reader.descriptor, cache == SLY_OWN_CACHE) == SLEY_OK;
    char *const place = is_trusted && reader.size > 0 && reader.size <= 256 * SLY_MIB
                            ? sly_text_extend(entry, (size_t)reader.size)
                            : NULL;
    const bool is_read = place && sly_read(&reader, place, entry->size) == SLEY_OK;
    if (is_read && cache == SLY_OWN_CACHE)
        sly_touch_file(reader.descriptor);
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
        /* A bad entry may be a link, or have permissions that a new one would take over. */
        (void)sly_remove_file(path.data);
        const trailer end = trailer_for(key, compiler, binary->data, binary->size);
        sly_writer writer;
        sley_status status = sly_open_unnamed_writer(&writer, path.data, SLY_FOR_USER, size);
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
