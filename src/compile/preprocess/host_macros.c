/* Reads SLEY_HOST_MACROS_, the probe of what the C library's names, and C's own, mean to the host compiler. */
#include "base/util.h"
#include "compile/preprocess/reader.h"

typedef enum name_kind { PLAIN, LIBRARY_MACRO, PREDEFINED } name_kind;

/* clang-format off */
#define PLAIN_NAME(name) {#name, PLAIN, 0},
#define LIBRARY_NAME(name) {#name, LIBRARY_MACRO, 0},
#define PREDEFINED_NAME(name) {#name, PREDEFINED, 0},
#define OF_ONE(name) {#name, PLAIN, 1},
#define OF_TWO(name) {#name, PLAIN, 2},
#define OF_THREE(name) {#name, PLAIN, 3},
static const struct {
    const char *text;
    name_kind kind;
    int arity;
} names[] = {SLEY_EACH_PLAIN_NAME_(PLAIN_NAME) SLEY_EACH_LIBRARY_MACRO_(LIBRARY_NAME)
             SLEY_EACH_PREDEFINED_(PREDEFINED_NAME) SLEY_EACH_LIBRARY_FUNCTION_(OF_ONE, OF_TWO, OF_THREE)};
/* clang-format on */

enum { NAMES = SLY_LENGTH(names), MOST_ARGUMENTS = 3 };

static const char *const parameter_lists[] = {"", "(sley_1)", "(sley_1,sley_2)", "(sley_1,sley_2,sley_3)"};

typedef struct meaning {
    enum { NO_MACRO, LIBRARY_CALL, OTHER_MACRO } kind; /* the second is the C library's way to define a function */
    const char *text;                                  /* unless it is no macro */
    const sly_token *pattern;                          /* of a library call */
} meaning;

typedef struct probe {
    const char *text;
    meaning meanings[NAMES];
    sly_list library_calls; /* of `meanings` */
} probe;

typedef struct sly_probes {
    sly_list list;
    const probe *before, *after; /* that the macros follow now */
    struct sly_macro *preludes[NAMES];
} sly_probes;

static bool is_named(int k, const char *text)
{
    return strcmp(names[k].text, text) == 0;
}

/* Such a macro calls a function that is named after it, as __builtin_isnan, __assert_fail and __printf_chk are.
 * MinGW-w64's call _assert, _wassert, and __fpclassify for several. */
static bool is_library_call(int k, const char *text)
{
    const char *const name = names[k].text;
    const bool may_be_macro = sly_starts_with(name, "is") || is_named(k, "signbit") || is_named(k, "fpclassify") ||
                              is_named(k, "assert") || is_named(k, "printf");
    const char *const stem = is_named(k, "isfinite") ? "finite" : name;
    if (may_be_macro && (strstr(text, "(_assert(") || strstr(text, "(_wassert(") || strstr(text, " __fpclassify(")))
        return true;
    for (const char *at = text; may_be_macro && (at = strstr(at, "__")); at += 2)
        if (memmem(at, strcspn(at, " (),"), stem, strlen(stem)))
            return true;
    return false;
}

static bool is_unexpanded(int k, const char *text, size_t length)
{
    const char *const parameters = parameter_lists[names[k].arity];
    const size_t name_length = strlen(names[k].text);
    return length == name_length + strlen(parameters) && memcmp(text, names[k].text, name_length) == 0 &&
           memcmp(text + name_length, parameters, length - name_length) == 0;
}

/* The next @ that is in no string. */
static const char *end_of_expansion(const char *at)
{
    for (char quote = 0; *at && (quote || *at != '@'); at++) {
        if (quote && *at == '\\' && at[1])
            at++;
        else if (*at == quote)
            quote = 0;
        else if (!quote && (*at == '"' || *at == '\''))
            quote = *at;
    }
    return at;
}

static void read_probe(sly_arena *arena, probe *read)
{
    const char *at = end_of_expansion(read->text);
    for (int k = 0; k < NAMES && *at; k++) {
        const char *const start = at + 1 + strspn(at + 1, " "), *end = at = end_of_expansion(start);
        while (end > start && end[-1] == ' ')
            end--;
        if (is_unexpanded(k, start, (size_t)(end - start)))
            continue;
        meaning *const found = &read->meanings[k];
        found->text = sly_format_in(arena, "%.*s", (int)(end - start), start);
        found->kind = is_library_call(k, found->text) ? LIBRARY_CALL : OTHER_MACRO;
        if (found->kind == LIBRARY_CALL) {
            found->pattern = sly_lex(arena, found->text, "");
            sly_add_item(arena, &read->library_calls, found);
        }
    }
}

