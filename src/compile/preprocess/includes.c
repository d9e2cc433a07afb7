/* #include, and the files of SLEY_EMBED. A header that is no device code is passed over. What it declares is then
 * unknown, which is an error where it's used. */
#include "base/os/file.h"
#include "base/util.h"
#include "compile/embedded.h"
#include "compile/preprocess/preprocess.h"
#include "compile/preprocess/reader.h"

typedef struct embedded_file {
    const sley_fragment_ *fragment;
    sly_token *tokens; /* only to be looked at */
    bool is_guarded, is_once;
    bool is_included; /* by another embedded file */
    bool was_read;
} embedded_file;

const char *sly_text_of(sly_arena *arena, const sly_token *first)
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

/* The one that is beside the includer, or else the only one of that name. */
static embedded_file *find_embedded(const sly_preprocessor *all, const char *includer, const char *path)
{
    const size_t folder = (size_t)sly_folder_length(includer);
    embedded_file *found = NULL;
    int count = 0;
    sly_step(all->arena, (size_t)all->embedded.count);
    for (int k = 0; k < all->embedded.count; k++) {
        embedded_file *const file = all->embedded.items[k];
        const char *const name = file->fragment->path;
        if (strncmp(name, includer, folder) == 0 && strcmp(name + folder, path) == 0)
            return file;
        if (sly_path_ends_with(name, path) || sly_path_ends_with(path, name)) {
            found = file;
            count++;
        }
    }
    return count == 1 ? found : NULL;
}

static const char *unquoted(sly_arena *arena, const char *quoted)
{
    return sly_intern(arena, quoted + 1, strlen(quoted) - 2)->text;
}

static void survey(sly_preprocessor *all, embedded_file *file)
{
    file->is_guarded = sly_has_guard(all->arena, file->tokens);
    for (const sly_token *token = file->tokens; token; token = token->next) {
        const sly_token *const directive = sly_directive_name(token), *const operand =
                                                                          directive ? directive->next : NULL;
        if (!operand)
            continue;
        file->is_once |= sly_is(directive, "pragma") && sly_is(operand, "once");
        if (sly_is(directive, "define"))
            sly_facts_of(all, operand->spelling)->is_defined_by_embedded = true;
        if (sly_is(directive, "undef"))
            sly_facts_of(all, operand->spelling)->is_undefined_by_embedded = true;
        if (sly_is(directive, "include") && operand->kind == SLY_LITERAL) {
            embedded_file *const included =
                find_embedded(all, file->fragment->path, unquoted(all->arena, operand->spelling->text));
            if (included && included != file)
                included->is_included = true;
        }
    }
}

/* It may have been embedded before, or have a SLEY_SOURCE. */
static bool is_carried_already(const sly_preprocessor *all, int position)
{
    const sley_fragment_ *const fragment = all->fragments.list[position];
    sly_step(all->arena, (size_t)position);
    for (int k = 0; k < position; k++) {
        const sley_fragment_ *const earlier = all->fragments.list[k];
        const bool may_be_same =
            earlier->path ? strcmp(earlier->path, fragment->path) == 0 : earlier->kind == SLEY_FRAGMENT_FILE_;
        if (may_be_same && strcmp(earlier->text, fragment->text) == 0)
            return true;
    }
    return false;
}

void sly_survey_embedded(sly_preprocessor *all)
{
    for (int k = 0; k < all->fragments.count; k++) {
        if (all->fragments.list[k]->kind != SLEY_FRAGMENT_EMBED_ || is_carried_already(all, k))
            continue;
        embedded_file *const file = SLY_NEW(all->arena, embedded_file);
        file->fragment = all->fragments.list[k];
        file->tokens = sly_fragment_tokens(all->arena, file->fragment, false);
        sly_add_item(all->arena, &all->embedded, file);
    }
    for (int k = 0; k < all->embedded.count; k++)
        survey(all, all->embedded.items[k]);
}

static void read_embedded(sly_preprocessor *all, embedded_file *file)
{
    if (file->was_read && (file->is_once || file->is_guarded))
        return;
    file->was_read = true;
    sly_read_file(all, file->fragment);
}

/* A file without a guard, such as a list of X macros, means something only where it is included. */
void sly_read_embedded_in_turn(sly_preprocessor *all, const sley_fragment_ *fragment)
{
    sly_step(all->arena, (size_t)all->embedded.count);
    for (int k = 0; k < all->embedded.count; k++) {
        embedded_file *const file = all->embedded.items[k];
        if (file->fragment == fragment && (!file->is_included || file->is_guarded || file->is_once))
            read_embedded(all, file);
    }
}

