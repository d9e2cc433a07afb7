/* A translation unit's device code, preprocessed and outlined. It never changes after that, so all its kernels, and all
 * threads, share one. The latest few are kept. */
#ifndef SLY_COMPILE_UNIT_H
#define SLY_COMPILE_UNIT_H

#include "compile/arena.h"

#include <sley/detail/launch.h>

typedef struct sly_unit {
    sly_arena *arena;
    int definitions; /* of tags: see sly_token */
    int flags;       /* see <sley/detail/host_flags.h> */
    sly_text key;
    int references;
} sly_unit;

/* For `macros` and `locate`, see sly_preprocess. `*is_spent` says that an error was a limit of memory or steps. */
sley_status sly_acquire_unit(const sley_fragment_ *fragments, const char *macros, bool locate, sly_unit **unit,
                             bool *is_spent);

/* Accepts NULL. */
void sly_release_unit(sly_unit *unit);

/* Call it once. */
void sly_watch_units_for_fork(void);

#endif
