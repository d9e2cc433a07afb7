#include <sley/sley.h>
SLEY_SOURCE(inner)
#ifndef TESTS_INNER_H
#define TESTS_INNER_H

static inline int scaled(int x)
{
    return OUTER_SCALE * x;
}

#endif
