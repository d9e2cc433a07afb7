/* Every device compiler on this machine, set up to compile and not to run. */
#ifndef SLY_BACKEND_CHECK_COMPILERS_H
#define SLY_BACKEND_CHECK_COMPILERS_H

#include "backend/gpu/gpu.h"
#include "compile/toolchain/nvrtc.h"

enum { SLY_MOST_COMPILERS = 8 };

/* NVRTC, if it is there, and then one for each OpenCL platform. */
typedef struct sly_compilers {
    sly_gpu list[SLY_MOST_COMPILERS];
    int count;
    char why_missing[2][512]; /* for each language; "" if it has a compiler */
    bool prebuilds;           /* SLEY_CUDA_ARCH names a GPU, and all that it would need is to be compiled */
    sly_nvrtc nvrtc;
} sly_compilers;

/* Fails only if a variable asks for something that can't be had. The compilers last as long as the process. */
sley_status sly_find_compilers(sly_compilers *found);

#endif
