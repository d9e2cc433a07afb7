#include "base/os/openmp.h"

#define DECLARE(result, name, parameters) \
    extern __attribute__((weak, visibility("default"))) result omp_##name parameters;
SLY_OPENMP_FUNCTIONS(DECLARE)

sly_openmp sly_find_openmp(void)
{
#define ADDRESS(result, name, parameters) omp_##name,
    return (sly_openmp){SLY_OPENMP_FUNCTIONS(ADDRESS)};
}
