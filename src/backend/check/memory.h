/* The checking device's memory. Each byte has a shadow, which says whether anything has given it a value; until then it
 * holds poison. These functions act at once, and keep the shadows right. */
#ifndef SLY_BACKEND_CHECK_MEMORY_H
#define SLY_BACKEND_CHECK_MEMORY_H

#include "backend/backend.h"

enum { SLY_UNDEFINED, SLY_DEFINED };

enum { SLY_POISON = 0xff }; /* NaN in every floating type, and -1 in every signed one */

unsigned char *sly_shadow_of(const void *memory);

sley_status sly_check_allocate(void *state, sley_index bytes, void **memory);
void sly_check_free(void *memory);

void sly_check_declare(void *memory, sly_range bytes, bool are_defined);
sley_status sly_check_copy(void *to, const void *from, const sly_move *move);
void sly_check_fill(void *to, const sly_move *move, sly_pattern pattern);
void sly_check_move_blocks(void *to, const void *from, const sly_block_move *move);

#endif
