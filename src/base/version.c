#include <sley/version.h>

#define DOTTED(major, minor, patch) SLEY_TEXT_(major) "." SLEY_TEXT_(minor) "." SLEY_TEXT_(patch)

const char *sley_version(void)
{
    return DOTTED(SLEY_VERSION_MAJOR, SLEY_VERSION_MINOR, SLEY_VERSION_PATCH);
}
