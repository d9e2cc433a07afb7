/* A device compiler, with the disk caches in front of it. */
#ifndef SLY_COMPILE_COMPILER_H
#define SLY_COMPILE_COMPILER_H

#include "compile/translate.h"

typedef struct sly_compiler sly_compiler;

struct sly_compiler {
    sly_dialect dialect;
    char name[128];   /* for people: "NVRTC 13.0" */
    char target[512]; /* what its binaries run on, and any option that changes their meaning */
    int shared_bytes; /* on CUDA, the shared memory that a block of that target can be given */
    bool is_absent;   /* only what is prebuilt can be loaded */

    /* Appends the binary. A compile error's cause is the compiler's messages. With a `function`, it also loads it. */
    sley_status (*compile)(const sly_compiler *self, const char *source, sly_text *binary, const char *entry,
                           void **function);
    /* Makes a binary's entry ready to launch, for good. */
    sley_status (*load)(const sly_compiler *self, const sly_text *binary, const char *entry, void **function);
};

/* A source that starts with this line is compiled without fusing any multiply-add. */
#define SLY_EXACT_LINE "#define SLEY_EXACT 1\n"

/* Appends the device macros of the language, after the definition of SLEY_WIDE. */
void sly_add_language(sly_text *source, sly_language language);

/* Appends one of the embedded files, so that messages name it. */
#define SLY_FILE_START "#line 1 \"sley/"
void sly_add_file(sly_text *source, const char *name, const char *text);

/* Compiles the source unless a cache has it. `function` is NULL if that is all that is wanted. */
sley_status sly_build(const sly_compiler *compiler, const sly_text *source, const char *entry, void **function);

/* States the cause of a vendor compiler's error. Returns SLEY_ERROR_COMPILE. */
sley_status sly_explain_log(const sly_compiler *compiler, const char *log);

#endif
