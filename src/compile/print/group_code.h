/* The part of a variant's source that lets a group of threads share an index. */
#ifndef SLY_COMPILE_GROUP_CODE_H
#define SLY_COMPILE_GROUP_CODE_H

#include "compile/print/variant.h"

/* Appends device/groups.h, its macros, and a reducer for each kind of total that the kernel's loops have. */
void sly_add_group_code(sly_text *source, const sly_translation *translation, const sly_variant *variant);

#endif
