#include "compile/preprocess/blocks.h"

#include "base/file.h"
#include "base/util.h"

static int by_order(const void *a, const void *b)
{
    return ((const sly_pending *)a)->block->order - ((const sly_pending *)b)->block->order;
}

sly_blocks sly_sort_blocks(sly_pass *pass, const sley_block_ *first)
{
    enum { MAX_MEBIBYTES = 8 };
    int count = 0;
    size_t size = 0;
    for (const sley_block_ *block = first; block; block = block->next, count++)
        size += strlen(block->text);
    if (size > MAX_MEBIBYTES * SLY_MIB)
        sly_refuse(pass, NULL, "the translation unit has %zu bytes of device code, and the limit is %d MiB", size,
                   MAX_MEBIBYTES);
    const sly_blocks blocks = {sly_pass_allocate(pass, (size_t)count * sizeof *blocks.list), count};
    for (const sley_block_ *block = first; block; block = block->next)
        blocks.list[--count].block = block;
    qsort(blocks.list, (size_t)blocks.count, sizeof *blocks.list, by_order);
    return blocks;
}

static const sley_block_ *take(sly_pending *pending)
{
    pending->is_taken = true;
    return pending->block;
}

const sley_block_ *sly_take_next_block(const sly_blocks *blocks)
{
    for (int k = 0; k < blocks->count; k++)
        if (!blocks->list[k].is_taken)
            return take(&blocks->list[k]);
    return NULL;
}

static bool path_ends_with(const char *whole, const char *path)
{
    for (const char *dots; (dots = strstr(path, "./"));) /* what comes before "../" may not be in the whole path */
        path = dots + 2;
    const size_t length = strlen(path), whole_length = strlen(whole);
    return length <= whole_length && strcmp(whole + whole_length - length, path) == 0 &&
           (length == whole_length || whole[whole_length - length - 1] == '/');
}

const sley_block_ *sly_take_included(const sly_blocks *blocks, const sley_block_ *includer, const char *path)
{
    for (int k = 0; k < blocks->count; k++) {
        const sley_block_ *const block = blocks->list[k].block;
        if (!blocks->list[k].is_taken && block->kind == SLEY_BLOCK_FILE_ && block->depth == includer->depth + 1 &&
            path_ends_with(block->file, path))
            return take(&blocks->list[k]);
    }
    return NULL;
}

const sley_block_ *sly_take_indirect(const sly_blocks *blocks, const sley_block_ *includer)
{
    for (int k = 0; k < blocks->count; k++)
        if (!blocks->list[k].is_taken)
            return blocks->list[k].block->depth > includer->depth + 1 ? take(&blocks->list[k]) : NULL;
    return NULL;
}

/* Whether the tokens in brackets are these and no more. */
static bool encloses(const sly_token *opening, const sly_token *tokens)
{
    if (!sly_is(opening, "("))
        return false;
    const sly_token *inside = opening->next;
    for (; tokens && inside && tokens->word == inside->word; tokens = tokens->next)
        inside = inside->next;
    return !tokens && sly_is(inside, ")");
}

const sley_block_ *sly_take_import(sly_pass *pass, const sly_blocks *blocks, const sly_token *opening)
{
    for (int k = 0; k < blocks->count; k++) {
        const sley_block_ *const block = blocks->list[k].block;
        if (!blocks->list[k].is_taken && block->kind == SLEY_BLOCK_IMPORT_ && strcmp(block->file, opening->file) == 0 &&
            encloses(opening, sly_lex(pass, block->text, block->file)))
            return take(&blocks->list[k]);
    }
    return NULL;
}

static const char *read_source(sly_pass *pass, const char *path)
{
    enum { LIMIT = 1 << 24 };
    sly_reader reader;
    const bool is_file = sly_open_reader(&reader, path) == SLEY_OK && reader.size >= 0 && reader.size < LIMIT;
    sly_close_reader(&reader); /* allocating may jump away */
    const size_t size = is_file ? (size_t)reader.size : 0;
    char *const text = sly_pass_allocate(pass, size + 1);
    const bool is_read =
        is_file && sly_open_reader(&reader, path) == SLEY_OK && sly_read(&reader, text, size) == SLEY_OK;
    sly_close_reader(&reader);
    return is_read ? text : "";
}

static const sly_token *find_block(const sly_token *source, const sly_token *tokens)
{
    for (; source; source = source->next)
        if (sly_is(source, "SLEY_CODE") && encloses(source->next, tokens))
            return source->next->next;
    return NULL;
}

/* The block's first token in its source file, if that is still there and still has the same block. A file is read once,
 * and most blocks come in its order. */
static const sly_token *find_in_source(sly_pass *pass, const char *path, const sly_token *tokens)
{
    sly_word *const file = sly_word_of(pass, path, strlen(path));
    if (!file->source)
        file->source = sly_lex(pass, read_source(pass, path), path);
    const sly_token *const next = find_block(file->unsearched, tokens);
    return file->unsearched = next ? next : find_block(file->source, tokens);
}

sly_token *sly_block_tokens(sly_pass *pass, const sley_block_ *block)
{
    sly_token *const tokens = sly_lex(pass, block->text, block->file);
    if (block->kind == SLEY_BLOCK_FILE_)
        return tokens;

    const sly_token *original = pass->locate ? find_in_source(pass, block->file, tokens) : NULL;
    for (sly_token *token = tokens; token; token = token->next) {
        token->line = original ? original->line : block->line;
        token->is_unplaced = !original;
        original = original ? original->next : NULL;
    }
    return tokens;
}
