#include "base/library_search.h"

#include "base/text.h"

#include <glob.h>
#include <sys/stat.h>

#define PIP "/lib/python3*/*-packages/nvidia/cu*/lib"

/* Patterns for folders, each under the folder that a variable names or under the root. */
static const struct {
    const char *variable, *pattern;
} places[] = {
    {"CUDA_HOME", "/lib*"},
    {"CUDA_PATH", "/lib*"},
    {"MKLROOT", "/lib"},
    {NULL, "/usr/local/cuda/lib64"},
    {NULL, "/opt/cuda/lib64"},
    {NULL, "/usr/local/cuda-*/lib64"},
    {"CONDA_PREFIX", "/lib"},
    {"CONDA_PREFIX", PIP},
    {"VIRTUAL_ENV", "/lib"},
    {"VIRTUAL_ENV", PIP},
    {"HOME", "/.local/lib"},
    {"HOME", "/.local" PIP},
    {NULL, "/usr/local/lib"},
    {NULL, "/usr/local" PIP},
    {NULL, "/usr" PIP},
    {NULL, "/opt/intel/oneapi/mkl/latest/lib"},
};

static bool try_folders(sly_library_search *search, const char *root, const char *pattern)
{
    bool found = false;
    for (const char *const *file = search->files; !found && !search->lacks_memory && *file; file++) {
        sly_text path = {0};
        glob_t matches = {0};
        for (const char *at = root; *at; at++)
            sly_text_format(&path, strchr("*?[\\", *at) ? "\\%c" : "%c", *at);
        sly_text_format(&path, "%s/%s", pattern, *file);
        const int result = path.failed ? GLOB_NOSPACE : glob(path.data, 0, NULL, &matches);
        search->lacks_memory = result == GLOB_NOSPACE;
        if (result == 0)
            for (size_t left = matches.gl_pathc; !found && left > 0; left--) /* later names are newer versions */
                found = search->accepts(search->context, matches.gl_pathv[left - 1]);
        globfree(&matches);
        sly_text_free(&path);
    }
    return found;
}

static bool try_chosen(sly_library_search *search, const char *path)
{
    struct stat facts;
    if (stat(path, &facts) != 0 || !S_ISDIR(facts.st_mode))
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
