#include "compile/preprocess/blocks.h"

#include "base/file.h"
#include "base/util.h"

static int by_order(const void *a, const void *b)
{
    return (*(const sley_block_ *const *)a)->order - (*(const sley_block_ *const *)b)->order;
}

sly_blocks sly_sort_blocks(sly_arena *arena, const sley_block_ *first)
{
    enum { MAX_MEBIBYTES = 8 };
    int count = 0;
    size_t size = 0;
    for (const sley_block_ *block = first; block; block = block->next, count++)
        size += strlen(block->expanded ? block->expanded : block->text);
    if (size > MAX_MEBIBYTES * SLY_MIB)
        sly_refuse(arena, NULL, "the translation unit has %zu bytes of device code, and the limit is %d MiB", size,
                   MAX_MEBIBYTES);
    const sly_blocks blocks = {SLY_NEW_ARRAY(arena, const sley_block_ *, count), count, 0};
    for (const sley_block_ *block = first; block; block = block->next)
        blocks.list[--count] = block;
    qsort(blocks.list, (size_t)blocks.count, sizeof(sley_block_ *), by_order);
    return blocks;
}

static const sley_block_ *peek(const sly_blocks *blocks)
{
    return blocks->taken < blocks->count ? blocks->list[blocks->taken] : NULL;
}

const sley_block_ *sly_take_next_block(sly_blocks *blocks)
{
    const sley_block_ *const block = peek(blocks);
    blocks->taken += block != NULL;
    return block;
}

bool sly_path_ends_with(const char *whole, const char *path)
{
    for (const char *dots; (dots = strstr(path, "./"));) /* what comes before "../" may not be in the whole path */
        path = dots + 2;
    const size_t length = strlen(path), whole_length = strlen(whole);
    return length <= whole_length && strcmp(whole + whole_length - length, path) == 0 &&
           (length == whole_length || whole[whole_length - length - 1] == '/');
}

const sley_block_ *sly_take_included(sly_blocks *blocks, const sley_block_ *includer, const char *path)
{
    const sley_block_ *const block = peek(blocks);
    if (!block || block->kind != SLEY_BLOCK_FILE_ || block->depth != includer->depth + 1)
        return NULL;
    return sly_path_ends_with(block->file, path) ? sly_take_next_block(blocks) : NULL;
}

bool sly_was_taken(sly_arena *arena, const sly_blocks *blocks, const char *path)
{
    sly_step(arena, (size_t)blocks->taken);
    for (int k = 0; k < blocks->taken; k++)
        if (blocks->list[k]->kind == SLEY_BLOCK_FILE_ && sly_path_ends_with(blocks->list[k]->file, path))
            return true;
    return false;
}

const sley_block_ *sly_take_embedded(sly_blocks *blocks, const char *file)
{
    const sley_block_ *const block = peek(blocks);
    return block && block->kind == SLEY_BLOCK_EMBED_ && strcmp(block->file, file) == 0 ? sly_take_next_block(blocks)
                                                                                       : NULL;
}

bool sly_precedes_embed(sly_arena *arena, const sly_blocks *blocks)
{
    for (int k = blocks->taken; k < blocks->count; k++) {
        const sley_block_ *const block = blocks->list[k], *const previous = blocks->list[k - 1];
        sly_step(arena, 1);
        if (block->line > previous->line + 1 || strcmp(block->file, previous->file) != 0)
            return false;
        if (block->kind != SLEY_BLOCK_IMPORT_)
            return block->kind == SLEY_BLOCK_EMBED_;
    }
    return false;
}

int sly_count_imports(const sley_block_ *block)
{
    if (block->kind != SLEY_BLOCK_IMPORT_)
        return 0;
    int count = 1, depth = 0;
    for (const char *at = block->text; *at; at++) {
        depth += (*at == '(') - (*at == ')');
        count += *at == ',' && depth == 0;
    }
    return count;
}

bool sly_is_stale(const sley_block_ *block)
{
    if (!block->copies)
        return false;
    const size_t name_size = strlen(block->copy_name) + 1;
    bool has_copy = false;
    for (const char *at = block->copies; at < block->copies_end; at += strlen(at) + 1) {
        if (strcmp(at, block->copy_name) != 0)
            continue;
        if (strcmp(at + name_size, block->text) == 0)
            return false;
        has_copy = true;
    }
    return has_copy;
}

const sley_block_ *sly_take_indirect(sly_blocks *blocks, const sley_block_ *includer)
{
    const sley_block_ *const block = peek(blocks);
    if (!block || block->depth <= includer->depth)
        return NULL;
    return block->depth > includer->depth + 1 || block->kind != SLEY_BLOCK_FILE_ ? sly_take_next_block(blocks) : NULL;
}

/* Whether the tokens in brackets are these and no more. */
static bool encloses(const sly_token *opening, const sly_token *tokens)
{
    if (!sly_is(opening, "("))
        return false;
    const sly_token *inside = opening->next;
    for (; tokens && inside && tokens->spelling == inside->spelling; tokens = tokens->next)
        inside = inside->next;
    return !tokens && sly_is(inside, ")");
}

const sley_block_ *sly_take_import(sly_arena *arena, sly_blocks *blocks, const sly_token *opening)
{
    const sley_block_ *const block = peek(blocks);
    if (!block || block->kind != SLEY_BLOCK_IMPORT_ || strcmp(block->file, opening->file) != 0)
        return NULL;
    return encloses(opening, sly_lex(arena, block->text, block->file)) ? sly_take_next_block(blocks) : NULL;
}

static const char *read_source(sly_arena *arena, const char *path)
{
    enum { LIMIT = 1 << 24 };
    sly_reader reader;
    const bool is_file = sly_open_reader(&reader, path) == SLEY_OK && reader.size >= 0 && reader.size < LIMIT;
    sly_close_reader(&reader); /* allocating may jump away */
    const size_t size = is_file ? (size_t)reader.size : 0;
    char *const text = sly_allocate_in(arena, size + 1);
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
static const sly_token *find_in_source(sly_arena *arena, const char *path, const sly_token *tokens)
{
    sly_spelling *const file = sly_intern(arena, path, strlen(path));
    if (!file->source)
        file->source = sly_lex(arena, read_source(arena, path), path);
    const sly_token *const next = find_block(file->unsearched, tokens);
    return file->unsearched = next ? next : find_block(file->source, tokens);
}

sly_token *sly_block_tokens(sly_arena *arena, const sley_block_ *block, bool locate)
{
    const char *const name = block->path ? block->path : block->file;
    const char *const file = sly_intern(arena, name, strlen(name))->text; /* a library may be closed */
    if (sly_is_stale(block))
        sly_refuse(arena, NULL,
                   "%s changed between compiling and linking, and under -flto the linker embeds it: rebuild the files "
                   "that include it",
                   file);
    sly_token *const tokens = sly_lex(arena, block->text, file);
    if (block->kind == SLEY_BLOCK_FILE_ || block->kind == SLEY_BLOCK_EMBED_)
        return tokens;

    const sly_token *original = locate ? find_in_source(arena, file, tokens) : NULL;
    for (sly_token *token = tokens; token; token = token->next) {
        token->is_unplaced = !original;
        token->line = block->line;
        if (original) {
            token->line = original->line;
            token->column = original->column;
            token->line_start = original->line_start;
            original = original->next;
        }
    }
    return tokens;
}
