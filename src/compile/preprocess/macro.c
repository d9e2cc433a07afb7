/* A replacement is pushed back onto the input, followed by a marker. Until the marker is read its macro is active, and
 * any mention of that macro is painted, so that it never expands. */
#include "compile/preprocess/macro.h"

#include <stdio.h>

typedef struct sly_macro {
    bool takes_arguments, is_variadic, is_active;
    int parameter_count;
    sly_token *parameters; /* without the commas */
    const sly_token *body;
} sly_macro;

typedef struct argument {
    sly_tokens given;
    const sly_token *expanded;
    bool is_expanded;
} argument;

typedef struct invocation {
    sly_arena *arena;
    const sly_token *name;
    const sly_macro *macro;
    argument *arguments;
} invocation;

static sly_token *parse_parameters(sly_arena *arena, sly_macro *macro, sly_token *opening)
{
    static const char rest[] = "__VA_ARGS__";
    sly_token *const closing = sly_closing(arena, opening);
    sly_tokens parameters = {0};
    for (const sly_token *token = opening->next, *previous = opening; token != closing;
         previous = token, token = token->next) {
        const bool is_dots = sly_is(token, "...");
        macro->is_variadic |= is_dots;
        if (sly_is(token, ",") || (is_dots && sly_is_name(previous)))
            continue;
        sly_token *const parameter = sly_append_copy(arena, &parameters, token);
        if (is_dots)
            parameter->spelling = sly_intern(arena, rest, strlen(rest));
        macro->parameter_count++;
    }
    macro->takes_arguments = true;
    macro->parameters = parameters.first;
    return closing->next;
}

void sly_define(sly_arena *arena, sly_token *definition)
{
    sly_macro *const macro = sly_allocate_in(arena, sizeof *macro);
    sly_token *const next = definition->next;
    macro->body = sly_is(next, "(") && !next->follows_space ? parse_parameters(arena, macro, next) : next;
    definition->spelling->macro = macro;
}

static sly_token *peek(sly_token **input)
{
    for (; *input && (*input)->kind == SLY_END_OF_MACRO; *input = (*input)->next)
        (*input)->spelling->macro->is_active = false;
    return *input;
}

static sly_token *take(sly_token **input)
{
    sly_token *const token = peek(input);
    if (token) {
        *input = token->next;
        token->is_painted |= token->spelling->macro && token->spelling->macro->is_active;
    }
    return token;
}

static argument *take_arguments(sly_arena *arena, sly_token **input, const sly_token *name)
{
    const sly_macro *const macro = name->spelling->macro;
    const int room = macro->parameter_count > 0 ? macro->parameter_count : 1;
    argument *const arguments = sly_allocate_in(arena, (size_t)room * sizeof *arguments);
    int count = 1, depth = 0;
    take(input);
    for (sly_token *token; !sly_is(token = take(input), ")") || depth > 0;) {
        if (!token)
            sly_refuse(arena, name, "the arguments of macro %s are not closed before the next directive or the end",
                       name->spelling->text);
        depth += sly_is(token, "(") - sly_is(token, ")");
        if (depth == 0 && sly_is(token, ",") && !(macro->is_variadic && count == room))
            count++;
        else if (count <= room)
            sly_append(&arguments[count - 1].given, token);
    }
    if (count > room || count < room - macro->is_variadic || (macro->parameter_count == 0 && arguments->given.first))
        sly_refuse(arena, name, "macro %s takes %d arguments, not %d", name->spelling->text, macro->parameter_count,
                   count);
    return arguments;
}

static argument *argument_for(const invocation *call, const sly_token *token)
{
    int position = 0;
    for (const sly_token *parameter = call->macro->parameters; token && parameter; parameter = parameter->next) {
        sly_step(call->arena, 1);
        if (parameter->spelling == token->spelling)
            return &call->arguments[position];
        position++;
    }
    return NULL;
}

static void append_copies(sly_arena *arena, sly_tokens *list, const sly_token *token)
{
    for (; token; token = token->next)
        sly_append_copy(arena, list, token);
}

static const sly_token *expanded(const invocation *call, argument *given)
{
    if (!given->is_expanded) {
        sly_tokens copy = {0};
        append_copies(call->arena, &copy, given->given.first);
        sly_nest(call->arena, call->name, SLY_MACROS);
        given->expanded = sly_expand(call->arena, copy.first);
        sly_unnest(call->arena, SLY_MACROS);
        given->is_expanded = true;
    }
    return given->expanded;
}

static sly_spelling *quoted(sly_arena *arena, const sly_token *first)
{
    size_t room = 2, length = 0;
    for (const sly_token *token = first; token; token = token->next)
        room += 2 * token->spelling->length + 1;
    char *const text = sly_allocate_in(arena, room);
    text[length++] = '"';
    for (const sly_token *token = first; token; token = token->next) {
        if (token != first && token->follows_space)
            text[length++] = ' ';
        for (const char *at = token->spelling->text; *at; at++) {
            if (token->kind == SLY_LITERAL && (*at == '"' || *at == '\\'))
                text[length++] = '\\';
            text[length++] = *at;
        }
    }
    text[length++] = '"';
    return sly_intern(arena, text, length);
}

