/* Changes C text by whole words and bracketed groups. Most changes of bytes only unbalance a bracket, which is refused
 * before the parser sees anything. */
#include "fuzz.h"

#include <ctype.h>

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t room);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed);

typedef struct span {
    size_t start, end;
} span;

static bool is_in_word(uint8_t c)
{
    return isalnum(c) || c == '_';
}

/* A word, a symbol, or a group with its brackets. Empty at a closing bracket. */
static size_t end_of_piece(const uint8_t *text, size_t size, size_t at)
{
    for (int depth = 0; at < size; at++) {
        const uint8_t c = text[at];
        depth += (c == '(' || c == '[' || c == '{') - (c == ')' || c == ']' || c == '}');
        if (depth < 0)
            return at;
        if (depth == 0 && !isspace(c) && !(is_in_word(c) && at + 1 < size && is_in_word(text[at + 1])))
            return at + 1;
    }
    return size;
}

static span random_span(const uint8_t *text, size_t size, int most_pieces, unsigned *seed)
{
    size_t start = (size_t)rand_r(seed) % (size + 1);
    while (start > 0 && is_in_word(text[start - 1]))
        start--;
    span chosen = {start, start};
    for (int pieces = rand_r(seed) % (most_pieces + 1); pieces > 0; pieces--)
        chosen.end = end_of_piece(text, size, chosen.end);
    return chosen;
}

/* Replaces a span, which may be empty, with another, or with one of libFuzzer's changes to it. */
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed)
{
    uint8_t piece[512];
    const int choice = rand_r(&seed) % 16;
    const span old = random_span(data, size, choice == 0 ? 200 : 3, &seed);
    const span source = choice < 10 ? random_span(data, size, choice < 4 ? 0 : 4, &seed) : old;
    size_t length = source.end - source.start;
    if (length >= sizeof piece)
        return LLVMFuzzerMutate(data, size, room);
    memcpy(piece, data + source.start, length);
    if (choice >= 10) {
        piece[length] = ' ';
        length = LLVMFuzzerMutate(piece, length + 1, sizeof piece);
    }
    const size_t new_size = size - (old.end - old.start) + length;
    if (new_size > room)
        return LLVMFuzzerMutate(data, size, room);
    memmove(data + old.start + length, data + old.end, size - old.end);
    memcpy(data + old.start, piece, length);
    return new_size;
}
