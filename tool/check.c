/* `sley check`. */
#include "check_options.h"
#include "command.h"
#include "json.h"
#include "usual_launch.h"

#include "backend/check/compilers.h"
#include "backend/gpu/schedule.h"

#include <stdio.h>
#include <string.h>

typedef struct checker {
    const check_options *options;
    sly_compilers compilers;
    sly_text printed; /* each message so far, and a zero: kernels that share a helper share its errors */
    int kernels, failures;
} checker;

/* Without a compiler, it prints the source. */
static sley_status process(const sley_kernel_ *kernel, const sly_dialect *dialect, const sly_gpu *gpu)
{
    static const sly_grid_limits limits[] = {[SLY_CUDA] = SLY_CUDA_LIMITS, [SLY_OPENCL] = SLY_USUAL_OPENCL_LIMITS};
    sly_translation translation;
    sly_text source = {0};
    sley_status status = sly_translate(&translation, kernel, dialect, true);
    if (status != SLEY_OK)
        return status;
    translation.renames_entry |= gpu != NULL; /* as a launch would, if the name is one of CUDA's own */
    sly_grid grid;
    sly_schedule(&grid, usual_launch(kernel), &translation, gpu ? &gpu->limits : &limits[dialect->language],
                 SLY_FIT_STRIDES);
    sly_variant_source(&source, kernel, &translation, &grid.variant);
    status = gpu ? sly_build(gpu->compiler, &source, NULL, NULL) : sly_text_status(&source);
    if (status == SLEY_OK && !gpu)
        printf("// Kernel %s, for %s.\n%s", kernel->name, language_names[dialect->language], source.data);
    sly_text_free(&source);
    sly_free_translation(&translation);
    return status;
}

/* The library's cause, without the line that only names the compiler. */
static const char *messages(void)
{
    static const char heading[] = " can't compile it:\n";
    const char *const end = strstr(sly_cause(), heading);
    return end ? end + strlen(heading) : sly_cause();
}

static void print_failure(checker *all, const char *file, const char *kernel, const char *compiler)
{
    const char *const text = messages();
    const bool is_old = all->printed.data && memmem(all->printed.data, all->printed.size, text, strlen(text) + 1);
    (void)fprintf(stderr, "%s: In kernel %s, for %s:%s\n", file, kernel, compiler, is_old ? " as above" : "");
    if (!is_old)
        (void)fprintf(stderr, "%s%s\n", strstr(text, "error") ? "" : "error: ", text);
    sly_text_add_bytes(&all->printed, text, strlen(text) + 1);
}

static void report(checker *all, const char *file, const char *kernel, const char *compiler, sley_status status)
{
    if (all->options->as_json) {
        json_open(NULL, '{');
        json_text("file", file);
        json_text("kernel", kernel);
        json_text("compiler", compiler);
        json_truth("ok", status == SLEY_OK);
        json_text("messages", status == SLEY_OK ? "" : messages());
        json_close('}');
    } else if (status != SLEY_OK && kernel) {
        print_failure(all, file, kernel, compiler);
    } else if (status != SLEY_OK) {
        complain("%s", sly_cause());
    }
    all->failures += status != SLEY_OK;
}

static void check_kernel(checker *all, const char *file, const sley_kernel_ *kernel)
{
    const check_options *const options = all->options;
    if (options->prints) {
        const sly_dialect dialect = {.language = options->wants[SLY_CUDA] ? SLY_CUDA : SLY_OPENCL};
        report(all, file, kernel->name, language_names[dialect.language], process(kernel, &dialect, NULL));
    }
    for (const sly_gpu *gpu = all->compilers.list; gpu < all->compilers.list + all->compilers.count; gpu++)
        if (options->wants[gpu->compiler->dialect.language])
            report(all, file, kernel->name, gpu->compiler->name, process(kernel, &gpu->compiler->dialect, gpu));
}

/* The list runs backwards. */
static void check_list(checker *all, const char *file, const sley_listed_ *listed)
{
    if (!listed)
        return;
    check_list(all, file, listed->next);
    if (!all->options->kernel || strcmp(all->options->kernel, listed->kernel->name) == 0) {
        all->kernels++;
        check_kernel(all, file, listed->kernel);
    }
}

static void check_file(checker *all, const char *file, const sley_listed_ *listed)
{
    const int kernels = all->kernels, failures = all->failures;
    check_list(all, file, listed);
    if (all->failures > failures || all->options->as_json || all->options->prints)
        return;
    printf("%s: %d %s", file, all->kernels - kernels, all->kernels - kernels == 1 ? "kernel" : "kernels");
    for (int k = 0, shown = 0; all->kernels > kernels && k < all->compilers.count; k++)
        if (all->options->wants[all->compilers.list[k].compiler->dialect.language])
            printf("%s%s", shown++ ? " and " : ", accepted by ", all->compilers.list[k].compiler->name);
    printf("\n");
}

/* All are built first, as one's kernels may call another's functions. */
static void check_files(checker *all)
{
    static const sley_listed_ *kernels[MOST_FILES];
    static bool is_built[MOST_FILES];
    const char *const *const files = all->options->files;
    for (int k = 0; files[k]; k++) {
        const sley_status status = list_kernels(files[k], all->options->flags, &kernels[k]);
        is_built[k] = status == SLEY_OK;
        if (!is_built[k])
            report(all, files[k], NULL, "host", status);
    }
    for (int k = 0; files[k]; k++)
        if (is_built[k])
            check_file(all, files[k], kernels[k]);
}

/* One that is missing is a warning, unless it was asked for or is the last. */
static int find_compilers(checker *all)
{
    const check_options *const options = all->options;
    int usable = 0;
    if (sly_find_compilers(&all->compilers) != SLEY_OK)
        return complain("%s", sly_cause());
    for (int language = SLY_CUDA; language <= SLY_OPENCL; language++) {
        const char *const why = all->compilers.why_missing[language];
        usable += options->wants[language] && !*why;
        if (options->wants[language] && *why)
            (void)fprintf(stderr, "sley: warning: nothing is checked for %s: %s\n", language_names[language], why);
    }
    return usable > 0 ? EXIT_SUCCESS : complain("there is no device compiler to check with; `sley info` says more");
}

int run_check(char *const *arguments)
{
    static check_options options;
    static checker all = {.options = &options};
    int status = read_check_options(&options, "check", arguments);
    if (status == EXIT_SUCCESS && !options.prints)
        status = find_compilers(&all);
    if (status != EXIT_SUCCESS)
        return status;

    if (options.as_json)
        json_open(NULL, '[');
    check_files(&all);
    if (options.as_json)
        json_close(']');
    sly_text_free(&all.printed);
    if (all.failures == 0 && all.kernels == 0)
        return options.kernel ? complain("there is no kernel named %s", options.kernel)
                              : complain("there are no kernels to check");
    return all.failures > 0 ? EXIT_FAILURE : EXIT_SUCCESS;
}
