/* The misaligned members of packed structs. NVRTC ignores `packed`, so no device's compiler is given it: such a member
 * is an array of bytes, and a value is copied to or from those. */
#include "base/util.h"
#include "compile/print/printer.h"

enum { ANY = -1 };

static void print_sum(sly_printer *out, sly_expr *place)
{
    if (!sly_is_misaligned(place->operands[0])) {
        sly_print_place(out, place);
        return;
    }
    print_sum(out, place->operands[0]);
    if (place->kind == SLY_EXPR_MEMBER) {
        SLY_PUT(out, " + %jd", place->member->offset);
    } else {
        SLY_PUT(out, " + %jdL * ", sly_size_of(place->type));
        sly_print_value(out, place->operands[1], SLY_UNARY_PRECEDENCE - 1);
    }
}

void sly_print_misaligned_address(sly_printer *out, sly_expr *place)
{
    sly_put(out, "(");
    print_sum(out, place);
    sly_put(out, ")");
}

static void define_copies(sly_printer *out, const char *type, const char *suffix, unsigned space)
{
    sly_text *const text = &out->sections->types;
    sly_text_format(text,
                    "sley_overloaded %s sley_load_%s(const %sunsigned char *from) {\n"
                    "    %s value;\n"
                    "    sley_memcpy((unsigned char *)&value, from, sizeof value);\n"
                    "    return value;\n"
                    "}\n",
                    type, suffix, sly_space_name(space), type);
    if (space != SLY_IN_CONSTANT)
        sly_text_format(text,
                        "sley_overloaded void sley_store_%s(%sunsigned char *to, %s value) {\n"
                        "    sley_memcpy(to, (unsigned char *)&value, sizeof value);\n"
                        "}\n",
                        suffix, sly_space_name(space), type);
}

/* Defines the functions that load and store the place's type, and returns the end of their names. */
static const char *copies_for(sly_printer *out, const sly_expr *place)
{
    static const unsigned spaces[] = {SLY_IN_PRIVATE, SLY_IN_CONSTANT, SLY_IN_GLOBAL, SLY_IN_SHARED};
    const int space_count = out->translation->dialect.language == SLY_OPENCL ? SLY_LENGTH(spaces) : 1;
    const char *const type = sly_value_type(out, place->type, place->spaces);
    const char *const suffix = sly_format_in(out->arena, "misaligned_%016jx", sly_hash(type, strlen(type)));
    if (sly_is_first_mention(out, suffix))
        for (int k = 0; k < space_count; k++)
            define_copies(out, type, suffix, spaces[k]);
    return suffix;
}

void sly_print_misaligned_load(sly_printer *out, sly_expr *place)
{
    SLY_PUT(out, "sley_load_%s", copies_for(out, place));
    sly_print_misaligned_address(out, place);
}

void sly_print_misaligned_store(sly_printer *out, sly_expr *place, sly_operation operation, sly_expr *value)
{
    SLY_PUT(out, "sley_store_%s(", copies_for(out, place));
    print_sum(out, place);
    sly_put(out, ", ");
    if (operation != SLY_OP_NONE) {
        sly_print_misaligned_load(out, place);
        SLY_PUT(out, " %s ", sly_operations[operation].text);
    }
    sly_print_value(out, value, operation == SLY_OP_NONE ? ANY : sly_operations[operation].precedence);
    sly_put(out, ")");
}
