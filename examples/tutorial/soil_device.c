/* Built in place of soil.c, whose functions any kernel of the program can then call. */
// NOLINTBEGIN(bugprone-suspicious-include): a file is embedded where it is compiled
#include "soil.c"

#include <sley/sley.h>

SLEY_IMPORT(USE_DOUBLE)
SLEY_EMBED("soil.h")
SLEY_EMBED("soil.c")
// NOLINTEND(bugprone-suspicious-include)
