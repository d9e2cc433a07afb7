#include "base/text.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

char *sly_text_extend(sly_text *text, size_t size)
{
    if (!text->failed && size >= text->capacity - text->size) {
        const size_t capacity = text->size + size + text->size / 2 + 256;
        char *const data = capacity > size ? realloc(text->data, capacity) : NULL;
        text->failed = !data;
        if (data) {
            text->data = data;
            text->capacity = capacity;
        }
    }
    if (text->failed)
        return NULL;
    text->size += size;
    text->data[text->size] = '\0';
    return text->data + text->size - size;
}

void sly_text_add_bytes(sly_text *text, const void *bytes, size_t size)
{
    char *const place = sly_text_extend(text, size);
    if (place && size)
        memcpy(place, bytes, size);
}

void sly_text_add(sly_text *text, const char *string)
{
    sly_text_add_bytes(text, string, strlen(string));
}

void sly_text_format(sly_text *text, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const size_t size = (size_t)vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);

    char *const place = sly_text_extend(text, size);
    if (place) {
        va_start(arguments, format);
        (void)vsnprintf(place, size + 1, format, arguments);
        va_end(arguments);
    }
}

sley_status sly_text_status(const sly_text *text)
{
    return text->failed ? sly_out_of_memory() : SLEY_OK;
}

void sly_text_add_indented(sly_text *text, const char *lines, int indent)
{
    for (const char *end; *lines; lines = end + (*end != '\0')) {
        end = strchrnul(lines, '\n');
        sly_text_format(text, "%*s%.*s\n", indent, "", (int)(end - lines), lines);
    }
}

void sly_text_free(sly_text *text)
{
    free(text->data);
    *text = (sly_text){0};
}

int sly_utf8_length(const char *character)
{
    /* The second byte's bounds leave out overlong forms, surrogates, and what lies past U+10FFFF. */
    static const struct {
        unsigned char last_lead, length, lowest, highest;
    } forms[] = {{0x7f, 1, 0, 0},       {0xc1, 0, 0, 0},       {0xdf, 2, 0x80, 0xbf}, {0xe0, 3, 0xa0, 0xbf},
                 {0xec, 3, 0x80, 0xbf}, {0xed, 3, 0x80, 0x9f}, {0xef, 3, 0x80, 0xbf}, {0xf0, 4, 0x90, 0xbf},
                 {0xf3, 4, 0x80, 0xbf}, {0xf4, 4, 0x80, 0x8f}, {0xff, 0, 0, 0}};
    const unsigned char *const at = (const unsigned char *)character;
    int form = 0;
    while (*at > forms[form].last_lead)
        form++;
    for (int k = 1; k < forms[form].length; k++)
        if (at[k] < (k == 1 ? forms[form].lowest : 0x80) || at[k] > (k == 1 ? forms[form].highest : 0xbf))
            return 0;
    return forms[form].length;
}
