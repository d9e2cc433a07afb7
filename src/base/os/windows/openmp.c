/* A runtime is found if it is a DLL, as it usually is. */
#include "base/os/openmp.h"

#include "base/os/module.h"
#include "base/os/windows/win32.h"
#include "base/util.h"

sly_openmp sly_find_openmp(void)
{
    static const wchar_t *const runtimes[] = {L"libgomp-1.dll", L"libomp.dll", L"libiomp5md.dll"};
    HMODULE runtime = NULL;
    for (int k = 0; k < SLY_LENGTH(runtimes) && !runtime; k++)
        GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_PIN, runtimes[k], &runtime);
#define ADDRESS(result, name, parameters) (result(*) parameters)(uintptr_t) sly_symbol_in(runtime, "omp_" #name),
    return runtime ? (sly_openmp){SLY_OPENMP_FUNCTIONS(ADDRESS)} : (sly_openmp){0};
}
