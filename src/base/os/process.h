/* This process and its end, other programs, and what is watching this one. */
#ifndef SLY_BASE_OS_PROCESS_H
#define SLY_BASE_OS_PROCESS_H

#include "base/text.h"

int sly_process_id(void);

/* Without its folder. */
const char *sly_program_name(void);

/* For main: its arguments in UTF-8, or NULL for lack of memory. */
char *const *sly_utf8_arguments(char *const *given);

/* As pthread_atfork, on a system that has fork. */
void sly_at_fork(void (*before)(void), void (*in_parent)(void), void (*in_child)(void));

/* As atexit. The function runs among the program's own handlers, while other threads still live, even from a DLL. */
bool sly_at_exit(void (*function)(void));

/* Starts the definition of a function that runs after the program's exit handlers and destructors. The lowest priority,
 * which is 101, runs last. */
#ifdef _WIN32
#define SLY_AT_END(priority, name)                                      \
    static void name(void);                                             \
    __attribute__((constructor(priority))) static void add_##name(void) \
    {                                                                   \
        (void)sly_at_exit(name);                                        \
    }                                                                   \
    static void name(void)
#else
#define SLY_AT_END(priority, name) __attribute__((destructor(priority))) static void name(void)
#endif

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

/* Runs the compiler that CC names, which may have flags too, or else the system's usual one. Its messages go to stderr.
 * The result is SLEY_ERROR_COMPILE, with no cause, if it ran and failed. */
sley_status sly_run_c_compiler(const char *const *arguments);
#define SLY_NO_C_COMPILER "there is no C compiler: install gcc or clang, or name one in CC"

/* "a debugger" or "a sanitizer", or NULL. */
const char *sly_find_watcher(void);

#endif
