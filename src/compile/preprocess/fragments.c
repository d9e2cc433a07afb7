#include "compile/preprocess/fragments.h"

#include "base/file.h"
#include "base/util.h"

static int by_order(const void *a, const void *b)
{
    return (*(const sley_fragment_ *const *)a)->order - (*(const sley_fragment_ *const *)b)->order;
}

sly_fragments sly_sort_fragments(sly_arena *arena, const sley_fragment_ *first)
{
    enum { MAX_MEBIBYTES = 8 };
    int count = 0;
    size_t size = 0;
    for (const sley_fragment_ *fragment = first; fragment; fragment = fragment->next, count++)
        size += strlen(fragment->expanded ? fragment->expanded : fragment->text);
    if (size > MAX_MEBIBYTES * SLY_MIB)
        sly_refuse(arena, NULL, "the translation unit has %zu bytes of device code, and the limit is %d MiB", size,
                   MAX_MEBIBYTES);
    const sly_fragments fragments = {SLY_NEW_ARRAY(arena, const sley_fragment_ *, count), count, 0};
    for (const sley_fragment_ *fragment = first; fragment; fragment = fragment->next)
        fragments.list[--count] = fragment;
    qsort(fragments.list, (size_t)fragments.count, sizeof(sley_fragment_ *), by_order);
    return fragments;
}

static const sley_fragment_ *peek(const sly_fragments *fragments)
{
    return fragments->taken < fragments->count ? fragments->list[fragments->taken] : NULL;
}

const sley_fragment_ *sly_take_next_fragment(sly_fragments *fragments)
{
    const sley_fragment_ *const fragment = peek(fragments);
    fragments->taken += fragment != NULL;
    return fragment;
}

bool sly_path_ends_with(const char *whole, const char *path)
{
    for (const char *dots; (dots = strstr(path, "./"));) /* what comes before "../" may not be in the whole path */
        path = dots + 2;
    const size_t length = strlen(path), whole_length = strlen(whole);
    return length <= whole_length && strcmp(whole + whole_length - length, path) == 0 &&
           (length == whole_length || strchr("/\\", whole[whole_length - length - 1]));
}

const sley_fragment_ *sly_take_included(sly_fragments *fragments, const sley_fragment_ *includer, const char *path)
{
    const sley_fragment_ *const fragment = peek(fragments);
    if (!fragment || fragment->kind != SLEY_FRAGMENT_FILE_ || fragment->depth != includer->depth + 1)
        return NULL;
    return sly_path_ends_with(fragment->file, path) ? sly_take_next_fragment(fragments) : NULL;
}

bool sly_was_taken(sly_arena *arena, const sly_fragments *fragments, const char *path)
{
    sly_step(arena, (size_t)fragments->taken);
    for (int k = 0; k < fragments->taken; k++)
        if (fragments->list[k]->kind == SLEY_FRAGMENT_FILE_ && sly_path_ends_with(fragments->list[k]->file, path))
            return true;
    return false;
}

const sley_fragment_ *sly_take_embedded(sly_fragments *fragments, const char *file)
{
    const sley_fragment_ *const fragment = peek(fragments);
    return fragment && fragment->kind == SLEY_FRAGMENT_EMBED_ && strcmp(fragment->file, file) == 0
               ? sly_take_next_fragment(fragments)
               : NULL;
}

bool sly_precedes_embed(sly_arena *arena, const sly_fragments *fragments)
{
    for (int k = fragments->taken; k < fragments->count; k++) {
        const sley_fragment_ *const fragment = fragments->list[k], *const previous = fragments->list[k - 1];
        sly_step(arena, 1);
        if (fragment->line > previous->line + 1 || strcmp(fragment->file, previous->file) != 0)
            return false;
        if (fragment->kind != SLEY_FRAGMENT_IMPORT_)
            return fragment->kind == SLEY_FRAGMENT_EMBED_;
    }
    return false;
}

int sly_count_imports(const sley_fragment_ *fragment)
{
    if (fragment->kind != SLEY_FRAGMENT_IMPORT_)
        return 0;
    int count = 1, depth = 0;
    for (const char *at = fragment->text; *at; at++) {
        depth += (*at == '(') - (*at == ')');
        count += *at == ',' && depth == 0;
    }
    return count;
}

bool sly_is_stale(const sley_fragment_ *fragment)
{
    if (!fragment->copies)
        return false;
    const size_t name_size = strlen(fragment->copy_name) + 1;
    bool has_copy = false;
    for (const char *at = fragment->copies; at < fragment->copies_end; at += strlen(at) + 1) {
        if (strcmp(at, fragment->copy_name) != 0)
            continue;
        if (strcmp(at + name_size, fragment->text) == 0)
            return false;
        has_copy = true;
    }
    return has_copy;
}

const sley_fragment_ *sly_take_indirect(sly_fragments *fragments, const sley_fragment_ *includer)
{
    const sley_fragment_ *const fragment = peek(fragments);
    if (!fragment || fragment->depth <= includer->depth)
        return NULL;
    return fragment->depth > includer->depth + 1 || fragment->kind != SLEY_FRAGMENT_FILE_
               ? sly_take_next_fragment(fragments)
               : NULL;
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

const sley_fragment_ *sly_take_import(sly_arena *arena, sly_fragments *fragments, const sly_token *opening)
{
    const sley_fragment_ *const fragment = peek(fragments);
    if (!fragment || fragment->kind != SLEY_FRAGMENT_IMPORT_ || strcmp(fragment->file, opening->file) != 0)
        return NULL;
    return encloses(opening, sly_lex(arena, fragment->text, fragment->file)) ? sly_take_next_fragment(fragments) : NULL;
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

static const sly_token *find_fragment(const sly_token *source, const sly_token *tokens)
{
    for (; source; source = source->next)
        if (sly_is(source, "SLEY_CODE") && encloses(source->next, tokens))
            return source->next->next;
    return NULL;
}

/* The fragment's first token in its source file, if that is still there and still has the same fragment. A file is read
 * once, and most fragments come in its order. */
static const sly_token *find_in_source(sly_arena *arena, const char *path, const sly_token *tokens)
{
    sly_spelling *const file = sly_intern(arena, path, strlen(path));
    if (!file->source)
        file->source = sly_lex(arena, read_source(arena, path), path);
    const sly_token *const next = find_fragment(file->unsearched, tokens);
    return file->unsearched = next ? next : find_fragment(file->source, tokens);
}

sly_token *sly_fragment_tokens(sly_arena *arena, const sley_fragment_ *fragment, bool locate)
{
    const char *const name = fragment->path ? fragment->path : fragment->file;
    const char *const file = sly_intern(arena, name, strlen(name))->text; /* a library may be closed */
    if (sly_is_stale(fragment))
        sly_refuse(arena, NULL,
                   "%s changed between compiling and linking, and under -flto the linker embeds it: rebuild the files "
                   "that include it",
                   file);
    sly_token *const tokens = sly_lex(arena, fragment->text, file);
    if (fragment->kind == SLEY_FRAGMENT_FILE_ || fragment->kind == SLEY_FRAGMENT_EMBED_)
        return tokens;

    const sly_token *original = locate ? find_in_source(arena, file, tokens) : NULL;
    for (sly_token *token = tokens; token; token = token->next) {
        token->is_unplaced = !original;
        token->line = fragment->line;
        if (original) {
            token->line = original->line;
            token->column = original->column;
            token->line_start = original->line_start;
            original = original->next;
        }
    }
    return tokens;
}
