/* `sley cache`. */
#include "command.h"
#include "json.h"

#include "base/file.h"
#include "compile/toolchain/cache.h"
#include "compile/toolchain/cache_files.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

const char cache_help[] = "usage: sley cache [path | clear] [--json]\n"
                          "\n"
                          "Shows the place and size of the kernel cache, and of the one in SLEY_PREBUILT_DIR.\n"
                          "\n"
                          "  path    print just the cache's folder\n"
                          "  clear   delete its entries, and nothing else; the prebuilt cache is left alone\n";

typedef struct tally {
    sley_index entries, bytes;
    sley_status status;
} tally;

static void count_file(const sly_cache_file *file, void *context)
{
    tally *const seen = context;
    seen->entries++;
    seen->bytes += file->bytes;
}

static void delete_file(const sly_cache_file *file, void *context)
{
    if (sly_remove_cache_file(file) || errno == ENOENT)
        count_file(file, context);
    else
        ((tally *)context)->status =
            sly_fail(SLEY_ERROR_IO, "can't delete '%s': %s", file->name, sly_errno_text(errno));
}

static void show_folder(sly_cache cache, const char *path, bool as_json)
{
    tally held = {0};
    const bool is_yet_to_be_made = cache == SLY_OWN_CACHE && sly_is_missing(path);
    const bool is_used = sly_visit_cache(path, count_file, &held) == SLEY_OK &&
                         (is_yet_to_be_made || sly_check_cache_folder(cache, path) == SLEY_OK);
    if (as_json) {
        json_text("path", path);
        json_number("entries", held.entries);
        json_number("bytes", held.bytes);
        json_text("problem", is_used ? NULL : sly_cause());
        return;
    }
    printf("%s%s: %jd %s, %s\n", cache == SLY_PREBUILT ? "prebuilt: " : "", path, held.entries,
           held.entries == 1 ? "entry" : "entries", size_in_words(held.bytes));
    if (!is_used)
        printf("  not used: %s\n", sly_cause());
}

static int show(const char *path, bool as_json)
{
    sly_text prebuilt = {0};
    if (as_json)
        json_open(NULL, '{');
    show_folder(SLY_OWN_CACHE, path, as_json);
    if (sly_cache_folder(SLY_PREBUILT, &prebuilt) == SLEY_OK) {
        if (as_json)
            json_open("prebuilt", '{');
        show_folder(SLY_PREBUILT, prebuilt.data, as_json);
        if (as_json)
            json_close('}');
    }
    if (as_json)
        json_close('}');
    sly_text_free(&prebuilt);
    return EXIT_SUCCESS;
}

static int show_path(const char *path, bool as_json)
{
    if (as_json)
        json_text(NULL, path);
    return printf("%s\n", as_json ? "" : path) < 0;
}

static int clear(const char *path, bool as_json)
{
    tally deleted = {0};
    const sley_status status = sly_visit_cache(path, delete_file, &deleted);
    if (as_json) {
        json_open(NULL, '{');
        json_text("path", path);
        json_number("deleted_entries", deleted.entries);
        json_number("deleted_bytes", deleted.bytes);
        json_close('}');
    } else {
        printf("%s: deleted %jd %s, %s\n", path, deleted.entries, deleted.entries == 1 ? "entry" : "entries",
               size_in_words(deleted.bytes));
    }
    return status == SLEY_OK && deleted.status == SLEY_OK ? EXIT_SUCCESS : complain("%s", sly_cause());
}

int run_cache(char *const *arguments)
{
    int (*action)(const char *, bool) = show;
    bool as_json = false;
    for (; *arguments; arguments++) {
        if (strcmp(*arguments, "--json") == 0)
            as_json = true;
        else if (action == show && strcmp(*arguments, "path") == 0)
            action = show_path;
        else if (action == show && strcmp(*arguments, "clear") == 0)
            action = clear;
        else
            return complain_of_usage("cache", "cache takes path or clear, and --json, but not '%s'", *arguments);
    }
    sly_text path = {0};
    const int status = sly_cache_folder(SLY_OWN_CACHE, &path) == SLEY_OK
                           ? action(path.data, as_json)
                           : complain("there is no cache: %s", sly_cause());
    sly_text_free(&path);
    return status;
}
