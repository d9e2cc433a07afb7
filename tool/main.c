/* The `sley` command. */
#include "base/os/process.h"
#include "command.h"

#include "base/util.h"

#include <sley/version.h>

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static const char help[] = "usage: sley COMMAND [OPTION]...\n"
                           "\n"
                           "  info           the devices, the default, and what each missing back end needs\n"
                           "  check FILE     compile a file's kernels for CUDA and OpenCL; it needs no GPU\n"
                           "  explain FILE   how each device would run a file's kernels, and what holds them back\n"
                           "  prebuild FILE  put the CPU's generated code for a file's kernels in the cache\n"
                           "  cache          the kernel cache's place and size; `sley cache clear` empties it\n"
                           "\n"
                           "  --help         this text, or after a command its own\n"
                           "  --version      Sley's version\n"
                           "\n"
                           "The exit status is 0 on success, 1 on failure, and 2 for a wrong command line.\n";

static const struct {
    const char *name, *help;
    int (*run)(char *const *arguments);
} commands[] = {{"info", info_help, run_info},
                {"check", check_help, run_check},
                {"explain", explain_help, run_explain},
                {"prebuild", prebuild_help, run_prebuild},
                {"cache", cache_help, run_cache}};

SLY_PRINTF(1, 0) static void print_error(const char *format, va_list arguments)
{
    (void)fflush(stdout);
    (void)fputs("sley: error: ", stderr);
    (void)vfprintf(stderr, format, arguments);
    (void)fputs("\n", stderr);
}

int complain(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    print_error(format, arguments);
    va_end(arguments);
    return EXIT_FAILURE;
}

int complain_of_usage(const char *command, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    print_error(format, arguments);
    va_end(arguments);
    (void)fprintf(stderr, "Try 'sley %s%s--help'.\n", command, *command ? " " : "");
    return EXIT_USAGE;
}

const char *size_in_words(sley_index bytes)
{
    static const char *const units[] = {"bytes", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
    static char text[32];
    const int unit = bytes > 0 ? sly_log2(bytes) / 10 : 0;
    (void)snprintf(text, sizeof text, "%.*f %s", unit > 0, (double)bytes / (double)(INT64_C(1) << 10 * unit),
                   units[unit]);
    return text;
}

static bool asks_for_help(char *const *arguments)
{
    for (; *arguments; arguments++)
        if (strcmp(*arguments, "--help") == 0 || strcmp(*arguments, "-h") == 0)
            return true;
    return false;
}

static int dispatch(char *const *arguments)
{
    if (!arguments[0]) {
        (void)fputs(help, stderr);
        return EXIT_USAGE;
    }
    const bool is_help = strcmp(arguments[0], "help") == 0;
    const char *const name = is_help && arguments[1] ? arguments[1] : arguments[0];
    for (int k = 0; k < SLY_LENGTH(commands); k++)
        if (strcmp(name, commands[k].name) == 0)
            return is_help || asks_for_help(arguments) ? fputs(commands[k].help, stdout) < 0
                                                       : commands[k].run(arguments + 1);
    if (strcmp(name, "help") == 0 || (name[0] == '-' && asks_for_help(arguments)))
        return fputs(help, stdout) < 0;
    if (strcmp(name, "--version") == 0)
        return printf("sley %s\n", sley_version()) < 0;
    return complain_of_usage("", "'%s' is no command: use info, check, explain, prebuild or cache", name);
}

int main(int argc, char **argv)
{
    char *const *const arguments = sly_utf8_arguments(argv);
    const int status = arguments ? dispatch(arguments + (argc > 0)) : complain("out of memory");
    return fflush(stdout) == 0 && !ferror(stdout) ? status : complain("the output could not be written");
}