/* These define no macro of the program's. */
static bool is_library_header(sly_arena *arena, const char *path)
{
    static const char names[] =
        "assert.h complex.h ctype.h errno.h fenv.h float.h inttypes.h iso646.h limits.h locale.h math.h setjmp.h "
        "signal.h stdalign.h stdarg.h stdatomic.h stdbool.h stddef.h stdint.h stdio.h stdlib.h stdnoreturn.h string.h "
        "tgmath.h threads.h time.h uchar.h wchar.h wctype.h cassert cfloat climits cmath cstddef cstdint cstdio "
        "cstdlib "
        "cstring fcntl.h mpi.h omp.h pthread.h strings.h unistd.h";
    const sly_token name = {.spelling = sly_intern(arena, path, strlen(path))};
    return sly_starts_with(path, "sley/") || sly_starts_with(path, "sys/") || sly_is_among(&name, names);
}

static void note_hidden(sly_preprocessor *all, const sly_token *directive, const char *quoted)
{
    const char *const path = unquoted(all->arena, quoted);
    if (all->depth > 0 || (all->output.last && !all->output.last->doubt && !sly_is_among(all->output.last, "; } )"))) {
        sly_token doubted = *directive;
        doubted.doubt =
            sly_format_in(all->arena, "%s is no device code, so it can't be included inside a declaration", quoted);
        if (!all->in_embedded)
            sly_refuse(all->arena, directive, "%s", doubted.doubt);
        if (all->depth > 0 || sly_is(all->output.last, "="))
            sly_append_copy(all->arena, &all->output, &doubted);
    }
    if (strcmp(path, "tgmath.h") == 0 && !all->in_embedded)
        sly_refuse(all->arena, directive, SLY_NO_TGMATH);
    if (strcmp(path, "iso646.h") == 0)
        sly_preprocess_prelude(all->arena, sly_iso646_h, "sley/iso646.h");
    if (!is_library_header(all->arena, path) && !sly_was_taken(all->arena, &all->fragments, path) &&
        !find_embedded(all, directive->file, path)) {
        all->hidden_includes++;
        all->last_hidden_include = quoted;
    }
}

/* A header that has SLEY_SOURCE is the next fragment, unless the host's guard skipped it. */
static void include_from_header(const sly_fragment_reader *in, const sly_token *directive, const char *quoted)
{
    sly_preprocessor *const all = in->all;
    const char *const path = unquoted(all->arena, quoted);
    const sley_fragment_ *fragment = sly_take_included(&all->fragments, in->fragment, path);
    if (!fragment)
        note_hidden(all, directive, quoted);
    for (const sley_fragment_ *inner;
         !fragment && quoted[0] == '"' && (inner = sly_take_indirect(&all->fragments, in->fragment));) {
        sly_read_fragment(all, inner);
        fragment = sly_take_included(&all->fragments, in->fragment, path);
    }
    if (fragment)
        sly_read_fragment(all, fragment);
}

void sly_include(const sly_fragment_reader *in, sly_token *directive)
{
    sly_preprocessor *const all = in->all;
    sly_token *const operand = sly_is_name(directive->next) ? sly_expand(all->arena, directive->next) : directive->next;
    const char *quoted = sly_text_of(all->arena, operand);
    if (strlen(quoted) < 3 || (quoted[0] != '"' && quoted[0] != '<')) {
        if (!all->in_embedded)
            sly_refuse(all->arena, directive, "#include needs a file's name, not %s", quoted);
        quoted = sly_format_in(all->arena, "<%s>", quoted);
    }
    sly_nest(all->arena, directive, SLY_INCLUDES);
    embedded_file *const file =
        all->in_embedded ? find_embedded(all, directive->file, unquoted(all->arena, quoted)) : NULL;
    if (!all->in_embedded)
        include_from_header(in, directive, quoted);
    else if (!file || (quoted[0] == '<' && is_library_header(all->arena, unquoted(all->arena, quoted))))
        note_hidden(all, directive, quoted);
    else if (!all->doubt || !(file->is_guarded || file->is_once)) /* else it is read in its turn, without the doubt */
        read_embedded(all, file);
    sly_unnest(all->arena, SLY_INCLUDES);
}
