#include "compile/toolchain/long_long.h"

#include "base/util.h"

static bool is_digit(char character)
{
    return character >= '0' && character <= '9';
}

static bool is_in_word(char character)
{
    const int letter = character | 0x20;
    return is_digit(character) || (letter >= 'a' && letter <= 'z') || character == '_' || character & 0x80;
}

/* Of a comment, a literal, a name or a number; else 1. */
static size_t token_length(const char *at)
{
    size_t length = 1;
    if (at[0] == '/' && at[1] == '/')
        return strcspn(at, "\n");
    if (at[0] == '/' && at[1] == '*' && strstr(at + 2, "*/"))
        return (size_t)(strstr(at + 2, "*/") + 2 - at);
    if (*at == '"' || *at == '\'') {
        while (at[length] && at[length] != *at)
            length += at[length] == '\\' && at[length + 1] ? 2 : 1;
        return length + (at[length] != '\0');
    }
    while (is_in_word(*at) && (is_in_word(at[length]) || (is_digit(*at) && at[length] == '.')))
        length++;
    return length;
}

static bool is_word(const char *at, const char *word)
{
    return sly_starts_with(at, word) && !is_in_word(at[strlen(word)]);
}

static void add_number(sly_text *widened, const char *at, size_t length)
{
    const size_t before = strcspn(at, "lL");
    const bool is_long = before < length && at[before + 1] != at[before] && !memchr(at, '.', length);
    sly_text_add_bytes(widened, at, is_long ? before + 1 : length);
    if (is_long)
        sly_text_add_bytes(widened, at + before, length - before);
}

void sly_widen_longs(sly_text *widened, const char *source)
{
    for (size_t length; *source; source += length) {
        length = token_length(source);
        if (is_digit(*source)) {
            add_number(widened, source, length);
        } else if (is_word(source, "long")) {
            const char *const next = source + length + strspn(source + length, " ");
            sly_text_add(widened, is_word(next, "double") ? "long" : "long long");
            if (is_word(next, "long"))
                length = (size_t)(next - source) + strlen("long");
        } else {
            sly_text_add_bytes(widened, source, length);
        }
    }
}
