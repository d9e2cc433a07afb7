#include "json.h"

#include "base/json.h"

#include <stdio.h>

static int depth;
static bool has_item;

static void write_string(const char *string)
{
    sly_text quoted = {0};
    sly_text_add_json(&quoted, string);
    sley_must(sly_report("sley", sly_text_status(&quoted)));
    printf("%s", quoted.data);
    sly_text_free(&quoted);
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

void json_number(const char *key, sley_index number)
{
    begin_item(key);
    printf("%jd", number);
}

void json_truth(const char *key, bool truth)
{
    begin_item(key);
    printf("%s", truth ? "true" : "false");
}
