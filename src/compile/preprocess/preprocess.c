#include "compile/preprocess/preprocess.h"

#include "base/util.h"
#include "compile/embedded.h"
#include "compile/preprocess/blocks.h"
#include "compile/preprocess/macro.h"

enum { MOST_PACKINGS = 32 };

typedef struct unit {
    sly_arena *arena;
    sly_blocks blocks;
    sly_tokens output;
    int depth; /* of brackets, in the output */
    bool is_prelude, locate;
    uint8_t packings[MOST_PACKINGS]; /* the stack of #pragma pack */
    int packing_depth;
} unit;

/* A block that is being read. */
typedef struct reader {
    unit *unit;
    const sley_block_ *block;
    sly_token *rest;
} reader;

static void read_block(unit *all, const sley_block_ *block);

static bool is_directive(const sly_token *token)
{
    return token->starts_line && sly_is(token, "#");
}

/* The name of the directive that starts here, or NULL. */
static const sly_token *directive_name(const sly_token *token)
{
    return is_directive(token) && token->next && !token->next->starts_line ? token->next : NULL;
}

/* Cuts the next directive from the input, and returns it from its name on. */
static sly_token *take_directive(reader *in)
{
    sly_token *const hash = in->rest, *last = hash;
    while (last->next && !last->next->starts_line)
        last = last->next;
    in->rest = last->next;
    last->next = NULL;
    return hash->next;
}

/* The #elif, #else or #endif that ends the group starting at `token`. */
static sly_token *end_of_group(sly_arena *arena, sly_token *token, const sly_token *opener)
{
    for (int depth = 0; token; token = token->next) {
        const sly_token *const name = directive_name(token);
        sly_step(arena, 1);
        if (depth == 0 && sly_is_among(name, "elif elifdef elifndef else endif"))
            return token;
        depth += sly_is_among(name, "if ifdef ifndef") - sly_is(name, "endif");
    }
    sly_refuse(arena, opener, "this conditional has no #endif");
}

static sly_token *named_macro(const reader *in, sly_token *directive)
{
    if (!sly_is_name(directive->next))
        sly_refuse(in->unit->arena, directive, "#%s needs a name", directive->spelling->text);
    return directive->next;
}

/* The host passed through a group that holds the header's SLEY_SOURCE, or the header would not be here. */
static bool holds_own_marker(const sly_token *token, const sly_token *end)
{
    while (token != end && !sly_is(token, "SLEY_SOURCE"))
        token = token->next;
    return token != end;
}

/* For a guard that comes after SLEY_SOURCE: `#ifndef X`, a bare `#define X`, and the file's last #endif. */
static bool is_late_guard(const sly_token *directive, const sly_token *first, const sly_token *end)
{
    const sly_token *const define = directive_name(first);
    if (!sly_is(directive, "ifndef") || !sly_is(define, "define") || !directive->next || !define->next)
        return false;
    return define->next->spelling == directive->next->spelling && !directive->next->spelling->is_known &&
           define->next->next && define->next->next->starts_line && sly_is(end->next, "endif") && !end->next->next;
}

static bool is_taken(const reader *in, sly_token *directive, const sly_token *end)
{
    sly_arena *const arena = in->unit->arena;
    if (sly_is(directive, "else") || in->unit->is_prelude)
        return true;
    const bool may_be_guard = sly_is_among(directive, "if ifndef");
    if (may_be_guard && (holds_own_marker(in->rest, end) || is_late_guard(directive, in->rest, end)))
        return true;
    if (sly_is_among(directive, "if elif"))
        return sly_evaluate(arena, directive);
    return sly_test_defined(arena, named_macro(in, directive)) == sly_is_among(directive, "ifdef elifdef");
}

static void read_until(reader *in, const sly_token *end);

static void read_conditional(reader *in, sly_token *directive)
{
    sly_arena *const arena = in->unit->arena;
    sly_nest(arena, directive, SLY_CONDITIONALS);
    for (bool done = false; !sly_is(directive, "endif"); directive = take_directive(in)) {
        sly_token *const end = end_of_group(arena, in->rest, directive);
        if (!done && is_taken(in, directive, end)) {
            read_until(in, end);
            done = true;
        }
        in->rest = end;
    }
    sly_unnest(arena, SLY_CONDITIONALS);
}

