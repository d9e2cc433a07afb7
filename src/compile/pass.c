#include "compile/pass.h"

#include "base/util.h"

#include <stdarg.h>
#include <stdio.h>

enum { SLAB_SIZE = 1 << 16, FEWEST_BUCKETS = 4096, MAX_MEBIBYTES = 512, MAX_STEPS = 200 * 1000 * 1000 };

typedef struct sly_slab {
    struct sly_slab *next;
    size_t used, size;
    _Alignas(max_align_t) char bytes[];
} sly_slab;

static void spend(sly_pass *pass, size_t bytes)
{
    pass->bytes += bytes;
    if (pass->bytes > MAX_MEBIBYTES * SLY_MIB)
        sly_refuse(pass, NULL, "the device code expands to more than the limit of %d MiB of tokens", MAX_MEBIBYTES);
}

void sly_step(sly_pass *pass, size_t steps)
{
    pass->steps += steps;
    if (pass->steps > MAX_STEPS)
        sly_refuse(pass, NULL, "reading the device code takes more than the limit of %d million steps",
                   MAX_STEPS / 1000000);
}

bool sly_is_spent(const sly_pass *pass)
{
    return pass->bytes > MAX_MEBIBYTES * SLY_MIB || pass->steps > MAX_STEPS;
}

void *sly_pass_allocate(sly_pass *pass, size_t size)
{
    size = (size_t)sly_round_up((sley_index)size, _Alignof(max_align_t));
    if (!pass->slabs || size > pass->slabs->size - pass->slabs->used) {
        const size_t room = size > SLAB_SIZE ? size : SLAB_SIZE;
        spend(pass, room);
        sly_slab *const slab = calloc(1, sizeof *slab + room);
        if (!slab) {
            pass->status = sly_out_of_memory();
            longjmp(pass->escape, 1);
        }
        slab->next = pass->slabs;
        slab->size = room;
        pass->slabs = slab;
    }
    pass->slabs->used += size;
    return pass->slabs->bytes + pass->slabs->used - size;
}

void sly_pass_free(sly_pass *pass)
{
    for (sly_slab *slab = pass->slabs, *next; slab; slab = next) {
        next = slab->next;
        free(slab);
    }
    free(pass);
}

static sly_word **bucket_for(const sly_pass *pass, const char *text, size_t length)
{
    return &pass->buckets[sly_hash(text, length) & (pass->bucket_count - 1)];
}

static void add_buckets(sly_pass *pass)
{
    sly_word *const *const old = pass->buckets;
    const size_t old_count = pass->bucket_count;
    pass->bucket_count = old ? 4 * old_count : FEWEST_BUCKETS;
    pass->buckets = sly_pass_allocate(pass, pass->bucket_count * sizeof(sly_word *));
    for (size_t k = 0; old && k < old_count; k++) {
        for (sly_word *word = old[k], *next; word; word = next) {
            sly_word **const bucket = bucket_for(pass, word->text, word->length);
            next = word->next;
            word->next = *bucket;
            *bucket = word;
        }
    }
}

sly_word *sly_word_of(sly_pass *pass, const char *text, size_t length)
{
    if (pass->word_count == pass->bucket_count)
        add_buckets(pass);
    sly_word **const bucket = bucket_for(pass, text, length);
    for (sly_word *word = *bucket; word; word = word->next)
        if (word->length == length && memcmp(word->text, text, length) == 0)
            return word;

    sly_word *const word = sly_pass_allocate(pass, sizeof *word + length + 1);
    word->text = memcpy(word + 1, text, length);
    word->length = length;
    word->next = *bucket;
    *bucket = word;
    pass->word_count++;
    return word;
}

