#include "compile/emit.h"

#include "compile/declarator.h"

typedef struct writer {
    sly_pass *pass;
    sly_text *source, *sites;
    sly_language language;
    bool has_context;
    int site_count;
    const char *file; /* where the device compiler thinks it is; NULL if it must be told */
    int line;
    int braces;
    int depth; /* of round brackets, inside which a directive may be in a macro's arguments */
} writer;

static const char native_prefix[] = "sley_native_";

static bool starts_with(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

static bool is_reserved(const char *name)
{
    return starts_with(name, "sley_") || starts_with(name, "SLEY_") || starts_with(name, "__");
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

/* With the suffix L for LL, as `long long` becomes `long`. */
static void write_number(writer *out, const char *text)
{
    for (const char *at = text; *at; at++)
        if (!strchr("lL", *at) || at[1] != *at)
            sly_text_add_bytes(out->source, at, 1);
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
    if (token->kind == SLY_NUMBER)
        write_number(out, text);
    else
        sly_text_add(out->source, starts_with(text, native_prefix) ? text + strlen(native_prefix) : text);
    if (rename && sly_is_name(token) && !sly_keeps_name(token))
        sly_text_add(out->source, "_");

    out->braces += sly_is(token, "{") - sly_is(token, "}");
    out->depth += sly_is(token, "(") - sly_is(token, ")");
    if (token->is_unplaced && out->depth == 0 && sly_is_among(token, "; { }"))
        out->file = NULL; /* start a new line, so that a message quotes one statement */
}

static bool starts_literal(const writer *out, sly_token *token, const sly_token *previous)
{
    const bool may_be_parameters = out->braces == 0 && sly_is(previous, ")");
    return sly_is(token, "(") && previous && !may_be_parameters &&
           (!sly_is_name(previous) || sly_is_among(previous, "return else")) && sly_is_name(token->next) &&
           sly_is(sly_closing(out->pass, token)->next, "{");
}

static void write_tokens(writer *out, sly_token *token, const sly_token *end);

/* In __attribute__((a, b(c))) only c is the program's. */
static sly_token *write_attribute(writer *out, sly_token *token)
{
    const sly_token *const last = sly_closing(out->pass, token->next);
    for (const int outside = out->depth;; token = token->next) {
        write_token(out, token, out->depth > outside + 2);
        if (token == last)
            return token;
    }
}

/* C's (T){...} is T{...} in C++, and the alias lets T be `struct s`. */
static sly_token *write_literal_type(writer *out, sly_token *opening)
{
    sly_token *const closing = sly_closing(out->pass, opening);
    move_to(out, opening);
    sly_text_add(out->source, " sley_literal<");
    sly_nest(out->pass, opening);
    write_tokens(out, opening->next, closing);
    out->pass->nesting--;
    sly_text_add(out->source, " >");
    return closing;
}

static void write_site(writer *out, const sly_token *token)
{
    sly_text_format(out->source, " %d", out->site_count++);
    sly_text_format(out->sites, "%s:%d", token->file, token->line);
    sly_text_add_bytes(out->sites, "", 1);
}

/* OpenCL reserves `long long` for 128 bits, so the second word goes, wherever among the specifiers it stands. */
static bool is_second_long(const sly_token *token, bool *has_long)
{
    const bool had_long = *has_long;
    *has_long = sly_is(token, "long") || (had_long && sly_is_among(token, "int signed unsigned const volatile"));
    return had_long && sly_is(token, "long");
}

static void write_tokens(writer *out, sly_token *token, const sly_token *end)
{
    bool has_long = false;
    for (const sly_token *previous = NULL; token && token != end; previous = token, token = token->next) {
        if (is_second_long(token, &has_long))
            continue;
        if (sly_is(token, "__attribute__") && sly_is(token->next, "("))
            token = write_attribute(out, token);
        else if (sly_is(token, "sley_site"))
            write_site(out, token);
        else if (out->language == SLY_CUDA && starts_literal(out, token, previous))
            token = write_literal_type(out, token);
        else
            write_token(out, token, true);
    }
}

/* A parameter is `kind(type, ..., name)`. The kind and the rank are taken from the host's description. */
typedef struct parameter {
    sly_token *type;
    const sly_token *type_end, *name;
} parameter;

static void parse_parameters(sly_pass *pass, parameter *list, const sley_kernel_ *kernel, sly_token *indices)
{
    sly_token *comma = sly_is(indices, "(") ? sly_closing(pass, indices)->next : NULL;
    int count = 0;
    while (sly_is(comma, ",") && count < kernel->parameter_count && sly_is(comma->next->next, "(")) {
        sly_token *const opening = comma->next->next, *const closing = sly_closing(pass, opening);
        const sly_token *name = opening;
        while (name->next != closing)
            name = name->next;
        list[count++] = (parameter){opening->next, sly_end_of_item(pass, opening->next), name};
        comma = closing->next;
    }
    if (count != kernel->parameter_count || !sly_is(comma, ")"))
        sly_refuse(pass, indices, "the kernel's parameters are not the %d that the host compiler saw",
                   kernel->parameter_count);
}

static void write_parameter_type(writer *out, const parameter *given, int position, const sley_parameter_ *host)
{
    move_to(out, given->type);
    sly_text_add(out->source, " typedef");
    write_tokens(out, given->type, given->type_end);
    sly_text_format(
        out->source,
        " sley_type_%d; static_assert(sizeof(sley_type_%d) == %u && alignof(sley_type_%d) == %d, \"the type "
        "of parameter %s has another size or alignment on the host\");",
        position, position, host->type.size, position, host->type.alignment, host->name);
    out->file = NULL;
}

static void write_kernel(writer *out, const sly_declaration *declaration, const sley_kernel_ *kernel)
{
    sly_token *const opening = declaration->first->next, *const comma = opening->next->next;
    sly_token *const indices = sly_is(comma, ",") ? comma->next : comma;
    parameter parameters[SLEY_MAX_PARAMETERS_];
    parse_parameters(out->pass, parameters, kernel, indices);
    for (int k = 0; k < kernel->parameter_count; k++)
        write_parameter_type(out, &parameters[k], k, &kernel->parameters[k]);

    move_to(out, declaration->first);
    sly_text_add(out->source, " sley_inline void sley_body");
    write_token(out, indices, true);
    if (out->has_context)
        sly_text_add(out->source, "sley_context *sley_here,");
    for (const sly_token *token = indices->next; !sly_is(token, ")"); token = token->next) {
        if (sly_is_name(token))
            sly_text_add(out->source, " sley_index");
        write_token(out, token, true);
    }
    for (int k = 0; k < kernel->parameter_count; k++) {
        const sley_parameter_ *const host = &kernel->parameters[k];
        if (host->use == SLEY_USE_VALUE_)
            sly_text_format(out->source, ", sley_type_%d", k);
        else if (host->record)
            sly_text_format(out->source, ", sley_%s%s(sley_type_%d)", host->use == SLEY_USE_IN_ ? "const_" : "",
                            host->is_each ? "ref" : "records", k);
        else
            sly_text_format(out->source, ", sley_%s(sley_type_%d, %d)", host->use == SLEY_USE_IN_ ? "in" : "inout", k,
                            host->rank);
        write_token(out, parameters[k].name, true);
    }
    write_tokens(out, sly_closing(out->pass, opening), NULL);
}

void sly_emit(sly_pass *pass, sly_translation *translation, const sly_outline *outline, const sley_kernel_ *kernel)
{
    sly_text *const source = &translation->source;
    writer out = {pass,        source, &translation->sites, translation->dialect.language, translation->has_context,
                  .file = NULL};
    for (const sly_declaration *declaration = outline->first; declaration; declaration = declaration->next) {
        if (declaration->is_needed && declaration->kind == SLY_KERNEL)
            write_kernel(&out, declaration, kernel);
        else if (declaration->is_needed)
            write_tokens(&out, declaration->first, NULL);
    }
    sly_text_add(source, "\n");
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
