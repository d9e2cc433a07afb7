/* The names of things in generated code. */
#include "base/util.h"
#include "compile/print/printer.h"

enum { BUCKETS = 4096 };

typedef struct usage {
    const char *text;
    int globals, locals;
    const sly_function *function; /* that has those locals */
} usage;

static usage *usage_of(sly_printer *out, const char *text)
{
    if (!out->names)
        out->names = SLY_NEW_ARRAY(out->arena, sly_list, BUCKETS);
    sly_list *const bucket = &out->names[sly_hash(text, strlen(text)) % BUCKETS];
    sly_step(out->arena, (size_t)bucket->count);
    for (int k = 0; k < bucket->count; k++)
        if (strcmp(((const usage *)bucket->items[k])->text, text) == 0)
            return bucket->items[k];
    usage *const added = SLY_NEW(out->arena, usage);
    added->text = text;
    sly_add_item(out->arena, bucket, added);
    return added;
}

bool sly_is_first_mention(sly_printer *out, const char *text)
{
    return usage_of(out, text)->globals++ == 0;
}

static bool is_plain(char byte)
{
    return byte != '$' && byte != '\\' && !(byte & 0x80);
}

void sly_add_device_name(sly_text *text, const char *name)
{
    bool needs_prefix = name[0] == '_';
    for (const char *at = name; *at; at++)
        needs_prefix |= !is_plain(*at);
    sly_text_add(text, needs_prefix ? "sley_x" : "");
    for (const char *at = name; *at; at++)
        sly_text_format(text, is_plain(*at) ? "%c" : "_%02x", (unsigned char)*at);
}

static const char *device_name(sly_printer *out, const char *name)
{
    sly_text *const scratch = &out->sections->name;
    scratch->size = 0;
    sly_add_device_name(scratch, name);
    if (scratch->failed)
        sly_run_out_of_memory(out->arena);
    return sly_format_in(out->arena, "%s", scratch->data);
}

static const char *numbered(sly_printer *out, const char *base, int number)
{
    return number > 1 ? sly_format_in(out->arena, "%s_%d", base, number) : sly_format_in(out->arena, "%s_", base);
}

const char *sly_global_name(sly_printer *out, const char *name)
{
    usage *const used = usage_of(out, device_name(out, name));
    return numbered(out, used->text, ++used->globals);
}

/* All that are global, but for structs' tags, have been named by now. */
const char *sly_local_name(sly_printer *out, const char *name)
{
    usage *const used = usage_of(out, device_name(out, name));
    if (used->function != out->function) {
        used->function = out->function;
        used->locals = used->globals;
    }
    return numbered(out, used->text, ++used->locals);
}

const char *sly_member_name(sly_printer *out, const sly_member *member)
{
    if (member->is_filler)
        return sly_format_in(out->arena, "sley_bytes_at_%jd", member->offset);
    if (!member->name)
        return sly_format_in(out->arena, "sley_part_%d", member->number);
    return numbered(out, device_name(out, member->name), 1);
}
