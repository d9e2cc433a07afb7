#include "json.h"

#include <stdio.h>

static int depth;
static bool has_item;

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

static void write_string(const char *text)
{
    printf("\"");
    for (const unsigned char *at = (const unsigned char *)text; *at;) {
        const int length = character_length(at);
        if (*at == '"' || *at == '\\' || *at == '\n')
            printf("\\%c", *at == '\n' ? 'n' : *at);
        else if (*at < ' ' || length == 0)
            printf("\\u%04x", length ? *at : 0xfffd);
        else
            printf("%.*s", length, (const char *)at);
        at += length ? length : 1;
    }
    printf("\"");
}

static void begin_item(const char *key)
{
    if (depth > 0)
        printf("%s\n%*s", has_item ? "," : "", 2 * depth, "");
    if (key) {
        write_string(key);
        printf(": ");
    }
    has_item = true;
}

void json_open(const char *key, char bracket)
{
    begin_item(key);
    printf("%c", bracket);
    depth++;
    has_item = false;
}

void json_close(char bracket)
{
    depth--;
    if (has_item)
        printf("\n%*s", 2 * depth, "");
    printf(depth > 0 ? "%c" : "%c\n", bracket);
    has_item = true;
}

void json_text(const char *key, const char *text)
{
    begin_item(key);
    if (text)
        write_string(text);
    else
        printf("null");
}

void json_number(const char *key, long number)
{
    begin_item(key);
    printf("%ld", number);
}

void json_truth(const char *key, bool truth)
{
    begin_item(key);
    printf("%s", truth ? "true" : "false");
}
