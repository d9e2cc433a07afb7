#include "backend/cpu/stream.h"

#include <unistd.h>

sley_index sly_fewest_streamed = 32 * SLY_MIB, sly_most_cached;

sley_status sly_choose_streaming(void)
{
    const char *const wanted = sly_variable("SLEY_CPU_STREAMING");
    if (wanted && strcmp(wanted, "always") != 0 && strcmp(wanted, "never") != 0)
        return sly_fail(SLEY_ERROR_NO_DEVICE, "SLEY_CPU_STREAMING is '%s': use always or never", wanted);
    if (wanted) {
        sly_fewest_streamed = strcmp(wanted, "always") == 0 ? 0 : INT64_MAX;
        return SLEY_OK;
    }
#if !defined(__x86_64__)
    sly_most_cached = INT64_MAX;
#elif defined(_SC_LEVEL3_CACHE_SIZE)
    sly_most_cached = sysconf(_SC_LEVEL3_CACHE_SIZE);
#endif
    return SLEY_OK;
}
