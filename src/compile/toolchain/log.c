/* Compilers' logs, in the one form that editors know. NVRTC writes `file(line): error: text`; OpenCL's compilers write
 * `file:line:column: error: text`, or put the `error: ` first. Some then quote the line, and point into it. */
#include "base/util.h"
#include "compile/rewrite/emit.h"
#include "compile/toolchain/compiler.h"

#include <stdio.h>

typedef struct place {
    const char *file, *rest; /* the rest follows the last colon of the place */
    int file_length;
    long line;
} place;

static bool find_place(const char *text, place *found)
{
    for (const char *at = text; (at = strpbrk(at + 1, "(:")) && at[1];) {
        char *end;
        *found = (place){text, NULL, (int)(at - text), strtol(at + 1, &end, 10)};
        if (end == at + 1 || at[1] == ' ' || *end != (*at == '(' ? ')' : ':'))
            continue;
        found->rest = strstr(end, ": ");
        return found->rest != NULL;
    }
    return false;
}

/* NVIDIA's OpenCL counts the lines of the whole source, and takes no notice of #line. */
static void follow_line_directives(const char *source, place *found)
{
    static const char directive[] = "#line ";
    const long wanted = found->line;
    const char *at = source;
    for (long line = 1; line < wanted && at; line++, at = strchr(at, '\n'), at += at != NULL) {
        if (!sly_starts_with(at, directive))
            continue;
        char *end;
        found->line = strtol(at + strlen(directive), &end, 10) + wanted - line - 1;
        found->file = end + 2;
        found->file_length = (int)strcspn(found->file, "\n") - 1;
    }
}

static bool is_noise(const char *text)
{
    return text[strspn(text, " ^~|")] == '\0' || strstr(text, " detected in the compilation") ||
           strstr(text, " generated.") || strstr(text, " failed to build the program");
}

/* Returns whether a quoted line is worth showing after this one. */
static bool add_line(sly_text *message, const char *source, const char *line, bool shows_quote)
{
    static const char severity[] = "error: ";
    const bool has_severity = sly_starts_with(line, severity);
    place found;
    if (is_noise(line))
        return shows_quote;
    if (line[0] != ' ' && find_place(has_severity ? line + strlen(severity) : line, &found)) {
        if (found.file[0] == '<')
            follow_line_directives(source, &found);
        if (sly_starts_with(found.rest, ": note: ") && strncmp(found.file, "sley/", 5) == 0)
            return false;
        sly_text_format(message, "\n%.*s:%ld: %s", found.file_length, found.file, found.line,
                        has_severity ? severity : "");
        sly_restore_names(message, found.rest + 2, strlen(found.rest + 2));
        return true;
    }
    if (shows_quote) {
        line += strspn(line, " ");
        sly_text_add(message, "\n    ");
        sly_restore_names(message, line, strlen(line));
    }
    return shows_quote;
}

static const char *advice_for(const char *message)
{
    if (strstr(message, "is undefined") || strstr(message, "undeclared") || strstr(message, "unknown type name"))
        return SLY_WHAT_A_GPU_SEES;
    if (strstr(message, "address space"))
        return "\nnote: on OpenCL a pointer to an array's element must be marked sley_global, one into a tile's array "
               "sley_shared, and no other may be; const data can't hold a pointer";
    return "";
}

sley_status sly_explain_log(const sly_compiler *compiler, const char *source, const char *log)
{
    sly_text lines = {0}, message = {0};
    bool shows_quote = true;
    sly_text_add(&lines, log);
    for (char *rest = lines.data, *line; rest && (line = strsep(&rest, "\n"));)
        shows_quote = add_line(&message, source, line, shows_quote);
    const char *const text = message.data ? message.data : "";
    sly_set_cause("%s can't compile it:%s%s", compiler->name, text, advice_for(text));
    const bool lacks_feature = strstr(text, "the device lacks");
    sly_text_free(&message);
    sly_text_free(&lines);
    return lacks_feature ? SLEY_ERROR_UNSUPPORTED : SLEY_ERROR_COMPILE;
}
