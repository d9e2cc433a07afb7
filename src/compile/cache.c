#include "compile/cache.h"

#include "base/file.h"
#include "base/util.h"

#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* An entry is this header, the key, and the binary. */
typedef struct header {
    char magic[8];
    uint64_t key_size, binary_size, binary_hash;
} header;

static header header_for(const sly_text *key, const char *binary, size_t size)
{
    return (header){"sleybin1", key->size, size, sly_hash(binary, size)};
}

static bool name_folder(sly_text *path)
{
    const char *const chosen = sly_variable("SLEY_CACHE_DIR"), *const xdg = sly_variable("XDG_CACHE_HOME");
    const char *const home = sly_variable("HOME");
    if (chosen)
        sly_text_add(path, chosen);
    else if (xdg && xdg[0] == '/')
        sly_text_format(path, "%s/sley", xdg);
    else if (home)
        sly_text_format(path, "%s/.cache/sley", home);
    return path->size > 0 && !path->failed;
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

/* Entries are code that will run, so nobody but this user and root may be able to plant one. */
static bool is_private(const char *folder)
{
    struct stat facts;
    return stat(folder, &facts) == 0 && (facts.st_uid == geteuid() || facts.st_uid == 0) &&
           !(facts.st_mode & (S_IWGRP | S_IWOTH));
}

static bool name_entry(sly_text *path, const sly_text *key, bool create_folder)
{
    if (!name_folder(path))
        return false;
    if (create_folder)
        make_folders(path->data);
    if (!is_private(path->data))
        return false;
    sly_text_format(path, "/%016lx.bin", sly_hash(key->data, key->size));
    return !path->failed;
}

static bool take_binary(sly_text *binary, const sly_text *entry, const sly_text *key)
{
    const size_t start = sizeof(header) + key->size;
    if (entry->size <= start)
        return false;
    const header expected = header_for(key, entry->data + start, entry->size - start);
    if (memcmp(entry->data, &expected, sizeof expected) != 0 ||
        memcmp(entry->data + sizeof expected, key->data, key->size) != 0)
        return false;
    sly_text_add_bytes(binary, entry->data + start, entry->size - start);
    return !binary->failed;
}

bool sly_cache_find(sly_text *binary, const sly_text *key)
{
    sly_text path = {0}, entry = {0};
    const bool found = name_entry(&path, key, false) && sly_read_file(&entry, path.data, 256 * SLY_MIB) == SLEY_OK &&
                       take_binary(binary, &entry, key);
    sly_text_free(&entry);
    sly_text_free(&path);
    return found;
}

void sly_cache_store(const sly_text *key, const sly_text *binary)
{
    sly_text path = {0};
    if (name_entry(&path, key, true)) {
        const header start = header_for(key, binary->data, binary->size);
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
