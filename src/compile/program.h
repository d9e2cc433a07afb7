/* The translation units that one run of the compiler reads: the kernel's own, and those that it links to. Each that has
 * device code registers itself when it is loaded. */
#ifndef SLY_COMPILE_PROGRAM_H
#define SLY_COMPILE_PROGRAM_H

#include "compile/unit.h"

typedef struct sly_program_unit {
    sly_unit *unit;      /* NULL if it can't be read */
    char *failure;       /* and then why */
    const void *address; /* that identifies it, in the executable or library that holds it */
    bool is_listed;      /* by `sley check`, whose files all count as one executable */
    struct sly_program_unit *next;
} sly_program_unit;

typedef struct sly_program {
    sly_program_unit own; /* the others follow it */
    bool locate;
    sly_list calls; /* sly_expr: from the kernel to the function that is being parsed */
} sly_program;

/* Close it even if this fails. For the last two, see sly_acquire_unit. */
sley_status sly_open_program(sly_program *program, const sley_kernel_ *kernel, bool locate, bool *is_spent);

/* Adds the units whose device code mentions the name or, without one, all. Fails only for lack of memory. */
sley_status sly_add_units(sly_program *program, const char *name);

void sly_close_program(sly_program *program);

#endif