static sly_spelling *spelling_of(sly_arena *arena, const char *text)
{
    return sly_intern(arena, text, strlen(text));
}

/* The latest few are looked at, as a probe seldom changes within a unit. */
static const probe *probe_for(sly_preprocessor *all, const char *text)
{
    enum { RECENT = 3 };
    if (!all->probes)
        all->probes = SLY_NEW(all->arena, sly_probes);
    sly_list *const list = &all->probes->list;
    for (int k = list->count - 1; k >= 0 && k >= list->count - RECENT; k--)
        if (strcmp(((const probe *)list->items[k])->text, text) == 0)
            return list->items[k];
    probe *const read = SLY_NEW(all->arena, probe);
    read->text = text;
    read_probe(all->arena, read);
    sly_add_item(all->arena, list, read);
    return read;
}

static const meaning *meaning_of(const probe *in, const char *name)
{
    int k = 0;
    while (!is_named(k, name))
        k++;
    return &in->meanings[k];
}

/* What it means throughout a file, given its meanings before and after that; NULL if it changes. A library's macro
 * can't have been used before its header defined it. */
static const meaning *steady_meaning(int k, const meaning *before, const meaning *after)
{
    const bool is_only_macro = names[k].kind == LIBRARY_MACRO || is_named(k, "assert");
    if (is_only_macro && (before->kind == NO_MACRO || after->kind == NO_MACRO))
        return before->kind == NO_MACRO ? after : before;
    if (before->kind != OTHER_MACRO && after->kind != OTHER_MACRO)
        return after;
    return before->kind == after->kind && strcmp(before->text, after->text) == 0 ? after : NULL;
}

static void adopt(sly_preprocessor *all, int k, const char *text)
{
    const char *const head = sly_format_in(all->arena, "%s%s", names[k].text, parameter_lists[names[k].arity]);
    sly_adopt(all, sly_lex(all->arena, head, ""), sly_lex(all->arena, text, ""), SLY_FROM_PROBE);
}

static void follow_name(sly_preprocessor *all, int k, const probe *before, const probe *after)
{
    const meaning *const steady = steady_meaning(k, &before->meanings[k], &after->meanings[k]);
    sly_spelling *const name = spelling_of(all->arena, names[k].text);
    sly_macro_facts *const facts = sly_facts_of(all, name);
    if (facts->origin > SLY_FROM_PROBE)
        return;
    if (facts->origin == SLY_FROM_PRELUDE)
        all->probes->preludes[k] = name->macro;
    name->macro = all->probes->preludes[k];
    facts->origin = SLY_FROM_PRELUDE;
    facts->is_testable = steady && names[k].kind == PREDEFINED;
    facts->doubt = NULL;

    if (!steady) {
        const char *const text = after->meanings[k].kind == OTHER_MACRO ? after->meanings[k].text : names[k].text;
        name->macro = NULL;
        facts->origin = SLY_FROM_PROBE;
        facts->doubt =
            sly_format_in(all->arena,
                          "the host's macro %s changes between this file's SLEY_SOURCE and the kernel, where "
                          "it gives %.200s: define it before SLEY_SOURCE, or in device code",
                          name->text, text);
    } else if (steady->kind == OTHER_MACRO) {
        adopt(all, k, steady->text);
    } else if (steady->kind == NO_MACRO && is_named(k, "assert") && meaning_of(after, "NDEBUG")->kind != NO_MACRO) {
        adopt(all, k, "((void)0)");
    }
}

/* The probe doesn't call it. */
static void doubt_log(sly_preprocessor *all, const probe *after)
{
    const char *const root = meaning_of(after, "sqrt")->text;
    const bool has_tgmath = root && strstr(root, "tg");
    sly_macro_facts *const facts = sly_facts_of(all, spelling_of(all->arena, "log"));
    if (facts->origin == SLY_FROM_PRELUDE && has_tgmath)
        facts->doubt = SLY_NO_TGMATH;
    else if (facts->origin == SLY_FROM_PRELUDE && all->flags & SLEY_KERNEL_HAS_LOG_MACRO_)
        facts->doubt = "log is a macro of the host's: show it to device code with SLEY_IMPORT(log(x))";
}

