/* Running other programs. Only .exe files are run: cmd.exe would read a batch file's arguments as commands. */
#include "base/file.h"
#include "base/os/process.h"
#include "base/os/windows/win32.h"
#include "base/util.h"

#include <errno.h>
#include <wchar.h>

bool sly_find_program(sly_text *path, const char *name)
{
    const char *const dot = strrchr(name, '.');
    sly_text file = {0};
    sly_file_facts facts;
    sly_text_format(&file, "%s%s", name, dot && strcasecmp(dot, ".exe") == 0 ? "" : ".exe");
    bool is_found = path->failed |= file.failed;
    if (!is_found && sly_folder_length(name) == 0)
        is_found = sly_find_on_path(path, file.data);
    else if (!is_found && (is_found = sly_examine_path(file.data, &facts) && facts.kind == SLY_REGULAR_FILE))
        sly_text_add(path, file.data);
    sly_text_free(&file);
    return is_found;
}

/* As the C library splits a command line: backslashes are doubled only before a quote. */
static void add_argument(sly_text *line, const char *argument)
{
    sly_text_add(line, line->size > 0 ? " \"" : "\"");
    for (const char *at = argument;; at++) {
        const size_t backslashes = strspn(at, "\\");
        sly_text_add_bytes(line, at, backslashes);
        if (at[backslashes] == '"' || at[backslashes] == '\0')
            sly_text_add_bytes(line, at, backslashes);
        at += backslashes;
        if (!*at)
            break;
        sly_text_format(line, *at == '"' ? "\\%c" : "%c", *at);
    }
    sly_text_add(line, "\"");
}

/* This process's, with the variables that name a folder for temporary files set to `folder`. It is to be freed. */
static wchar_t *environment_for(const char *folder)
{
    static const wchar_t *const starts[] = {L"TEMP=", L"TMP=", L"TMPDIR="};
    wchar_t *const own = GetEnvironmentStringsW(), *const value = sly_wide_text(folder);
    sly_text block = {.failed = !own || !value};
    for (const wchar_t *entry = own; !block.failed && *entry; entry += wcslen(entry) + 1) {
        bool is_replaced = false;
        for (int k = 0; k < SLY_LENGTH(starts); k++)
            is_replaced |= _wcsnicmp(entry, starts[k], wcslen(starts[k])) == 0;
        if (!is_replaced)
            sly_text_add_bytes(&block, entry, (wcslen(entry) + 1) * sizeof *entry);
    }
    for (int k = 0; !block.failed && k < SLY_LENGTH(starts); k++) {
        sly_text_add_bytes(&block, starts[k], wcslen(starts[k]) * sizeof *value);
        sly_text_add_bytes(&block, value, (wcslen(value) + 1) * sizeof *value);
    }
    sly_text_add_bytes(&block, L"", sizeof *value);
    if (own)
        FreeEnvironmentStringsW(own);
    free(value);
    if (block.failed)
        sly_text_free(&block);
    return (wchar_t *)(void *)block.data;
}

typedef struct child {
    wchar_t *program, *line, *environment; /* the last may be NULL */
    HANDLE output;                         /* for both its streams */
    DWORD flags;
} child;

/* It inherits one handle, and none of the program's. Returns NULL, with errno, on error. */
static HANDLE start(const child *wanted)
{
    _Alignas(16) char room[128];
    SIZE_T size = sizeof room;
    STARTUPINFOEXW startup = {{.cb = sizeof startup, .dwFlags = STARTF_USESTDHANDLES}, (void *)room};
    PROCESS_INFORMATION made = {0};
    HANDLE self = GetCurrentProcess(), output = NULL;
    if (!InitializeProcThreadAttributeList(startup.lpAttributeList, 1, 0, &size)) {
        sly_set_errno();
        return NULL;
    }
    bool is_started = DuplicateHandle(self, wanted->output, self, &output, 0, TRUE, DUPLICATE_SAME_ACCESS) &&
                      UpdateProcThreadAttribute(startup.lpAttributeList, 0, PROC_THREAD_ATTRIBUTE_HANDLE_LIST, &output,
                                                sizeof output, NULL, NULL);
    startup.StartupInfo.hStdOutput = startup.StartupInfo.hStdError = output;
    is_started = is_started && CreateProcessW(wanted->program, wanted->line, NULL, NULL, TRUE,
                                              wanted->flags | EXTENDED_STARTUPINFO_PRESENT | CREATE_UNICODE_ENVIRONMENT,
                                              wanted->environment, NULL, &startup.StartupInfo, &made);
    if (is_started)
        CloseHandle(made.hThread);
    else
        sly_set_errno();
    if (output)
        CloseHandle(output);
    DeleteProcThreadAttributeList(startup.lpAttributeList);
    return is_started ? made.hProcess : NULL;
}