static const char *text_of(sly_arena *arena, const sly_token *first)
{
    size_t length = 0;
    for (const sly_token *token = first; token; token = token->next)
        length += token->spelling->length + 1;
    char *const text = sly_allocate_in(arena, length + 1), *end = text;
    for (const sly_token *token = first; token; token = token->next) {
        if (token != first && token->follows_space)
            *end++ = ' ';
        end = mempcpy(end, token->spelling->text, token->spelling->length);
    }
    return text;
}

/* A header that is no device code is passed over. What it declares is then unknown, which is an error where it's used.
 */
static void include(const reader *in, sly_token *directive)
{
    unit *const all = in->unit;
    sly_token *const operand = sly_is_name(directive->next) ? sly_expand(all->arena, directive->next) : directive->next;
    const char *const quoted = text_of(all->arena, operand);
    if (strlen(quoted) < 3 || (quoted[0] != '"' && quoted[0] != '<'))
        sly_refuse(all->arena, directive, "#include needs a file's name, not %s", quoted);

    const char *const path = sly_intern(all->arena, quoted + 1, strlen(quoted) - 2)->text;
    const sley_block_ *block = sly_take_included(&all->blocks, in->block, path);
    if (!block && (all->depth > 0 || (all->output.last && !sly_is_among(all->output.last, "; }"))))
        sly_refuse(all->arena, directive, "%s is no device code, so it can't be included inside a declaration", quoted);
    if (strcmp(path, "tgmath.h") == 0)
        sly_refuse(all->arena, directive, "<tgmath.h> can't be used in device code: include <math.h>");
    if (strcmp(path, "iso646.h") == 0)
        sly_preprocess_prelude(all->arena, sly_iso646_h, "sley/iso646.h");
    sly_nest(all->arena, directive, SLY_INCLUDES);
    for (const sley_block_ *inner;
         !block && quoted[0] == '"' && (inner = sly_take_indirect(&all->blocks, in->block));) {
        read_block(all, inner);
        block = sly_take_included(&all->blocks, in->block, path);
    }
    if (block)
        read_block(all, block);
    sly_unnest(all->arena, SLY_INCLUDES);
}

/* pack(), pack(n), pack(push), pack(push, n) or pack(pop). */
static void obey_pack(unit *all, const sly_token *pragma, const sly_token *where)
{
    const sly_token *token = pragma->next ? pragma->next->next : NULL;
    if (sly_is(token, ")")) {
        all->packings[all->packing_depth] = 0;
        return;
    }
    if (sly_is(token, "push") && all->packing_depth + 1 < MOST_PACKINGS) {
        all->packings[all->packing_depth + 1] = all->packings[all->packing_depth];
        all->packing_depth++;
        token = sly_is(token->next, ",") ? token->next->next : token->next;
    } else if (sly_is(token, "pop") && all->packing_depth > 0) {
        all->packing_depth--;
        token = token->next;
    }
    if (sly_is_among(token, "1 2 4 8 16")) {
        all->packings[all->packing_depth] = (uint8_t)strtol(token->spelling->text, NULL, 10);
        token = token->next;
    }
    if (!sly_is(token, ")"))
        sly_refuse(all->arena, where,
                   "device code can't have this form of #pragma pack: use pack(push, n) and pack(pop)");
}

/* Most pragmas are for the host compiler alone. */
static void obey_pragma(unit *all, const sly_token *pragma, const sly_token *where)
{
    if (sly_is(pragma, "pack"))
        obey_pack(all, pragma, where);
    else if (sly_is_among(pragma, "pop_macro scalar_storage_order ms_struct"))
        sly_refuse(all->arena, where, "#pragma %s can't be used in device code", pragma->spelling->text);
}

/* _Pragma("text"). Returns the token after it. */
static sly_token *obey_pragma_operator(unit *all, sly_token *token)
{
    sly_token *const closing = sly_closing(all->arena, token->next);
    const sly_spelling *const quoted = token->next->next->spelling;
    if (quoted->text[0] == '"')
        obey_pragma(all, sly_lex(all->arena, quoted->text + 1, token->file), token);
    return closing->next;
}

