/* Included once for each NUMBER. */
#include <sley/sley.h>
SLEY_SOURCE(generic)
SLEY_IMPORT(NUMBER)

static inline NUMBER JOIN(half_of_, NUMBER)(NUMBER x)
{
    return x / 2;
}
