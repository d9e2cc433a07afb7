/* The executable and the shared libraries of the process, as the dynamic linker sees them. */
#ifndef SLY_BASE_MODULE_H
#define SLY_BASE_MODULE_H

#include "base/text.h"

/* The ending of a library that Sley builds, and flags for its compiler. */
#ifdef _WIN32
#define SLY_MODULE_SUFFIX ".dll"
#define SLY_MODULE_FLAGS "-shared", "-static" /* so that it needs no DLL of the compiler's */
#else
#define SLY_MODULE_SUFFIX ".so"
#define SLY_MODULE_FLAGS "-shared", "-fPIC"
#endif

/* Loads a library, whose names no other then sees. A name without a folder is sought where the system keeps libraries.
 * With `binds_now` it fails if a function that it calls is missing. A failure gives NULL, and states the cause. */
void *sly_load_module(const char *path, bool binds_now);
void sly_unload_module(void *module);

/* NULL if it exports none of that name. */
void *sly_symbol_in(void *module, const char *name);

/* Appends the executable's path. */
bool sly_find_own_path(sly_text *path);

/* Whether the address is still one of the executable's or a library's. */
bool sly_is_in_module(const void *address);

/* Whether a variable or a function is one of a shared library's, which the program may close. */
bool sly_is_in_library(const void *variable);

/* Whether such a variable is still there, with these bytes. */
bool sly_still_holds(const void *variable, const void *bytes, size_t size);

/* What identifies the library that holds the address; NULL for the executable. */
const void *sly_module_of(const void *address);

/* The definition of a name that the dynamic linker gives to the code at that address, or NULL. */
const void *sly_find_dynamic_symbol(const void *user, const char *name);

/* Whether the library that holds the address exports the name, which a definition elsewhere then overrides. */
bool sly_is_interposed(const void *address, const char *name);

/* Keeps the program from unloading Sley's code, which a plug-in may have linked statically. It comes before anything
 * that runs that code later: a thread, or the destructor of a thread's key. */
void sly_stay_loaded(void);

#endif
