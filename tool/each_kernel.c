#include "each_kernel.h"

#include "command.h"

#include <sley/device.h>

#include <string.h>

typedef struct tally {
    int kernels, failures;
} tally;

/* The list runs backwards. */
static void visit_list(const check_options *options, const sley_listed_ *listed, kernel_job *job, tally *done)
{
    if (!listed)
        return;
    visit_list(options, listed->next, job, done);
    const sley_kernel_ *const kernel = listed->kernel;
    const bool is_launched = kernel->fold != NULL; /* as an operator, a predicate or a comparison is not */
    if (is_launched && (!options->kernel || strcmp(options->kernel, kernel->name) == 0)) {
        done->kernels++;
        done->failures += !job(options, kernel);
    }
}

int for_each_kernel(const char *command, char *const *arguments, kernel_job *job)
{
    static check_options options;
    static const sley_listed_ *kernels[MOST_FILES];
    tally done = {0};
    const int status = read_check_options(&options, command, arguments);
    if (status != EXIT_SUCCESS)
        return status;
    if (sley_use_device("cpu") != SLEY_OK)
        return EXIT_FAILURE;

    /* All are built first, as one's kernels may call another's functions. */
    for (int k = 0; options.files[k]; k++)
        if (list_kernels(options.files[k], options.flags, &kernels[k]) != SLEY_OK)
            return complain("%s", sly_cause());
    for (int k = 0; options.files[k]; k++)
        visit_list(&options, kernels[k], job, &done);
    if (done.kernels == 0 && options.kernel)
        return complain("there is no kernel named %s", options.kernel);
    if (done.kernels == 0)
        return complain("there are no kernels");
    return done.failures > 0 ? EXIT_FAILURE : EXIT_SUCCESS;
}
