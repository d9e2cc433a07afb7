/* What the checking device's tests share. */
#ifndef TESTS_FINDINGS_H
#define TESTS_FINDINGS_H

#include "support.h"

#define assert_finds(text, launch) (assert_ok(launch), assert_fails(SLEY_ERROR_CHECK, text, sley_wait()))
#define assert_clean(launch) (assert_ok(launch), assert_ok(sley_wait()))

/* The last error names this line of the file. */
static inline void assert_names(const char *file, int line)
{
    char place[80];
    (void)snprintf(place, sizeof place, "%s:%d", file, line);
    assert_contains(sley_error(), place);
}

#endif
