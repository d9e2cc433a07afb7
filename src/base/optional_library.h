/* A library that Sley works without. It is sought once, when a call first wants it, and then stays open. */
#ifndef SLY_BASE_OPTIONAL_LIBRARY_H
#define SLY_BASE_OPTIONAL_LIBRARY_H

#include "base/library.h"
#include "base/os/lock.h"

typedef struct sly_optional_library {
    const char *name;
    const char *variable; /* of the environment, in which the user may name its file or folder */
    const char *package;  /* completes "install ..." */
    const sly_symbol *symbols;
    int symbol_count;
    void *table;

    /* Called once the table is filled, to set `version`. It may turn this copy down, with a cause. */
    bool (*start)(struct sly_optional_library *self);

    void *module;
    char version[128]; /* with the name */
    char absence[512];
    sly_mutex lock;
    atomic_bool was_sought;
} sly_optional_library;

/* `files` are its names, the most wanted first, up to a NULL. If there is none, the result is SLEY_ERROR_UNSUPPORTED,
 * and the cause says what to install. */
sley_status sly_find_library(sly_optional_library *library, const char *const *files);

#endif