void sly_refuse(sly_pass *pass, const sly_token *where, const char *format, ...)
{
    char reason[SLY_MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(reason, sizeof reason, format, arguments);
    va_end(arguments);
    pass->status = where ? sly_fail(SLEY_ERROR_COMPILE, "%s:%d: error: %s", where->file, where->line, reason)
                         : sly_fail(SLEY_ERROR_COMPILE, "%s", reason);
    longjmp(pass->escape, 1);
}

void sly_refuse_syntax(sly_pass *pass, const sly_token *where)
{
    sly_refuse(pass, where, "the code is malformed at %s: does it use a macro that device code can't see?",
               where ? where->word->text : "the end of a declaration");
}

void sly_nest(sly_pass *pass, const sly_token *where, sly_nesting what)
{
    static const char *const names[SLY_NESTINGS] = {[SLY_INCLUDES] = "includes",
                                                    [SLY_CONDITIONALS] = "conditionals",
                                                    [SLY_OPERANDS] = "operands",
                                                    [SLY_MACROS] = "macros' arguments",
                                                    [SLY_BRACKETS] = "brackets",
                                                    [SLY_STATEMENTS] = "statements",
                                                    [SLY_CALLS] = "calls",
                                                    [SLY_TYPES] = "types",
                                                    [SLY_ENUMERATORS] = "enumerators' values"};
    if (++pass->nesting[what] > SLY_MAX_NESTING)
        sly_refuse(pass, where, "%s nest deeper than the limit of %d", names[what], SLY_MAX_NESTING);
}

bool sly_is_among(const sly_token *token, const char *words)
{
    enum { LONGEST = 64 }; /* in any list; strstr would read all of a long literal each time */
    if (!token || token->kind == SLY_END_OF_MACRO || token->word->length > LONGEST)
        return false;
    const size_t length = token->word->length;
    for (const char *at = words; (at = strstr(at, token->word->text)); at++)
        if ((at == words || at[-1] == ' ') && (at[length] == ' ' || at[length] == '\0'))
            return true;
    return false;
}

int sly_bracket(const sly_token *token)
{
    if (token->kind != SLY_SYMBOL)
        return 0;
    const char first = token->word->text[0];
    return (first == '(' || first == '[' || first == '{') - (first == ')' || first == ']' || first == '}');
}

sly_token *sly_closing(sly_pass *pass, sly_token *opening)
{
    int depth = 0;
    if (!opening || sly_bracket(opening) <= 0)
        sly_refuse_syntax(pass, opening);
    for (sly_token *token = opening; token; token = token->next) {
        sly_step(pass, 1);
        if ((depth += sly_bracket(token)) == 0)
            return token;
    }
    sly_refuse(pass, opening, "this bracket is never closed");
}

void sly_append(sly_tokens *list, sly_token *token)
{
    token->next = NULL;
    *(list->last ? &list->last->next : &list->first) = token;
    list->last = token;
}

sly_token *sly_append_copy(sly_pass *pass, sly_tokens *list, const sly_token *token)
{
    sly_token *const copy = sly_pass_allocate(pass, sizeof *copy);
    spend(pass, token->word->length); /* it shares its spelling, but that is read and written out for each copy */
    *copy = *token;
    sly_append(list, copy);
    return copy;
}

sly_token *sly_insert_after(sly_pass *pass, sly_token *token, const char *text)
{
    for (sly_token *added = sly_lex(pass, text, token->file), *next; added; token = added, added = next) {
        next = added->next;
        added->line = token->line;
        added->is_unplaced = token->is_unplaced;
        added->next = token->next;
        token->next = added;
    }
    return token;
}

sly_token *sly_splice_before(sly_pass *pass, sly_token *token, sly_tokens list)
{
    sly_token *const moved = sly_pass_allocate(pass, sizeof *moved);
    *moved = *token;
    list.last->next = moved;
    *token = *list.first;
    token->starts_statement = moved->starts_statement;
    return moved;
}

sly_token *sly_insert_before(sly_pass *pass, sly_token *token, const char *text)
{
    sly_token place = *token;
    sly_token *const last = sly_insert_after(pass, &place, text);
    sly_token *const moved = sly_splice_before(pass, token, (sly_tokens){place.next, last});
    moved->starts_statement = false;
    return moved;
}

void sly_rename(sly_pass *pass, sly_token *token, const char *text)
{
    token->word = sly_word_of(pass, text, strlen(text));
}

const char *sly_pass_format(sly_pass *pass, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const size_t size = (size_t)vsnprintf(NULL, 0, format, arguments) + 1;
    va_end(arguments);

    char *const text = sly_pass_allocate(pass, size);
    va_start(arguments, format);
    (void)vsnprintf(text, size, format, arguments);
    va_end(arguments);
    return text;
}
