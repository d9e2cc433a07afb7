/* The CPU back end, whose parts the checking device also uses. Its work is done when each call returns. */
#ifndef SLY_BACKEND_CPU_CPU_H
#define SLY_BACKEND_CPU_CPU_H

#include "backend/backend.h"

typedef struct sly_cpu {
    _Atomic int best_loop; /* a SLEY_LOOP_... */
} sly_cpu;

/* That of the CPU device, or 0 until it is open. */
int sly_cpu_best_loop(void);

int sly_cpu_count(void);
sley_status sly_cpu_open(int ordinal, sly_device_facts *facts);
sley_status sly_cpu_allocate(void *state, sley_index bytes, void **memory);
void sly_cpu_release(void *state, void *memory, sley_index bytes);
sley_status sly_cpu_pin(void *state, sley_index bytes, void **host, void **handle);
sley_status sly_cpu_copy(void *state, void *to, const void *from, const sly_move *move);
sley_status sly_cpu_fill(void *state, void *to, const sly_move *move, sly_pattern pattern);
sley_status sly_cpu_move_blocks(void *state, void *to, const void *from, const sly_block_move *move);
sley_status sly_cpu_launch(void *state, const sly_launch *launch);
sley_status sly_cpu_compute(void *state, const sly_computation *job);

extern const struct sly_fuser sly_cpu_fuser;
extern const struct sly_blas sly_openblas;
extern const struct sly_fft_library sly_mkl;

/* What sly_cpu_launch does inside sly_cpu_call. */
sley_status sly_cpu_run_launch(const sly_cpu *cpu, const sly_launch *launch);

/* Fails if the kernel has SLEY_EXACT, and its compiler has not kept to that. */
sley_status sly_cpu_check_exactness(const sley_kernel_ *kernel);

/* Calls the function as kernels and algorithms must be called: with that much stack, in Sley's floating-point mode, and
 * leaving the program's errno and exception flags as they were. */
sley_status sly_cpu_call(size_t stack_bytes, sley_status (*function)(void *argument), void *argument);

/* Enough for Sley's own loops and a kernel's locals, and for the largest arrays of a tile as well. */
enum { SLY_KERNEL_STACK_BYTES = 1 << 20, SLY_TILE_STACK_BYTES = 5 << 20 };

/* Copies `count` items of `size` bytes. */
void sly_cpu_copy_strided(char *to, sley_index to_stride, const char *from, sley_index from_stride, sley_index count,
                          sley_index size);

#endif
