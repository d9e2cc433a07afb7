/* `sley prebuild`. */
#include "command.h"
#include "each_kernel.h"

#include "backend/cpu/generated.h"
#include "compile/toolchain/cache.h"

#include <sley/device.h>

#include <stdio.h>

const char prebuild_help[] =
    "usage: sley prebuild [OPTION]... FILE...\n"
    "\n"
    "Compiles the CPU's generated code for the kernels of a header or a C file, into the kernel cache. That can then\n"
    "serve as SLEY_PREBUILT_DIR on machines that have this processor's instruction set, and no compiler. The code is\n"
    "for contiguous arrays with long rows. CC or cc reads the file first: give it the program's compiler and flags.\n"
    "\n"
    "  -I DIR, -isystem DIR, -iquote DIR, -D NAME[=VALUE], -U NAME, -include FILE, -std=STANDARD, -fFLAG, -mFLAG\n"
    "                  as for the host compiler\n"
    "  --kernel NAME   take just that kernel\n"
    "  --print         print the generated source instead\n";

static bool prebuild(const check_options *options, const sley_kernel_ *kernel)
{
    sly_text text = {0};
    sley_status status = sly_explain_cpu_kernel(&text, kernel, options->prints);
    if (status == SLEY_OK && !options->prints)
        status = sly_prebuild_cpu_kernel(kernel);
    if (status == SLEY_OK)
        printf("%s: %.*s\n", kernel->name, (int)(options->prints ? text.size : strcspn(text.data, "\n")), text.data);
    else
        complain("%s: %s", kernel->name, sly_cause());
    sly_text_free(&text);
    return status == SLEY_OK;
}

/* Without this check, a cache that is not there or can't be trusted would only cost a compile. */
static int check_cache(void)
{
    sly_text path = {0};
    const bool is_usable = sly_cache_folder(SLY_OWN_CACHE, &path) == SLEY_OK &&
                           sly_check_cache_folder(SLY_OWN_CACHE, path.data) == SLEY_OK;
    sly_text_free(&path);
    return is_usable ? EXIT_SUCCESS : complain("nothing was kept: %s", sly_cause());
}

int run_prebuild(char *const *arguments)
{
    const int status = for_each_kernel("prebuild", arguments, prebuild);
    return status == EXIT_SUCCESS && sley_counter(SLEY_COMPILES) > 0 ? check_cache() : status;
}
