/* The command line of `sley check`, and of the other commands that read kernels. Those have no --for or --json, and
 * their
 * --print takes no language. */
#ifndef TOOL_CHECK_OPTIONS_H
#define TOOL_CHECK_OPTIONS_H

#include "listing.h"

#include <stdbool.h>

enum { MOST_FILES = 4096 };

typedef struct check_options {
    const char *files[MOST_FILES + 1], *flags[MOST_FLAGS + 1]; /* each ends in NULL */
    const char *command, *kernel;
    bool wants[2]; /* each sly_language */
    bool prints, as_json;
} check_options;

extern const char *const language_names[2];

/* The options start out zeroed. Returns an exit status. */
int read_check_options(check_options *options, const char *command, char *const *arguments);

#endif
