#include "compile/preprocess/preprocess.h"

#include "base/util.h"
#include "compile/preprocess/reader.h"

static bool is_directive(const sly_token *token)
{
    return token->starts_line && sly_is(token, "#");
}

const sly_token *sly_directive_name(const sly_token *token)
{
    return is_directive(token) && token->next && !token->next->starts_line ? token->next : NULL;
}

sly_token *sly_take_directive(sly_fragment_reader *in)
{
    sly_token *const hash = in->rest, *last = hash;
    while (last->next && !last->next->starts_line)
        last = last->next;
    in->rest = last->next;
    last->next = NULL;
    return hash->next;
}

sly_token *sly_named_macro(sly_arena *arena, sly_token *directive)
{
    if (!sly_is_name(directive->next))
        sly_refuse(arena, directive, "#%s needs a name", directive->spelling->text);
    return directive->next;
}

static void obey(sly_fragment_reader *in, sly_token *directive)
{
    sly_preprocessor *const all = in->all;
    if (sly_is_among(directive, "if ifdef ifndef"))
        sly_read_conditional(in, directive);
    else if (sly_is_among(directive, "define undef"))
        sly_obey_definition(all, directive);
    else if (sly_is(directive, "include"))
        sly_include(in, directive);
    else if (sly_is(directive, "pragma") && directive->next)
        sly_obey_pragma(all, directive->next, directive);
    else if (directive && !all->doubt && directive->kind != SLY_NUMBER &&
             !sly_is_among(directive, "pragma warning line ident"))
        sly_refuse(all->arena, directive, "#%s", sly_text_of(all->arena, directive));
}

static bool is_marker(const sly_token *token)
{
    return token->spelling->text[0] == 'S' && sly_is_among(token, "SLEY_SOURCE SLEY_IMPORT SLEY_EMBED") &&
           sly_is(token->next, "(");
}

static void read_marker(sly_fragment_reader *in)
{
    sly_preprocessor *const all = in->all;
    sly_token *const opening = in->rest->next;
    const sley_fragment_ *fragment = NULL;
    if (sly_is(in->rest, "SLEY_IMPORT"))
        fragment = sly_take_import(all->arena, &all->fragments, opening);
    else if (sly_is(in->rest, "SLEY_EMBED"))
        fragment = sly_take_embedded(&all->fragments, opening->file);
    if (fragment)
        sly_read_fragment(all, fragment);
    for (const sly_token *const after = sly_closing(all->arena, opening)->next; in->rest != after;
         in->rest = in->rest->next)
        if (is_directive(in->rest))
            sly_refuse(all->arena, in->rest, "a directive can't stand in the brackets of SLEY_SOURCE or SLEY_IMPORT");
}

static bool is_ascii(const char *text)
{
    for (; *text; text++)
        if ((*text & 0x80) || (text[0] == '\\' && (text[1] == 'u' || text[1] == 'U')))
            return false;
    return true;
}

static const char *doubt_of(const sly_preprocessor *all, const sly_token *token)
{
    const char *const text = token->spelling->text;
    const bool is_literal = token->kind == SLY_LITERAL;
    if (all->doubt)
        return all->doubt;
    if (token->spelling->facts && token->spelling->facts->doubt && !token->is_painted)
        return token->spelling->facts->doubt;
    if (text[0] == '_' && (sly_starts_with(text, "__builtin_tgmath") || sly_starts_with(text, "__tg_")))
        return SLY_NO_TGMATH;
    if (all->flags & SLEY_KERNEL_HAS_SHORT_WCHAR_ && ((is_literal && text[0] == 'L') || sly_is(token, "wchar_t")))
        return "wide characters can't be used in device code on Windows, or under -fshort-wchar: use char16_t";
    if (all->flags & SLEY_KERNEL_HAS_OTHER_CHARSET_ && is_literal && !is_ascii(text))
        return "device code's strings are in UTF-8, and -fexec-charset gives the host others: write the bytes as \\x "
               "escapes";
    return NULL;
}

static void emit(sly_preprocessor *all, sly_token *expanded)
{
    for (sly_token *token = expanded, *next; token; token = next) {
        next = token->next;
        if (sly_is(token, "SLEY_CODE"))
            sly_refuse(all->arena, token, "SLEY_CODE can't stand in device code, and is not needed there");
        if (sly_is(token, "_Pragma") && sly_is(next, "(") && next->next) {
            next = sly_obey_pragma_operator(all, token);
            continue;
        }
        all->depth += sly_bracket(token);
        token->packing = all->packings[all->packing_depth];
        token->doubt = doubt_of(all, token);
        sly_append(&all->output, token);
    }
}

static void read_text(sly_fragment_reader *in)
{
    sly_token *const first = in->rest, *last = first;
    while (last->next && !is_directive(last->next) && !is_marker(last->next))
        last = last->next;
    in->rest = last->next;
    last->next = NULL;
    if (!in->all->drops_text)
        emit(in->all, sly_expand(in->all->arena, first));
}

void sly_read_until(sly_fragment_reader *in, const sly_token *end)
{
    while (in->rest && in->rest != end) {
        if (is_directive(in->rest))
            obey(in, sly_take_directive(in));
        else if (is_marker(in->rest))
            read_marker(in);
        else
            read_text(in);
    }
}

void sly_read_file(sly_preprocessor *all, const sley_fragment_ *fragment)
{
    const bool was_in_embedded = all->in_embedded;
    sly_fragment_reader in = {all, fragment, sly_fragment_tokens(all->arena, fragment, all->locate)};
    all->in_embedded = fragment->kind == SLEY_FRAGMENT_EMBED_;
    sly_follow_host_macros(all, fragment);
    sly_read_until(&in, NULL);
    all->in_embedded = was_in_embedded;
}

void sly_read_fragment(sly_preprocessor *all, const sley_fragment_ *fragment)
{
    if (fragment->packing > 0) /* the host may have set it outside device code */
        all->packings[all->packing_depth] =
            (uint8_t)(fragment->packing < (int)_Alignof(long double) ? fragment->packing : 0);
    if (fragment->kind == SLEY_FRAGMENT_IMPORT_)
        sly_import(all, fragment);
    else if (fragment->kind == SLEY_FRAGMENT_EMBED_)
        sly_read_embedded_in_turn(all, fragment);
    else if (fragment->expanded)
        emit(all, sly_host_tokens(all, fragment));
    else
        sly_read_file(all, fragment);
}

sly_token *sly_preprocess_prelude(sly_arena *arena, const char *text, const char *name)
{
    sly_preprocessor all = {.arena = arena, .is_prelude = true};
    sly_read_fragment(&all, &(sley_fragment_){.kind = SLEY_FRAGMENT_FILE_, .file = name, .text = text});
    return all.output.first;
}

sly_token *sly_preprocess(sly_arena *arena, const sley_fragment_ *fragments, const char *macros, bool locate)
{
    sly_preprocessor all = {.arena = arena,
                            .fragments = sly_sort_fragments(arena, fragments),
                            .flags = fragments ? fragments->flags : 0,
                            .locate = locate,
                            .kernel_macros = macros};
    sly_survey_embedded(&all);
    for (const sley_fragment_ *fragment; (fragment = sly_take_next_fragment(&all.fragments));)
        sly_read_fragment(&all, fragment);
    return all.flags & SLEY_KERNEL_IS_CPLUSPLUS_ ? sly_rewrite_cplusplus(arena, all.output.first) : all.output.first;
}
