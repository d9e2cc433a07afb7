#include "base/os/quiet.h"

#include <stdbool.h>
#include <stdio.h>

/* The stand-in is never closed, as another thread may still be using it. */
static FILE *real, *stand_in;
static _Thread_local bool is_silent;

static ssize_t pass_on(void *unused, const char *bytes, size_t size)
{
    (void)unused;
    return (ssize_t)(is_silent ? size : fwrite(bytes, 1, size, real));
}

void sly_silence_stdout(void)
{
    if (!stand_in && (stand_in = fopencookie(NULL, "w", (cookie_io_functions_t){.write = pass_on})))
        (void)setvbuf(stand_in, NULL, _IONBF, 0);
    real = stdout;
    is_silent = true;
    stdout = stand_in ? stand_in : real;
}

void sly_restore_stdout(void)
{
    stdout = real;
    is_silent = false;
}
