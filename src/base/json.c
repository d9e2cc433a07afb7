#include "base/json.h"

void sly_text_add_json(sly_text *text, const char *string)
{
    sly_text_add(text, "\"");
    for (const unsigned char *at = (const unsigned char *)string; *at;) {
        const int length = sly_utf8_length((const char *)at);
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
