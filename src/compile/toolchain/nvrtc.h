/* NVRTC, opened at run time. */
#ifndef SLY_COMPILE_NVRTC_H
#define SLY_COMPILE_NVRTC_H

#include "compile/toolchain/compiler.h"
#include "compile/toolchain/nvrtc_api.h"

typedef struct sly_nvrtc {
    sly_compiler compiler; /* its owner sets `load` */
    sly_nvrtc_api api;
    int major, minor;
    int architecture; /* 90 for compute capability 9.0 */
    bool makes_ptx;   /* the GPU is newer than the compiler, so the driver does the last step */
} sly_nvrtc;

/* Finds a copy whose major version is at most the driver's, and which is not too new for the GPU's architecture; that
 * is 0 if there is no GPU. It stays open. */
sley_status sly_nvrtc_open(sly_nvrtc *nvrtc, int highest_major, int architecture);

/* The newest major version of CUDA, from 11 to 13, that suits those two. */
int sly_newest_toolkit(int highest_major, int architecture);

/* 0 if the compiler lists none. */
int sly_nvrtc_oldest_architecture(const sly_nvrtc *nvrtc);

/* For the value of SLEY_CUDA_ARCH. A real GPU may be newer than the compiler, but a slip would prebuild for none. */
sley_status sly_nvrtc_check_known(const sly_nvrtc *nvrtc, int architecture);

/* Chooses what to compile for a GPU. With 0, that is one that every version of the compiler knows. */
sley_status sly_nvrtc_target(sly_nvrtc *nvrtc, int architecture);

/* For a GPU whose kernels must all be prebuilt, since sly_nvrtc_open has failed. */
void sly_nvrtc_go_without(sly_nvrtc *nvrtc, int architecture);

#endif
