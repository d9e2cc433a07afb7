/* The stream stays locked while its descriptor leads nowhere, so other threads' output waits, and is not lost. */
#include "base/os/quiet.h"

#include "base/os/windows/win32.h"

#include <io.h>

static int real = -1;

void sly_silence_stdout(void)
{
    _lock_file(stdout);
    (void)fflush(stdout);
    const int nowhere = sly_descriptor_for(sly_open_handle("NUL", GENERIC_WRITE, OPEN_EXISTING, NULL));
    real = nowhere >= 0 && _fileno(stdout) >= 0 ? _dup(_fileno(stdout)) : -1;
    if (real >= 0)
        (void)_dup2(nowhere, _fileno(stdout));
    if (nowhere >= 0)
        (void)sly_close_file(nowhere);
}

void sly_restore_stdout(void)
{
    if (real >= 0) {
        (void)fflush(stdout);
        (void)_dup2(real, _fileno(stdout));
        (void)sly_close_file(real);
    }
    _unlock_file(stdout);
}
