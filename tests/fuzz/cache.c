/* Entries of the kernel caches. An input that starts with '=' is the entry. Any other is a list of edits to a good one,
 * three bytes each: 't' truncates, 'a' appends, and anything else overwrites; then a position, and a value. */
#include "fuzz.h"

#include "base/file.h"
#include "compile/toolchain/cache.h"
#include "compile/toolchain/cache_files.h"

#include <fcntl.h>
#include <unistd.h>

static const char compiler[] = "a compiler";
static char folder[] = "cache-XXXXXX";
static sly_text key, binary, path, good;

static void remove_folder(void)
{
    (void)unlink(path.data);
    (void)rmdir(folder);
}

static void note_path(const sly_cache_file *file, void *text)
{
    sly_text_format(text, "%s/%s", folder, file->name);
}

__attribute__((constructor)) static void store_good_entry(void)
{
    require(mkdtemp(folder) && setenv("SLEY_CACHE_DIR", folder, 1) == 0 && setenv("SLEY_PREBUILT_DIR", folder, 1) == 0);
    sly_text_add(&key, "the source and the options");
    sly_text_add(&binary, "what the compiler made of them");
    sly_cache_store(&key, compiler, &binary);

    require(sly_visit_cache(folder, note_path, &path) == SLEY_OK && path.data && atexit(remove_folder) == 0);

    sly_reader file;
    require(sly_open_reader(&file, path.data) == SLEY_OK && file.size <= UINT8_MAX); /* an edit can reach every byte */
    require(sly_text_extend(&good, (size_t)file.size) && sly_read(&file, good.data, good.size) == SLEY_OK);
    sly_close_reader(&file);
}

static void edit(sly_text *entry, const uint8_t *edits, size_t size)
{
    for (; size >= 3; size -= 3, edits += 3) {
        if (edits[0] == 'a')
            sly_text_add_bytes(entry, &edits[2], 1);
        else if (edits[0] == 't' && edits[1] < entry->size)
            entry->size = edits[1];
        else if (edits[1] < entry->size)
            entry->data[edits[1]] = (char)edits[2];
    }
}

static bool are_equal(const sly_text *a, const sly_text *b)
{
    return a->size == b->size && memcmp(a->data, b->data, a->size) == 0;
}

/* The fuzzer can forge a checksum, so another binary may be a hit: but only with another trailer, and the same key. */
static void check_lookup(sly_cache cache, const sly_text *entry)
{
    const size_t trailer_size = good.size - key.size - binary.size;
    sly_text found = {0};
    if (sly_cache_find(cache, &found, &key, compiler)) {
        require(entry->size == found.size + key.size + trailer_size);
        require(memcmp(entry->data, found.data, found.size) == 0);
        require(memcmp(entry->data + found.size, key.data, key.size) == 0);
        require(are_equal(&found, &binary) || memcmp(entry->data + entry->size - trailer_size,
                                                     good.data + good.size - trailer_size, trailer_size) != 0);
    } else {
        require(found.size == 0 && !are_equal(entry, &good));
    }
    sly_text_free(&found);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    sly_text entry = {0};
    if (size > 0 && data[0] == '=') {
        sly_text_add_bytes(&entry, data + 1, size - 1);
    } else {
        sly_text_add_bytes(&entry, good.data, good.size);
        edit(&entry, data, size);
    }
    const int file = open(path.data, O_WRONLY | O_CREAT, 0600);
    require(file >= 0 && write(file, entry.data, entry.size) == (ssize_t)entry.size);
    require(ftruncate(file, (off_t)entry.size) == 0 && close(file) == 0);
    check_lookup(SLY_PREBUILT, &entry);
    check_lookup(SLY_OWN_CACHE, &entry);
    sly_text_free(&entry);
    return 0;
}
