/* `sley explain`. */
#include "command.h"
#include "each_kernel.h"
#include "usual_launch.h"

#include "backend/cpu/generated.h"
#include "backend/gpu/explain.h"

#include <stdio.h>

const char explain_help[] =
    "usage: sley explain [OPTION]... FILE...\n"
    "\n"
    "Prints how CUDA, OpenCL and the CPU would run each kernel of a header or a C file, and which lines hold it back.\n"
    "It needs no GPU, and assumes a large launch over contiguous arrays. SLEY_EXPLAIN=1 makes a program print the "
    "same\n"
    "for its real arguments.\n"
    "\n"
    "  -I DIR, -isystem DIR, -iquote DIR, -D NAME[=VALUE], -U NAME, -include FILE, -std=STANDARD, -fFLAG, -mFLAG\n"
    "                  as for the host compiler\n"
    "  --kernel NAME   take just that kernel\n";

/* Frees the lines. */
static bool print_section(const char *device, sly_text *lines, sley_status status)
{
    sly_text section = {0};
    sly_text_format(&section, "  %s\n", device);
    sly_text_add_indented(&section, status == SLEY_OK ? lines->data : sly_cause(), 4);
    const bool is_printed = !section.failed && fputs(section.data, stdout) >= 0;
    sly_text_free(&section);
    sly_text_free(lines);
    return status == SLEY_OK && is_printed;
}

static bool explain(const check_options *options, const sley_kernel_ *kernel)
{
    static const sly_grid_limits limits[] = {[SLY_CUDA] = SLY_CUDA_LIMITS, [SLY_OPENCL] = SLY_USUAL_OPENCL_LIMITS};
    sly_text lines = {0};
    bool is_explained = true;
    (void)options;
    printf("%s\n", kernel->name);
    for (int language = SLY_CUDA; language <= SLY_OPENCL; language++) {
        const sly_dialect dialect = {.language = (sly_language)language};
        const sley_status status = sly_explain_schedule(&lines, usual_launch(kernel), &dialect, &limits[language]);
        is_explained &= print_section(language_names[language], &lines, status);
    }
    const sley_status status = sly_explain_cpu_kernel(&lines, kernel, false);
    return print_section("cpu", &lines, status) && is_explained;
}

int run_explain(char *const *arguments)
{
    return for_each_kernel("explain", arguments, explain);
}
