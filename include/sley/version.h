/* The version of these headers, and of the library that is loaded. */
#ifndef SLEY_VERSION_H
#define SLEY_VERSION_H

#include <sley/detail/macros.h>

#define SLEY_VERSION_MAJOR 0
#define SLEY_VERSION_MINOR 2
#define SLEY_VERSION_PATCH 0

/** The loaded library's version, as "major.minor.patch". */
SLEY_API_ const char *sley_version(void);

#endif
