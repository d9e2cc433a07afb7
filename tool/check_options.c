#include "check_options.h"

#include "command.h"

#include "base/util.h"
#include "compile/translate.h"

#include <string.h>

const char check_help[] =
    "usage: sley check [OPTION]... FILE...\n"
    "\n"
    "Compiles the kernels of a header or a C file with each device compiler that is installed. It needs no GPU:\n"
    "NVRTC serves for CUDA, and any OpenCL driver, such as PoCL. The host compiler, CC or cc, reads the file first.\n"
    "\n"
    "  -I DIR, -isystem DIR, -iquote DIR, -D NAME[=VALUE], -U NAME, -include FILE, -std=STANDARD, -fFLAG, -mFLAG\n"
    "                        as for the host compiler\n"
    "  --for cuda|opencl     check for just that language\n"
    "  --kernel NAME         check just that kernel\n"
    "  --print cuda|opencl   print the generated source instead, for whole contiguous arrays\n"
    "  --json                list each kernel's result with each compiler\n";

const char *const language_names[2] = {[SLY_CUDA] = "cuda", [SLY_OPENCL] = "opencl"};

/* The value of an option that is written `--name value` or `--name=value`; "" if it has none; NULL for another option.
 */
static const char *value_of(const char *name, char *const **at)
{
    const size_t length = strlen(name);
    if (strncmp(**at, name, length) != 0)
        return NULL;
    if ((**at)[length] != '\0')
        return (**at)[length] == '=' ? **at + length + 1 : NULL;
    return (*at)[1] ? *++*at : "";
}

static int choose_language(check_options *options, const char *option, const char *name)
{
    for (int language = SLY_CUDA; language <= SLY_OPENCL; language++) {
        const bool is_named = strcmp(name, language_names[language]) == 0;
        if (is_named && !options->wants[language])
            return complain_of_usage(options->command, "%s %s goes against an earlier option", option, name);
        options->wants[language] = is_named;
    }
    if (options->wants[SLY_CUDA] || options->wants[SLY_OPENCL])
        return EXIT_SUCCESS;
    return complain_of_usage(options->command, "%s takes cuda or opencl, not '%s'", option, name);
}

static int append(const check_options *options, const char **list, int limit, const char *item)
{
    int count = 0;
    while (list[count])
        count++;
    if (count == limit)
        return complain_of_usage(options->command, "'%s' is past the limit of %d such arguments", item, limit);
    list[count] = item;
    return EXIT_SUCCESS;
}

static int read_compiler_flag(check_options *options, char *const **at)
{
    static const char *const flags[] = {"-I", "-D", "-U", "-include", "-isystem", "-iquote", "-std=", "-f", "-m"};
    for (int k = 0; k < SLY_LENGTH(flags); k++) {
        if (strncmp(**at, flags[k], strlen(flags[k])) != 0)
            continue;
        const int status = append(options, options->flags, MOST_FLAGS, **at);
        if (status != EXIT_SUCCESS || strcmp(**at, flags[k]) != 0)
            return status;
        return (*at)[1] ? append(options, options->flags, MOST_FLAGS, *++*at)
                        : complain_of_usage(options->command, "%s needs a value", flags[k]);
    }
    return complain_of_usage(options->command, "'%s' is no option of %s", **at, options->command);
}

static int read_common_option(check_options *options, char *const **at)
{
    const char *const value = value_of("--kernel", at);
    if (!value)
        return read_compiler_flag(options, at);
    options->kernel = value;
    return *value ? EXIT_SUCCESS : complain_of_usage(options->command, "--kernel needs a name");
}

static int read_option(check_options *options, char *const **at)
{
    const char *value;
    if (strcmp(options->command, "check") != 0) {
        const bool prints = strcmp(options->command, "prebuild") == 0 && strcmp(**at, "--print") == 0;
        options->prints |= prints;
        return prints ? EXIT_SUCCESS : read_common_option(options, at);
    }
    if (strcmp(**at, "--json") == 0) {
        options->as_json = true;
        return EXIT_SUCCESS;
    }
    if ((value = value_of("--for", at)))
        return choose_language(options, "--for", value);
    if ((value = value_of("--print", at))) {
        options->prints = true;
        return choose_language(options, "--print", value);
    }
    return read_common_option(options, at);
}

int read_check_options(check_options *options, const char *command, char *const *arguments)
{
    int status = EXIT_SUCCESS;
    options->command = command;
    options->wants[SLY_CUDA] = options->wants[SLY_OPENCL] = true;
    for (; status == EXIT_SUCCESS && *arguments; arguments++)
        status = **arguments == '-' ? read_option(options, &arguments)
                                    : append(options, options->files, MOST_FILES, *arguments);
    if (status == EXIT_SUCCESS && !options->files[0])
        return complain_of_usage(options->command, "%s needs a file", options->command);
    if (status == EXIT_SUCCESS && options->prints && options->as_json)
        return complain_of_usage(options->command, "--print and --json don't go together");
    return status;
}
