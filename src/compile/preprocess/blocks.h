/* A translation unit's blocks of device code, and the order in which the host compiler read them. */
#ifndef SLY_COMPILE_BLOCKS_H
#define SLY_COMPILE_BLOCKS_H

#include "compile/pass.h"

typedef struct sly_pending {
    const sley_block_ *block;
    bool is_taken;
} sly_pending;

/* Each block is taken once: by an #include or a SLEY_IMPORT in another block's text, or else in its turn. */
typedef struct sly_blocks {
    sly_pending *list;
    int count;
} sly_blocks;

sly_blocks sly_sort_blocks(sly_pass *pass, const sley_block_ *first);

/* These return NULL if no such block is left. */
const sley_block_ *sly_take_next_block(const sly_blocks *blocks);
const sley_block_ *sly_take_included(const sly_blocks *blocks, const sley_block_ *includer, const char *path);

/* The header that `includer` went on to read through one that is no device code. */
const sley_block_ *sly_take_indirect(const sly_blocks *blocks, const sley_block_ *includer);

/* The import whose names stand between `opening` and its closing bracket. */
const sley_block_ *sly_take_import(sly_pass *pass, const sly_blocks *blocks, const sly_token *opening);

sly_token *sly_block_tokens(sly_pass *pass, const sley_block_ *block);

#endif
