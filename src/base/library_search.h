/* Finding a library that comes with a toolkit, conda or pip, and is often on no path of the loader's. */
#ifndef SLY_BASE_LIBRARY_SEARCH_H
#define SLY_BASE_LIBRARY_SEARCH_H

#include <stdbool.h>

typedef struct sly_library_search {
    const char *const *files; /* its names, the most wanted first, up to a NULL */
    bool (*accepts)(void *context, const char *path);
    void *context;
    bool lacks_memory; /* the search was given up, or another copy than the usual one might have been taken */
} sly_library_search;

/* Tries the file or the folder that the user has chosen or, for NULL, the loader's path and then the usual places.
 * Returns whether a copy was accepted. */
bool sly_search_for_library(sly_library_search *search, const char *chosen);

#endif
