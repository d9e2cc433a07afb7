/* Other programs, and what is watching this one. */
#ifndef SLY_BASE_OS_PROCESS_H
#define SLY_BASE_OS_PROCESS_H

#include "base/text.h"

/* Appends the path of a program: the name itself if it has a slash, and else the first in an absolute folder of PATH.
 */
bool sly_find_program(sly_text *path, const char *name);

/* Makes a folder that only this user can enter, and appends its path. */
sley_status sly_make_private_folder(sly_text *path);

/* With the files in it. */
void sly_remove_folder(const char *path);

/* Runs a program, with no shell, and waits for it. Its temporary files go in `folder`, and its messages to the file
 * `log`. The result is SLEY_ERROR_COMPILE if it is known to have failed: a process that ignores or reaps its children
 * never learns that. */
sley_status sly_run_program(const char *const *arguments, const char *folder, const char *log);

/* "a debugger" or "a sanitizer", or NULL. */
const char *sly_find_watcher(void);

#endif
