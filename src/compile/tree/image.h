/* The bytes of a static object, as the host has them. */
#ifndef SLY_COMPILE_IMAGE_H
#define SLY_COMPILE_IMAGE_H

#include "compile/tree/tree.h"

/* A pointer in a table, to a byte of another. */
typedef struct sly_relocation {
    sley_index offset;
    sly_object *target;
    sley_index addend;
} sly_relocation;

/* Whether each value is a constant or, if they are allowed, the address of something static. */
bool sly_is_constant_initializer(const sly_initializer *initializer, bool allows_addresses);

/* Sets the object's bytes, and its relocations in the order of their offsets, from its initialiser. */
void sly_make_image(sly_arena *arena, sly_object *object);

/* The constant of this scalar type that the bytes hold. */
sly_expr *sly_read_constant(sly_arena *arena, const sly_token *where, const sly_ctype *type,
                            const unsigned char *bytes);

#endif
