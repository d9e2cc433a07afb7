/* The libraries' plans, kept by their shapes. Of those that nothing is using, only the latest are kept. */
#ifndef SLY_ALGORITHM_FFT_PLAN_CACHE_H
#define SLY_ALGORITHM_FFT_PLAN_CACHE_H

#include "backend/fft_library.h"
#include "runtime/device/device.h"

typedef struct sly_fft_plan {
    const sly_device *device;
    sly_fft_shape shape;
    void *native;
    sley_index workspace_bytes;
    sley_index users;
    struct sly_fft_plan *next;
} sly_fft_plan;

/* Finds or makes one with the device's library, and counts the caller among its users. */
sley_status sly_take_fft_plan(const sly_device *device, const sly_fft_shape *shape, sly_fft_plan **plan);

void sly_give_fft_plan(sly_fft_plan *plan);

#endif
