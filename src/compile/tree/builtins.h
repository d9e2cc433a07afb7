/* The functions that a device has of its own. device/prelude has those that are written in C on top of them. */
#ifndef SLY_COMPILE_BUILTINS_H
#define SLY_COMPILE_BUILTINS_H

#include <stdbool.h>

typedef enum sly_builtin_kind {
    /* Views and records. The first operand is the handle. */
    SLY_BUILTIN_ROW,    /* index */
    SLY_BUILTIN_NARROW, /* axis, start, count */
    SLY_BUILTIN_SIZE,   /* axis */
    SLY_BUILTIN_RECORD, /* index */
    SLY_BUILTIN_NESTED, /* offset */

    SLY_BUILTIN_PRINTS_STRINGS, /* whether printf has %s; not in lowered code */
    /* Tiles. */
    SLY_BUILTIN_THREAD,   /* the index in the tile along one of three axes, which is the operand */
    SLY_BUILTIN_POSITION, /* an axis of the launch, and the value */
    SLY_BUILTIN_INSIDE,   /* the value */
    SLY_BUILTIN_BARRIER,

    SLY_BUILTIN_ASSERT,  /* sley_assert */
    SLY_BUILTIN_REQUIRE, /* C's assert, which also ends the index */
    SLY_BUILTIN_STOPPED, /* whether one has failed */
    SLY_BUILTIN_RESUME,  /* forgets that */
    SLY_BUILTIN_PRINT,
    SLY_BUILTIN_SPACE_OF, /* a generic pointer */
    SLY_BUILTIN_COPY,     /* memcpy */
    SLY_BUILTIN_FILL,     /* memset */

    /* There are many of each of these. */
    SLY_BUILTIN_ATOMIC,
    SLY_BUILTIN_PURE,
    SLY_BUILTIN_SCHEDULE /* one of device/groups.h, which takes the context: see transform/schedule.h */
} sly_builtin_kind;

/* A signature has a letter for the result and for each parameter:
 *
 *     v void   i int   u unsigned   l long   L unsigned long   q long long   Q unsigned long long
 *     j intmax_t   z size_t   f float   d double
 *     r double, or float if the name has an f added        R a pointer to that    I a pointer to int
 *     g float or double, as the first argument is          p void *
 *     a the number that the first argument points to       A that pointer */
typedef struct sly_builtin {
    sly_builtin_kind kind;
    const char *name, *signature;
    const char *device_name; /* NULL if it is the same */
} sly_builtin;

/* For a kind before SLY_BUILTIN_ATOMIC. */
const sly_builtin *sly_builtin_of(sly_builtin_kind kind);

/* NULL if there is none of this name. `*is_float` says that it is the form with an f. */
const sly_builtin *sly_find_builtin_function(const char *name, bool *is_float);

#endif
