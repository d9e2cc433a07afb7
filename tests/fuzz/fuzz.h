/* What the libFuzzer targets share. A target aborts, as a sanitizer would, when the library breaks a promise. */
#ifndef TESTS_FUZZ_H
#define TESTS_FUZZ_H

#include "base/text.h"

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

#define require(condition) ((condition) ? (void)0 : give_up(#condition, __FILE__, __LINE__))

static inline _Noreturn void give_up(const char *condition, const char *file, int line)
{
    (void)fprintf(stderr, "%s:%d: %s is false; the last cause was: %s\n", file, line, condition, sly_cause());
    abort();
}

/* With no room after its zero, so that ASan sees any read past it. The caller frees it. */
static inline char *string_of(const uint8_t *data, size_t size)
{
    char *const string = strndup(size ? (const char *)data : "", size);
    require(string);
    return string;
}

#endif
