/* NVRTC, opened at run time, with the disk cache in front of it. */
#ifndef SLY_COMPILE_NVRTC_H
#define SLY_COMPILE_NVRTC_H

#include "base/text.h"
#include "compile/nvrtc_api.h"

typedef struct sly_nvrtc {
    sly_nvrtc_api api;
    int major, minor;
    int architecture; /* 90 for compute capability 9.0 */
    bool makes_ptx;   /* the GPU is newer than the compiler, so the driver does the last step */
} sly_nvrtc;

/* Finds a copy whose major version is at most the driver's. It stays open. */
sley_status sly_nvrtc_open(sly_nvrtc *nvrtc, int highest_major);

/* Chooses what to compile for a GPU. With 0, that is the oldest architecture the compiler knows. */
sley_status sly_nvrtc_target(sly_nvrtc *nvrtc, int architecture);

/* Appends the binary, from the cache if it is there. A compile error's cause is the compiler's messages. */
sley_status sly_nvrtc_build(const sly_nvrtc *nvrtc, sly_text *binary, const sly_text *source);

#endif
