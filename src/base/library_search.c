#include "base/library_search.h"

#include "base/os/file.h"
#include "base/os/vendor_files.h"

static const struct {
    const char *variable, *pattern;
} places[] = {SLY_LIBRARY_PLACES};

static bool try_folders(sly_library_search *search, const char *root, const char *pattern)
{
    bool found = false;
    for (const char *const *file = search->files; !found && !search->lacks_memory && *file; file++) {
        char wanted[256];
        sly_text paths = {0};
        (void)snprintf(wanted, sizeof wanted, "%s/%s", pattern, *file);
        search->lacks_memory = sly_match_paths(&paths, root, wanted) != SLEY_OK;
        for (size_t at = 0; !found && at < paths.size; at += strlen(paths.data + at) + 1) /* the newest version first */
            found = search->accepts(search->context, paths.data + at);
        sly_text_free(&paths);
    }
    return found;
}

static bool try_chosen(sly_library_search *search, const char *path)
{
    sly_file_facts facts;
    if (!sly_examine_path(path, &facts) || facts.kind != SLY_FOLDER)
        return search->accepts(search->context, path);
    sly_set_cause("that folder has no %s", search->files[0]);
    for (const char *const *file = search->files + 1; *file; file++)
        sly_set_cause("%s or %s", sly_cause(), *file);
    return try_folders(search, path, "");
}

bool sly_search_for_library(sly_library_search *search, const char *chosen)
{
    if (chosen)
        return try_chosen(search, chosen);
    for (const char *const *file = search->files; *file; file++)
        if (search->accepts(search->context, *file))
            return true;
    for (int k = 0; k < SLY_LENGTH(places); k++) {
        const char *const root = places[k].variable ? sly_variable(places[k].variable) : "";
        if (root && try_folders(search, root, places[k].pattern))
            return true;
    }
    return false;
}