static void paste(sly_arena *arena, sly_token *left, const sly_token *right)
{
    char *const text = sly_allocate_in(arena, left->spelling->length + right->spelling->length + 1);
    memcpy(mempcpy(text, left->spelling->text, left->spelling->length), right->spelling->text, right->spelling->length);
    const sly_token *const joined = sly_lex(arena, text, left->file);
    if (!joined || joined->next)
        sly_refuse(arena, left, "pasting %s and %s gives no token", left->spelling->text, right->spelling->text);
    left->spelling = joined->spelling;
    left->kind = joined->kind;
    left->is_painted = false;
}

/* What the next item of a macro's body stands for. The body's own tokens take the place of the macro's name. */
static sly_tokens next_item(const invocation *call, const sly_token **body, bool follows_paste)
{
    const sly_token *const token = *body;
    const argument *const to_quote = sly_is(token, "#") && token->next ? argument_for(call, token->next) : NULL;
    argument *const given = argument_for(call, token);
    sly_tokens item = {0};
    *body = to_quote ? token->next->next : token->next;
    if (given) {
        append_copies(call->arena, &item,
                      follows_paste || sly_is(*body, "##") ? given->given.first : expanded(call, given));
    } else {
        sly_token placed = *call->name;
        placed.spelling = to_quote ? quoted(call->arena, to_quote->given.first) : token->spelling;
        placed.kind = to_quote ? SLY_LITERAL : token->kind;
        sly_append_copy(call->arena, &item, &placed);
    }
    if (item.first)
        item.first->follows_space = token->follows_space;
    return item;
}

static void concatenate(sly_tokens *list, sly_tokens more)
{
    if (more.first) {
        *(list->last ? &list->last->next : &list->first) = more.first;
        list->last = more.last;
    }
}

/* The GNU form `, ## __VA_ARGS__`, which drops the comma when there are no arguments. */
static bool is_optional_comma(const invocation *call, const sly_token *token)
{
    return call->macro->is_variadic && sly_is(token, ",") && sly_is(token->next, "##") &&
           argument_for(call, token->next->next) == &call->arguments[call->macro->parameter_count - 1];
}

static sly_tokens substitute(const invocation *call)
{
    sly_tokens result = {0};
    for (const sly_token *body = call->macro->body; body;) {
        const bool optional_comma = is_optional_comma(call, body);
        sly_tokens item = next_item(call, &body, false);
        while (sly_is(body, "##") && body->next) {
            body = body->next;
            sly_tokens right = next_item(call, &body, true);
            if (optional_comma && !right.first) {
                item = right;
            } else if (!optional_comma && item.last && right.first) {
                paste(call->arena, item.last, right.first);
                right.first = right.first->next;
            }
            concatenate(&item, right);
        }
        concatenate(&result, item);
    }
    if (result.first)
        result.first->follows_space = call->name->follows_space;
    return result;
}

/* As on the host, the kind of a parameter, a field or a reduction is not a macro even if the program has one of that
 * name. They stand after `first` commas. */
static void paint_parameter_kinds(sly_arena *arena, sly_token *token, int first)
{
    for (int depth = 0, commas = 0; token && (depth += sly_bracket(token)) > 0; token = token->next) {
        sly_step(arena, 1);
        if (depth == 1 && sly_is(token, ",") && ++commas >= first && token->next)
            token->next->is_painted = true;
    }
}

static void expand_built_in(sly_arena *arena, sly_token *token, sly_token **input)
{
    if (token->spelling->text[0] != 'S' && token->spelling->text[0] != 's' && token->spelling->text[0] != '_')
        return;
    if (sly_is_among(token, "SLEY_KERNEL SLEY_TILE_KERNEL SLEY_RECORD")) {
        paint_parameter_kinds(arena, peek(input), sly_is(token, "SLEY_TILE_KERNEL") ? 3 : 2);
    } else if (sly_is(token, "SLEY_BUNDLE")) {
        paint_parameter_kinds(arena, peek(input), 1);
    } else if (sly_is(token, "sley_for")) {
        paint_parameter_kinds(arena, peek(input), 3);
    } else if (sly_is(token, "__LINE__")) {
        char digits[16];
        token->spelling = sly_intern(arena, digits, (size_t)snprintf(digits, sizeof digits, "%d", token->line));
        token->kind = SLY_NUMBER;
    } else if (sly_is(token, "__FILE__")) {
        sly_token name = {.kind = SLY_LITERAL, .spelling = sly_intern(arena, token->file, strlen(token->file))};
        token->spelling = quoted(arena, &name);
        token->kind = SLY_LITERAL;
    }
}

sly_token *sly_expand(sly_arena *arena, sly_token *input)
{
    sly_tokens output = {0};
    for (sly_token *token; (token = take(&input));) {
        sly_macro *const macro = token->is_painted ? NULL : token->spelling->macro;
        if (!macro || (macro->takes_arguments && !sly_is(peek(&input), "("))) {
            expand_built_in(arena, token, &input);
            sly_append(&output, token);
            continue;
        }
        const invocation call = {arena, token, macro,
                                 macro->takes_arguments ? take_arguments(arena, &input, token) : NULL};
        sly_tokens replacement = substitute(&call);
        token->kind = SLY_END_OF_MACRO;
        sly_append(&replacement, token);
        token->next = input;
        input = replacement.first;
        macro->is_active = true;
    }
    return output.first;
}
