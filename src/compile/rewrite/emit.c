#include "compile/rewrite/emit.h"

#include "base/util.h"

typedef struct writer {
    sly_text *source, *sites;
    int site_count;
    const char *file; /* where the device compiler thinks it is; NULL if it must be told */
    int line;
    int depth; /* of round brackets, inside which a directive may be in a macro's arguments */
} writer;

static const char native_prefix[] = "sley_native_";

static bool is_reserved(const char *name)
{
    return sly_starts_with(name, "sley_") || sly_starts_with(name, "SLEY_") || sly_starts_with(name, "__");
}

bool sly_keeps_name(const sly_token *name)
{
    return is_reserved(name->word->text) ||
           sly_is_among(name,
                        "bool break case char const continue default do double else enum extern float for goto if "
                        "inline int long return short signed sizeof static struct switch typedef union unsigned "
                        "void volatile while");
}

static void move_to(writer *out, const sly_token *token)
{
    enum { MOST_BLANK_LINES = 8 };
    const bool is_ahead = out->file && strcmp(out->file, token->file) == 0 && token->line >= out->line;
    if (is_ahead && (out->depth > 0 || token->line - out->line <= MOST_BLANK_LINES)) {
        for (; out->line < token->line; out->line++)
            sly_text_add(out->source, "\n");
    } else if (out->depth == 0) {
        sly_text_format(out->source, "\n#line %d \"", token->line);
        for (const char *at = token->file; *at; at++)
            sly_text_format(out->source, *at == '"' || *at == '\\' ? "\\%c" : "%c", *at);
        sly_text_add(out->source, "\"\n");
        out->file = token->file;
        out->line = token->line;
    }
}

static void write_token(writer *out, const sly_token *token, bool rename)
{
    const char *const text = token->word->text;
    move_to(out, token);
    /* A space between any two tokens is safe. Some are left out because a message quotes the line. */
    const char last = out->source->size ? out->source->data[out->source->size - 1] : '\n';
    if (!strchr("\n([", last) && !sly_is_among(token, ") ] , ;") &&
        (token->follows_space || !sly_is_among(token, "( [")))
        sly_text_add(out->source, " ");
    sly_text_add(out->source, sly_starts_with(text, native_prefix) ? text + strlen(native_prefix) : text);
    if (rename && sly_is_name(token) && !sly_keeps_name(token))
        sly_text_add(out->source, "_");

    out->depth += sly_is(token, "(") - sly_is(token, ")");
    if (token->is_unplaced && out->depth == 0 && sly_is_among(token, "; { }"))
        out->file = NULL; /* start a new line, so that a message quotes one statement */
}

/* sley_site, or sley_site_of("condition"). Returns its last token. */
static const sly_token *write_site(writer *out, const sly_token *token)
{
    const sly_token *const condition = sly_is(token, "sley_site_of") ? token->next->next : NULL;
    sly_text_format(out->source, " %d", out->site_count++);
    sly_text_format(out->sites, "%s:%d%c", token->file, token->line, '\0');
    for (size_t at = 1; condition && at + 1 < condition->word->length; at++) {
        at += condition->word->text[at] == '\\';
        sly_text_add_bytes(out->sites, &condition->word->text[at], 1);
    }
    sly_text_add_bytes(out->sites, "", 1);
    return condition ? condition->next : token;
}

/* In __attribute__((a, b(c))) only c is the program's. */
static void write_tokens(writer *out, const sly_token *token)
{
    for (int attribute_depth = -1; token; token = token->next) {
        attribute_depth = sly_is(token, "__attribute__") ? out->depth : attribute_depth;
        if (sly_is_among(token, "sley_site sley_site_of"))
            token = write_site(out, token);
        else
            write_token(out, token, attribute_depth < 0 || out->depth > attribute_depth + 2);
        attribute_depth = sly_is(token, ")") && out->depth == attribute_depth ? -1 : attribute_depth;
    }
}

void sly_emit(sly_translation *translation, const sly_outline *outline)
{
    writer out = {.source = &translation->source, .sites = &translation->sites};
    for (const sly_declaration *declaration = outline->first; declaration; declaration = declaration->next)
        if (declaration->is_needed)
            write_tokens(&out, declaration->first);
    sly_text_add(out.source, "\n");
}

void sly_restore_names(sly_text *message, const char *text, size_t length)
{
    static const char name_characters[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_";
    for (size_t at = 0, run; at < length; at += run) {
        run = strspn(text + at, name_characters);
        const bool is_renamed = run > 1 && text[at + run - 1] == '_' && !is_reserved(text + at);
        run += run == 0;
        sly_text_add_bytes(message, text + at, run - is_renamed);
    }
}
