#include "compile/preprocess/token.h"

#include "base/util.h"

enum { FEWEST_BUCKETS = 2048 };

static sly_spelling **bucket_for(const sly_arena *arena, const char *text, size_t length)
{
    return &arena->buckets[sly_hash(text, length) & (arena->bucket_count - 1)];
}

static void add_buckets(sly_arena *arena)
{
    sly_spelling *const *const old = arena->buckets;
    const size_t old_count = arena->bucket_count, count = old ? 4 * old_count : FEWEST_BUCKETS;
    arena->buckets = SLY_NEW_ARRAY(arena, sly_spelling *, count);
    arena->bucket_count = count;
    for (size_t k = 0; old && k < old_count; k++) {
        for (sly_spelling *spelling = old[k], *next; spelling; spelling = next) {
            sly_spelling **const bucket = bucket_for(arena, spelling->text, spelling->length);
            next = spelling->next;
            spelling->next = *bucket;
            *bucket = spelling;
        }
    }
}

static sly_spelling *search(sly_spelling *spelling, const char *text, size_t length)
{
    while (spelling && (spelling->length != length || memcmp(spelling->text, text, length) != 0))
        spelling = spelling->next;
    return spelling;
}

sly_spelling *sly_intern(sly_arena *arena, const char *text, size_t length)
{
    if (arena->spelling_count == arena->bucket_count)
        add_buckets(arena);
    sly_spelling **const bucket = bucket_for(arena, text, length);
    sly_spelling *spelling = search(*bucket, text, length);
    if (spelling)
        return spelling;

    spelling = sly_allocate_in(arena, sizeof *spelling + length + 1);
    spelling->text = memcpy(spelling + 1, text, length);
    spelling->length = length;
    spelling->arena = arena;
    spelling->number = (int)arena->spelling_count++;
    spelling->next = *bucket;
    *bucket = spelling;
    return spelling;
}

const sly_spelling *sly_find_spelling(const sly_arena *arena, const char *text)
{
    const size_t length = strlen(text);
    return arena->buckets ? search(*bucket_for(arena, text, length), text, length) : NULL;
}

char *sly_encode_utf8(char *to, uint32_t character)
{
    static const uint32_t limits[] = {0x80, 0x800, 0x10000};
    static const uint8_t leads[] = {0, 0xc0, 0xe0, 0xf0};
    int following = 0;
    while (following < SLY_LENGTH(limits) && character >= limits[following])
        following++;
    *to++ = (char)(leads[following] | character >> 6 * following);
    while (following-- > 0)
        *to++ = (char)(0x80 | (character >> 6 * following & 0x3f));
    return to;
}

bool sly_is_among(const sly_token *token, const char *list)
{
    enum { LONGEST = 64 }; /* in any list; strstr would read all of a long literal each time */
    if (!token || token->kind == SLY_END_OF_MACRO || token->spelling->length == 0 || token->spelling->length > LONGEST)
        return false;
    const size_t length = token->spelling->length;
    for (const char *at = list; (at = strstr(at, token->spelling->text)); at++)
        if ((at == list || at[-1] == ' ') && (at[length] == ' ' || at[length] == '\0'))
            return true;
    return false;
}

int sly_bracket(const sly_token *token)
{
    if (token->kind != SLY_SYMBOL)
        return 0;
    const char first = token->spelling->text[0];
    return (first == '(' || first == '[' || first == '{') - (first == ')' || first == ']' || first == '}');
}

sly_token *sly_closing(sly_arena *arena, sly_token *opening)
{
    int depth = 0;
    for (sly_token *token = opening; token; token = token->next) {
        sly_step(arena, 1);
        if ((depth += sly_bracket(token)) == 0)
            return token;
    }
    sly_refuse(arena, opening, "this bracket is never closed");
}

void sly_append(sly_tokens *list, sly_token *token)
{
    token->next = NULL;
    *(list->last ? &list->last->next : &list->first) = token;
    list->last = token;
}

sly_token *sly_append_copy(sly_arena *arena, sly_tokens *list, const sly_token *token)
{
    sly_token *const copy = SLY_NEW(arena, sly_token);
    sly_spend(arena, token->spelling->length); /* it shares its spelling, but that is read for each copy */
    *copy = *token;
    sly_append(list, copy);
    return copy;
}
