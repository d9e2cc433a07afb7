/* Vendors' libraries are opened at run time, so that one build serves machines with and without them. */
#ifndef SLY_BASE_LIBRARY_H
#define SLY_BASE_LIBRARY_H

#include "base/error.h"

#include <stdbool.h>

/* A function's name in the library, and the offset of its pointer in the caller's table. */
typedef struct sly_symbol {
    const char *name;
    size_t offset;
} sly_symbol;

/* Opens a library and fills the table. The handle is for sly_unload_module; on error nothing stays open. */
sley_status sly_open_library(void **handle, const char *path, const sly_symbol *symbols, int count, void *table);

/* A vendor's compiler adds exit handlers as it works. They take it apart before the program's earlier ones run, and it
 * crashes if those use it. So the first of these follows each use of a compiler, and the second comes before: it gives
 * SLEY_ERROR_LOST once the process's exit has got that far. */
void sly_note_compiler_used(void);
sley_status sly_check_compilers_work(void);

#endif
