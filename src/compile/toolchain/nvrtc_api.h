/* The part of NVRTC's interface that Sley uses. tests/cuda_headers.c holds it against nvrtc.h. */
#ifndef SLY_COMPILE_NVRTC_API_H
#define SLY_COMPILE_NVRTC_API_H

#include <stddef.h>

typedef unsigned sly_nvrtc_result;
typedef struct _nvrtcProgram *sly_nvrtc_program; /* NOLINT(bugprone-reserved-identifier): NVRTC's own tag */

enum { SLY_NVRTC_ERROR_OUT_OF_MEMORY = 1, SLY_NVRTC_ERROR_COMPILATION = 6 };

#define SLY_NVRTC_FUNCTIONS(X)                                                                          \
    X(sly_nvrtc_result, nvrtcVersion, (int *, int *))                                                   \
    X(const char *, nvrtcGetErrorString, (sly_nvrtc_result))                                            \
    X(sly_nvrtc_result, nvrtcGetNumSupportedArchs, (int *))                                             \
    X(sly_nvrtc_result, nvrtcGetSupportedArchs, (int *))                                                \
    X(sly_nvrtc_result, nvrtcCreateProgram,                                                             \
      (sly_nvrtc_program *, const char *, const char *, int, const char *const *, const char *const *)) \
    X(sly_nvrtc_result, nvrtcDestroyProgram, (sly_nvrtc_program *))                                     \
    X(sly_nvrtc_result, nvrtcCompileProgram, (sly_nvrtc_program, int, const char *const *))             \
    X(sly_nvrtc_result, nvrtcGetProgramLogSize, (sly_nvrtc_program, size_t *))                          \
    X(sly_nvrtc_result, nvrtcGetProgramLog, (sly_nvrtc_program, char *))                                \
    X(sly_nvrtc_result, nvrtcGetCUBINSize, (sly_nvrtc_program, size_t *))                               \
    X(sly_nvrtc_result, nvrtcGetCUBIN, (sly_nvrtc_program, char *))                                     \
    X(sly_nvrtc_result, nvrtcGetPTXSize, (sly_nvrtc_program, size_t *))                                 \
    X(sly_nvrtc_result, nvrtcGetPTX, (sly_nvrtc_program, char *))

#define SLY_NVRTC_MEMBER(result, name, parameters) __typeof__(result parameters) *(name);
typedef struct sly_nvrtc_api {
    SLY_NVRTC_FUNCTIONS(SLY_NVRTC_MEMBER)
} sly_nvrtc_api;

#endif
