#include "backend/cpu/stream.h"

#include "base/os/memory.h"

sley_index sly_fewest_streamed = 32 * SLY_MIB, sly_most_cached;
bool sly_streams_heavy_kernels = true;

sley_status sly_choose_streaming(void)
{
    const char *const wanted = sly_variable("SLEY_CPU_STREAMING");
    if (wanted && strcmp(wanted, "always") != 0 && strcmp(wanted, "never") != 0)
        return sly_fail(SLEY_ERROR_NO_DEVICE, "SLEY_CPU_STREAMING is '%s': use always or never", wanted);
    if (wanted) {
        sly_fewest_streamed = strcmp(wanted, "always") == 0 ? 0 : INT64_MAX;
        return SLEY_OK;
    }
#ifdef __x86_64__
    sly_most_cached = sly_cache_bytes(3);
    sly_streams_heavy_kernels = !__builtin_cpu_is("amd");
#else
    sly_most_cached = INT64_MAX;
#endif
    return SLEY_OK;
}
