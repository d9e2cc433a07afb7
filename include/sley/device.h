/* Devices, named "cpu", "cuda", "cuda:1", "opencl", "opencl:1" or "check". Kernels, fills and copies run on the
 * thread's current device: the one it chose, else the default. That is the one in SLEY_DEVICE or, without it, a CUDA
 * GPU, else an OpenCL GPU that has doubles and 64-bit atomics, else the CPU. */
#ifndef SLEY_DEVICE_H
#define SLEY_DEVICE_H

#include <sley/status.h>

#include <stdint.h>

/** Chooses this thread's device, and that device's own queue; NULL goes back to the default. On error the choice stays
 * as it was. */
SLEY_API_ sley_status sley_use_device(const char *name);

/** Replaces the default device, for every thread that has not chosen its own. */
SLEY_API_ sley_status sley_set_default_device(const char *name);

/** The current device's name, which sley_use_device takes: "cuda:0". It is "none", with an error, if SLEY_DEVICE
 * names a device that can't be had. The text lasts as long as the process. */
SLEY_API_ const char *sley_device_name(void);

/** The current device's hardware, for people: "NVIDIA H100 80GB HBM3". */
SLEY_API_ const char *sley_device_description(void);

/** The name of each device present, for index 0, 1, ..., and then NULL. */
SLEY_API_ const char *sley_list_device(int index);

/** The number of threads among which the CPU would share a large launch from this thread. */
SLEY_API_ int sley_cpu_threads(void);

/** Gives back the memory that the current device keeps from destroyed arrays for new ones, and its pinned buffers. May
 * wait. */
SLEY_API_ sley_status sley_trim(void);

typedef enum sley_counter_id {
    SLEY_BYTES_TO_DEVICE = 0, /**< element data moved from host memory to a device's own */
    SLEY_BYTES_TO_HOST = 1,   /**< and back */
    SLEY_COMPILES = 2         /**< kernel compilations that missed the cache */
} sley_counter_id;

/** A total over all threads and devices since the process began; 0 for an unknown counter. */
SLEY_API_ uint64_t sley_counter(sley_counter_id counter);

#endif
