/* The system's C compiler, behind the disk caches. It makes a shared library of generated CPU code. */
#ifndef SLY_COMPILE_SYSTEM_COMPILER_H
#define SLY_COMPILE_SYSTEM_COMPILER_H

#include "compile/vector/vectorize.h"

/* Appends the path of the one that is tried first: SLEY_CC, or else cc, gcc or clang. Fails if there is none. */
sley_status sly_find_system_compiler(sly_text *path);

/* Compiles the code unless a cache has it. `library` gets a handle from sly_load_module, and is NULL if the code is
 * only to be cached. */
sley_status sly_build_vector_code(const sly_vector_code *code, sly_instructions instructions, void **library);

#endif
