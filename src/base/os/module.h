/* The executable and the shared libraries of the process, as the dynamic linker sees them. */
#ifndef SLY_BASE_MODULE_H
#define SLY_BASE_MODULE_H

#include <stdbool.h>

/* What identifies the library that holds the address; NULL for the executable. */
const void *sly_module_of(const void *address);

/* The definition of a name that the dynamic linker gives to the code at that address, or NULL. */
const void *sly_find_dynamic_symbol(const void *user, const char *name);

/* Whether the library that holds the address exports the name, which a definition elsewhere then overrides. */
bool sly_is_interposed(const void *address, const char *name);

#endif
