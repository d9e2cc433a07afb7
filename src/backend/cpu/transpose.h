/* Transposes a small matrix in vector registers. */
#ifndef SLY_BACKEND_CPU_TRANSPOSE_H
#define SLY_BACKEND_CPU_TRANSPOSE_H

#include <sley/types.h>

enum { SLY_TRANSPOSE_PADDING = 16 }; /* bytes */

/* Strides are in bytes. */
typedef struct sly_cpu_loop {
    sley_index size, to, from;
} sly_cpu_loop;

/* The destination's items must be adjacent along `row`, the source's along `column`. A column that doesn't fill a
 * vector is read past its end, so its source must be padded. */
bool sly_can_transpose(sly_cpu_loop row, sly_cpu_loop column, sley_index item_size, bool is_padded);

void sly_transpose_matrix(char *to, const char *from, sly_cpu_loop row, sly_cpu_loop column, sley_index item_size);

#endif
