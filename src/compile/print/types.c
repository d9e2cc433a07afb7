/* Printing types. No qualifier is printed: the host compiler has checked `const`, and `volatile` goes on each access.
 */
#include "base/util.h"
#include "compile/print/printer.h"

const char *sly_space_name(unsigned space)
{
    switch (space) {
    case SLY_IN_CONSTANT:
        return "sley_constant ";
    case SLY_IN_GLOBAL:
        return "sley_global ";
    case SLY_IN_SHARED:
        return "sley_shared ";
    default:
        return "";
    }
}

static const char *number_name(sly_printer *out, const sly_ctype *type)
{
    static const char *const integers[2][4] = {{"unsigned char", "unsigned short", "unsigned", "unsigned long"},
                                               {"signed char", "short", "int", "long"}};
    const sly_dialect *const dialect = &out->translation->dialect;
    if (type->kind == SLY_C_BOOL)
        return "sley_bool";
    if (sly_is_integer(type))
        return integers[type->is_signed][sly_log2(type->size)];
    if (type->kind == SLY_C_LONG_DOUBLE)
        sly_refuse(out->arena, out->where, "long double can't be used in device code: write double");
    if (type->kind == SLY_C_DOUBLE && dialect->lacks_doubles)
        sly_refuse_feature(
            out->arena, out->where,
            "this needs double precision, which %s lacks (cl_khr_fp64): use float, constants such as 0.5f "
            "and functions such as sqrtf",
            dialect->device);
    return type->kind == SLY_C_FLOAT ? "float" : "double";
}

/* The alignment goes on the first member: after the closing brace, NVRTC would copy the struct in scalars. */
static void define_struct(sly_printer *out, const sly_tag *tag)
{
    const char **const members = SLY_NEW_ARRAY(out->arena, const char *, tag->storage.count);
    sly_text *const text = &out->sections->types;
    int natural = 1;
    for (int k = 0; k < tag->storage.count; k++) {
        const sly_member *const member = tag->storage.items[k];
        members[k] = sly_stored_declaration(out, member->type, sly_member_name(out, member));
        natural = (int)sly_max(natural, sly_natural_alignment(member->type));
    }
    const char *const aligned =
        tag->alignment > natural ? sly_format_in(out->arena, " __attribute__((aligned(%d)))", tag->alignment) : "";
    sly_text_format(text, "%s {\n", tag->printed_name);
    sly_text_format(text, "    %s%s;\n", tag->storage.count > 0 ? members[0] : "char sley_nothing", aligned);
    for (int k = 1; k < tag->storage.count; k++)
        sly_text_format(text, "    %s;\n", members[k]);
    sly_text_add(text, "};\n");
}

static const char *struct_name(sly_printer *out, sly_tag *tag)
{
    if (tag->printed_name)
        return tag->printed_name;
    tag->printed_name = sly_format_in(out->arena, "%s %s", tag->is_union ? "union" : "struct",
                                      sly_global_name(out, tag->name ? tag->name : "unnamed"));
    if (tag->is_complete)
        define_struct(out, tag);
    else
        sly_text_format(&out->sections->types, "%s;\n", tag->printed_name);
    return tag->printed_name;
}

const char *sly_stored_declaration(sly_printer *out, const sly_ctype *type, const char *name)
{
    for (; type->kind == SLY_C_ARRAY; type = type->base)
        name = sly_format_in(out->arena, "%s[%jd]", name, sly_max(type->length, 1));
    return sly_format_in(out->arena, "%s %s", sly_stored_type(out, type), name);
}

/* An array gets a typedef, so that every type is one name. */
static const char *array_name(sly_printer *out, const sly_ctype *type)
{
    const char *const shape = sly_stored_declaration(out, type, "");
    const char *const name = sly_format_in(out->arena, "sley_array_%016jx", sly_hash(shape, strlen(shape)));
    const char *const declaration = sly_stored_declaration(out, type, name);
    if (sly_is_first_mention(out, name))
        sly_text_format(&out->sections->types, "typedef %s;\n", declaration);
    return name;
}

const char *sly_stored_type(sly_printer *out, const sly_ctype *type)
{
    switch (type->kind) {
    case SLY_C_VOID:
    case SLY_C_FUNCTION:
        return "void";
    case SLY_C_POINTER:
        return "sley_pointer";
    case SLY_C_ARRAY:
        return type->scale ? sly_stored_type(out, type->base) : array_name(out, type);
    case SLY_C_STRUCT:
        return struct_name(out, type->tag);
    case SLY_C_VIEW:
        return "sley_view";
    case SLY_C_RECORD:
        return "sley_record_ref";
    case SLY_C_RECORDS:
        return "sley_record_view";
    default:
        return number_name(out, type);
    }
}

const char *sly_value_type(sly_printer *out, const sly_ctype *type, unsigned spaces)
{
    if (!sly_is_pointer(type))
        return sly_stored_type(out, type);
    if (sly_is_generic(spaces))
        return "sley_generic";
    return sly_format_in(out->arena, "%s%s *", sly_space_name(spaces), sly_stored_type(out, type->base));
}
