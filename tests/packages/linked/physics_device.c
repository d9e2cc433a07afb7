#include "physics.c" // NOLINT(bugprone-suspicious-include)

#include <sley/sley.h>

SLEY_IMPORT(SINGLE, ROUNDING)
SLEY_EMBED("physics.c")
SLEY_EMBED("physics.h")
SLEY_EMBED("isotopes.def")
