#include "base/json.h"

/* Of the character that starts here; 0 if none does. */
static int character_length(const unsigned char *at)
{
    const int length = *at < 0x80 ? 1 : *at < 0xc2 ? 0 : *at < 0xe0 ? 2 : *at < 0xf0 ? 3 : *at < 0xf5 ? 4 : 0;
    const int lowest = *at == 0xe0 ? 0xa0 : *at == 0xf0 ? 0x90 : 0x80;
    const int highest = *at == 0xed ? 0x9f : *at == 0xf4 ? 0x8f : 0xbf;
    for (int k = 1; k < length; k++)
        if (at[k] < (k == 1 ? lowest : 0x80) || at[k] > (k == 1 ? highest : 0xbf))
            return 0;
    return length;
}

void sly_text_add_json(sly_text *text, const char *string)
{
    sly_text_add(text, "\"");
    for (const unsigned char *at = (const unsigned char *)string; *at;) {
        const int length = character_length(at);
        if (*at == '"' || *at == '\\' || *at == '\n')
            sly_text_format(text, "\\%c", *at == '\n' ? 'n' : *at);
        else if (*at < ' ' || length == 0)
            sly_text_format(text, "\\u%04x", length ? *at : 0xfffd);
        else
            sly_text_add_bytes(text, at, (size_t)length);
        at += length ? length : 1;
    }
    sly_text_add(text, "\"");
}
