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