static void obey(reader *in, sly_token *directive)
{
    sly_arena *const arena = in->unit->arena;
    if (sly_is_among(directive, "if ifdef ifndef")) {
        read_conditional(in, directive);
    } else if (sly_is_among(directive, "define undef")) {
        sly_token *const name = named_macro(in, directive);
        name->spelling->is_known = !in->unit->is_prelude;
        name->spelling->macro = NULL;
        if (sly_is(directive, "define"))
            sly_define(arena, name);
    } else if (sly_is(directive, "include")) {
        include(in, directive);
    } else if (sly_is(directive, "pragma") && directive->next) {
        obey_pragma(in->unit, directive->next, directive);
    } else if (directive && !sly_is_among(directive, "pragma warning line")) {
        sly_refuse(arena, directive, "#%s", text_of(arena, directive));
    }
}

static void import(sly_arena *arena, const sley_block_ *block)
{
    const char *const *value = block->values;
    for (sly_token *name = sly_block_tokens(arena, block, false), *next; name; name = next) {
        next = name->next;
        if (sly_is(name, ","))
            continue;
        if (!sly_is_name(name) || (next && !sly_is(next, ",")))
            sly_refuse(arena, name, "SLEY_IMPORT takes the names of macros, not %s", block->text);
        name->spelling->is_known = true;
        name->spelling->macro = NULL;
        if (strcmp(*value, name->spelling->text) != 0) {
            name->next = sly_lex(arena, *value, name->file);
            if (name->next)
                name->next->follows_space = true; /* so that a bracket doesn't start a list of parameters */
            sly_define(arena, name);
        }
        value++;
    }
}

static bool is_marker(const sly_token *token)
{
    return (sly_is(token, "SLEY_SOURCE") || sly_is(token, "SLEY_IMPORT")) && sly_is(token->next, "(");
}

static void read_marker(reader *in)
{
    unit *const all = in->unit;
    sly_token *const opening = in->rest->next;
    const sley_block_ *const block =
        sly_is(in->rest, "SLEY_IMPORT") ? sly_take_import(all->arena, &all->blocks, opening) : NULL;
    if (block)
        import(all->arena, block);
    for (const sly_token *const after = sly_closing(all->arena, opening)->next; in->rest != after;
         in->rest = in->rest->next)
        if (is_directive(in->rest))
            sly_refuse(all->arena, in->rest, "a directive can't stand in the brackets of SLEY_SOURCE or SLEY_IMPORT");
}

static void read_text(reader *in)
{
    sly_token *const first = in->rest, *last = first;
    while (last->next && !is_directive(last->next) && !is_marker(last->next))
        last = last->next;
    in->rest = last->next;
    last->next = NULL;
    for (sly_token *token = sly_expand(in->unit->arena, first), *next; token; token = next) {
        next = token->next;
        if (sly_is(token, "SLEY_CODE"))
            sly_refuse(in->unit->arena, token, "SLEY_CODE can't stand in device code, and is not needed there");
        if (sly_is(token, "_Pragma") && sly_is(next, "(") && next->next) {
            next = obey_pragma_operator(in->unit, token);
            continue;
        }
        in->unit->depth += sly_bracket(token);
        token->packing = in->unit->packings[in->unit->packing_depth];
        sly_append(&in->unit->output, token);
    }
}

static void read_until(reader *in, const sly_token *end)
{
    while (in->rest && in->rest != end) {
        if (is_directive(in->rest))
            obey(in, take_directive(in));
        else if (is_marker(in->rest))
            read_marker(in);
        else
            read_text(in);
    }
}

static void read_block(unit *all, const sley_block_ *block)
{
    if (block->kind == SLEY_BLOCK_IMPORT_) {
        import(all->arena, block);
    } else {
        reader in = {all, block, sly_block_tokens(all->arena, block, all->locate)};
        read_until(&in, NULL);
    }
}

sly_token *sly_preprocess_prelude(sly_arena *arena, const char *text, const char *name)
{
    unit all = {.arena = arena, .is_prelude = true};
    read_block(&all, &(sley_block_){.kind = SLEY_BLOCK_FILE_, .file = name, .text = text});
    return all.output.first;
}

sly_token *sly_preprocess(sly_arena *arena, const sley_block_ *blocks, bool locate)
{
    unit all = {.arena = arena, .blocks = sly_sort_blocks(arena, blocks), .locate = locate};
    for (const sley_block_ *block; (block = sly_take_next_block(&all.blocks));)
        read_block(&all, block);
    return all.output.first;
}