/* SLEY_SOURCE stands before its file's text, and the kernel after it. SLEY_EMBED stands after. */
void sly_follow_host_macros(sly_preprocessor *all, const sley_fragment_ *fragment)
{
    if (!fragment->macros)
        return;
    const probe *const before = probe_for(all, fragment->macros);
    const bool ends_at_kernel = fragment->kind == SLEY_FRAGMENT_FILE_ && all->kernel_macros;
    const probe *const after = ends_at_kernel ? probe_for(all, all->kernel_macros) : before;
    if (before == all->probes->before && after == all->probes->after)
        return;
    all->probes->before = before;
    all->probes->after = after;
    for (int k = 0; k < NAMES; k++)
        follow_name(all, k, before, after);
    doubt_log(all, after);
}

typedef struct library_call {
    sly_token *arguments[MOST_ARGUMENTS], *argument_ends[MOST_ARGUMENTS];
    const sly_token *text; /* the first string, which is an assertion's condition */
    sly_token *after;
} library_call;

static int parameter_number(const sly_token *token)
{
    return sly_is_among(token, "sley_1 sley_2 sley_3") ? token->spelling->text[5] - '1' : -1;
}

static sly_token *end_of_argument(sly_arena *arena, sly_token *token, const sly_token *wanted)
{
    for (int depth = 0; token; depth += sly_bracket(token), token = token->next) {
        sly_step(arena, 1);
        if (depth == 0 && (sly_bracket(token) < 0 || (wanted && token->spelling == wanted->spelling)))
            break;
    }
    return token;
}

/* Strings, and the line number after them, may differ from the pattern's. */
static bool match(sly_arena *arena, const sly_token *pattern, sly_token *token, library_call *call)
{
    for (; pattern && token; pattern = pattern->next) {
        const int parameter = parameter_number(pattern);
        if (parameter >= 0) {
            call->arguments[parameter] = token;
            token = call->argument_ends[parameter] = end_of_argument(arena, token, pattern->next);
            continue;
        }
        const bool may_differ = pattern->kind == SLY_LITERAL || (pattern->kind == SLY_NUMBER && call->text);
        if (may_differ ? token->kind != pattern->kind : token->spelling != pattern->spelling)
            return false;
        if (token->kind == SLY_LITERAL && !call->text)
            call->text = token;
        token = token->next;
    }
    call->after = token;
    return !pattern;
}

static void append_text(sly_arena *arena, sly_tokens *list, const char *text)
{
    sly_append(list, sly_lex(arena, text, ""));
}

/* The prelude's assert would quote the condition as it has been expanded. */
static sly_token *restored(sly_arena *arena, int k, const library_call *call)
{
    const bool has_text = call->text && is_named(k, "assert");
    sly_tokens list = {0};
    append_text(arena, &list, has_text ? "sley_native_require" : names[k].text);
    append_text(arena, &list, "(");
    if (has_text)
        append_text(arena, &list, strchr(call->text->spelling->text, '"')); /* without an L */
    for (int position = 0; position < names[k].arity; position++) {
        if (position > 0 || has_text)
            append_text(arena, &list, ",");
        for (const sly_token *token = call->arguments[position]; token != call->argument_ends[position];
             token = token->next)
            sly_append_copy(arena, &list, token);
    }
    append_text(arena, &list, ")");
    list.last->next = call->after;
    return list.first;
}

sly_token *sly_restore_library_calls(sly_preprocessor *all, const sley_fragment_ *fragment, sly_token *tokens)
{
    const probe *const host = fragment->macros ? probe_for(all, fragment->macros) : NULL;
    for (sly_token **link = &tokens; host && *link; link = &(*link)->next) {
        for (int k = 0; k < host->library_calls.count; k++) {
            const meaning *const known = host->library_calls.items[k];
            library_call call = {0};
            if (known->pattern->spelling == (*link)->spelling && match(all->arena, known->pattern, *link, &call)) {
                *link = restored(all->arena, (int)(known - host->meanings), &call);
                break;
            }
        }
    }
    return tokens;
}
