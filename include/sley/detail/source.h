/* Carries the text of device code into the program. Each translation unit has a list of blocks, which constructors
 * link before main and before the program's own constructors. */
#ifndef SLEY_DETAIL_SOURCE_H
#define SLEY_DETAIL_SOURCE_H

#include <sley/detail/macros.h>

enum { SLEY_BLOCK_CODE_, SLEY_BLOCK_FILE_, SLEY_BLOCK_IMPORT_ };

typedef struct sley_block_ {
    int kind;
    int order; /* rises through the translation unit */
    int depth; /* of #include */
    int line;
    const char *file;
    const char *text;          /* the code, or the imported names */
    const char *const *values; /* what each imported name expands to */
    const struct sley_block_ *next;
} sley_block_;

static SLEY_UNUSED_ const sley_block_ *sley_blocks_;

#define SLEY_BLOCK_(kind, order, find_text, values)                                                         \
    __attribute__((constructor(101))) static void SLEY_JOIN_(sley_link_block_, order)(void)                 \
    {                                                                                                       \
        static sley_block_ sley_this_ = {kind, order, __INCLUDE_LEVEL__, __LINE__, __FILE__, 0, values, 0}; \
        find_text;                                                                                          \
        sley_this_.next = sley_blocks_;                                                                     \
        sley_blocks_ = &sley_this_;                                                                         \
    }

#define SLEY_CODE_BLOCK_(order, code) SLEY_BLOCK_(SLEY_BLOCK_CODE_, order, sley_this_.text = __extension__(code), 0)

/* The label is a local number because a named one clashes, or finds another file's text, under link-time
 * optimisation. Taking its address is the one instruction that differs between processors. */
#if defined(__x86_64__)
#define SLEY_LABEL_ADDRESS_ "{leaq 7919b(%%rip), %0|lea %0, [rip + 7919b]}"
#elif defined(__aarch64__)
#define SLEY_LABEL_ADDRESS_ "adrp %0, 7919b\n\tadd %0, %0, :lo12:7919b"
#else
#define SLEY_LABEL_ADDRESS_ ".error \"SLEY_SOURCE needs x86-64 or aarch64; SLEY_CODE works anywhere\""
#endif

/* A statement of its own, with no operands, so that % and braces in the path stand for themselves. */
#define SLEY_EMBED_(path) __asm__(".pushsection .rodata\n7919:\t.incbin \"" path "\"\n\t.byte 0\n\t.popsection")

/* A prefix map never makes a name start with "..". Unlike a subscript, these calls fold even at -O0, so
 * the assembler sees one branch. */
#ifdef SLEY_SOURCE_ROOT
#define SLEY_EMBED_THIS_FILE_                                                          \
    if (!__builtin_strncmp(__FILE__, "/", 1) || !__builtin_strncmp(__FILE__, "..", 2)) \
        SLEY_EMBED_(__FILE__);                                                         \
    else                                                                               \
        SLEY_EMBED_(SLEY_SOURCE_ROOT "/" __FILE__)
#else
#define SLEY_EMBED_THIS_FILE_ SLEY_EMBED_(__FILE__)
#endif

#define SLEY_FIND_THIS_FILE_ \
    SLEY_EMBED_THIS_FILE_;   \
    __asm__ volatile(SLEY_LABEL_ADDRESS_ : "=r"(sley_this_.text))
#define SLEY_SOURCE_BLOCK_(order) SLEY_BLOCK_(SLEY_BLOCK_FILE_, order, SLEY_FIND_THIS_FILE_, 0)

#endif
