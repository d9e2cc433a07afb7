/* What the parts of the `sley` command share. */
#ifndef TOOL_COMMAND_H
#define TOOL_COMMAND_H

#include "base/error.h"

#include <stdbool.h>

enum { EXIT_USAGE = 2 };

/* Each takes the arguments after its name, which end in NULL, and returns the exit status. */
int run_info(char *const *arguments);
int run_check(char *const *arguments);
int run_explain(char *const *arguments);
int run_prebuild(char *const *arguments);
int run_cache(char *const *arguments);

extern const char info_help[], check_help[], explain_help[], prebuild_help[], cache_help[];

/* These print to stderr, and return the exit status. */
SLY_PRINTF(1, 2) int complain(const char *format, ...);
SLY_PRINTF(2, 3) int complain_of_usage(const char *command, const char *format, ...);

/* "1.5 MiB". The text lasts until the next call. */
const char *size_in_words(sley_index bytes);

#endif