/* `line` is the start of the command line, and is freed. A program that fails gives SLEY_ERROR_COMPILE, and no cause.
 */
static sley_status run(child *wanted, const char *program, sly_text *line, const char *const *arguments)
{
    for (; *arguments; arguments++)
        add_argument(line, *arguments);
    errno = ENOMEM;
    wanted->line = line->failed ? NULL : sly_wide_text(line->data);
    wanted->program = wanted->line ? sly_wide_path(program) : NULL;
    HANDLE process = wanted->program ? start(wanted) : NULL;
    const int error = errno;
    DWORD outcome = 1;
    free(wanted->program);
    free(wanted->line);
    sly_text_free(line);
    if (!process)
        return sly_fail(error == ENOMEM ? SLEY_ERROR_MEMORY : SLEY_ERROR_IO, "can't run %s: %s", program,
                        sly_errno_text(error));
    WaitForSingleObject(process, INFINITE);
    GetExitCodeProcess(process, &outcome);
    CloseHandle(process);
    return outcome == 0 ? SLEY_OK : SLEY_ERROR_COMPILE;
}

/* No console window opens for it. */
sley_status sly_run_program(const char *const *arguments, const char *folder, const char *log)
{
    child wanted = {.output = sly_open_handle(log, GENERIC_WRITE, CREATE_ALWAYS, NULL), .flags = CREATE_NO_WINDOW};
    if (wanted.output == INVALID_HANDLE_VALUE)
        return sly_file_failure("write", log);
    wanted.environment = environment_for(folder);
    const sley_status status =
        wanted.environment ? run(&wanted, arguments[0], &(sly_text){0}, arguments) : sly_out_of_memory();
    CloseHandle(wanted.output);
    free(wanted.environment);
    return status == SLEY_ERROR_COMPILE ? sly_fail(status, "%s failed", arguments[0]) : status;
}

/* CC is a program, whose path may have spaces, or else a program and its flags, as on a command line. */
static bool find_chosen_compiler(sly_text *path, const char *chosen, const char **flags)
{
    if (sly_find_program(path, chosen))
        return true;
    const bool is_quoted = *chosen == '"';
    const size_t length = strcspn(chosen + is_quoted, is_quoted ? "\"" : " ");
    sly_text name = {0};
    sly_text_add_bytes(&name, chosen + is_quoted, length);
    *flags = chosen + is_quoted + length;
    *flags += **flags == '"';
    path->failed |= name.failed;
    const bool is_found = name.failed || sly_find_program(path, name.data);
    sly_text_free(&name);
    return is_found;
}

sley_status sly_run_c_compiler(const char *const *arguments)
{
    const char *const chosen = sly_variable("CC"), *flags = "";
    sly_text path = {0}, line = {0};
    const bool is_found = chosen ? find_chosen_compiler(&path, chosen, &flags)
                                 : sly_find_program(&path, "gcc") || sly_find_program(&path, "clang");
    sley_status status = is_found ? sly_text_status(&path) : sly_fail(SLEY_ERROR_IO, SLY_NO_C_COMPILER);
    if (status == SLEY_OK) {
        SLY_ASSUME(path.data);
        add_argument(&line, path.data);
        sly_text_add(&line, flags);
        status = run(&(child){.output = GetStdHandle(STD_ERROR_HANDLE)}, path.data, &line, arguments);
    }
    sly_text_free(&path);
    return status;
}
