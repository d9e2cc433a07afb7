/* Stands in for a compiler under Wine, which has none. It runs the cross compiler, with Unix's paths for Windows'. */
#include <stdio.h>
#include <stdlib.h>
#include <windows.h>

enum { MOST_ARGUMENTS = 256, LONGEST = 4096 };

typedef char *path_converter(const wchar_t *path);
typedef int spawner(char *const *arguments, int waits);

/* -municode starts here. */
int wmain(int count, wchar_t **given);
int wmain(int count, wchar_t **given)
{
    static char compiler[] = CROSS_COMPILER, texts[MOST_ARGUMENTS][LONGEST];
    char *arguments[MOST_ARGUMENTS + 1] = {compiler};
    path_converter *const to_unix =
        (path_converter *)(uintptr_t)GetProcAddress(GetModuleHandleA("kernel32"), "wine_get_unix_file_name");
    spawner *const spawn = (spawner *)(uintptr_t)GetProcAddress(GetModuleHandleA("ntdll"), "__wine_unix_spawnvp");
    if (!to_unix || !spawn || count > MOST_ARGUMENTS) {
        (void)fputs("error: this needs Wine 8 or later, and at most 256 arguments\n", stderr);
        return EXIT_FAILURE;
    }
    for (int k = 1; k < count; k++) {
        WideCharToMultiByte(CP_UTF8, 0, given[k], -1, texts[k], LONGEST, NULL, NULL);
        arguments[k] = given[k][0] && given[k][1] == L':' ? to_unix(given[k]) : texts[k];
    }
    return spawn(arguments, 1);
}
