/* The variants of a kernel that each device has loaded. */
#ifndef SLY_BACKEND_GPU_COMPILED_H
#define SLY_BACKEND_GPU_COMPILED_H

#include "backend/gpu/grid.h"

typedef struct sly_loader {
    sly_nvrtc nvrtc;
    /* Makes a binary's entry ready to launch. NULL if compiling it is all that is wanted. */
    sley_status (*load)(const sly_text *binary, const char *entry, void **function);
} sly_loader;

/* Plans a launch, and finds or builds its function. Once that is built, this takes no lock and allocates nothing. */
sley_status sly_prepare_launch(const sly_loader *loader, const sly_launch *launch, sly_grid *grid, void **function);

#endif
