/* Printing expressions. */
#include "base/util.h"
#include "compile/print/printer.h"

enum { ANY = -1, CHOICE = 0, UNARY = SLY_UNARY_PRECEDENCE, POSTFIX };

static void print_operand(sly_printer *out, const char *before, sly_expr *operand, int precedence, const char *after)
{
    SLY_PUT(out, "%s", before);
    sly_print_value(out, operand, precedence);
    SLY_PUT(out, "%s", after);
}

/* The context, and the number of a place that can report a fault. */
static void print_site(sly_printer *out, const sly_token *where, const char *condition)
{
    sly_text *const sites = &out->translation->sites;
    SLY_PUT(out, "sley_here, %d, ", out->site_count++);
    sly_text_format(sites, "%s:%d%c", where->file, where->line, '\0');
    sly_text_add_bytes(sites, condition, strlen(condition) + 1);
}

bool sly_is_stored_pointer(const sly_object *object)
{
    return sly_is_pointer(object->type) && (object->is_addressed || object->is_static);
}

static bool is_stored_pointer(const sly_expr *place)
{
    return place->kind == SLY_EXPR_OBJECT ? sly_is_stored_pointer(place->object) : sly_is_pointer(place->type);
}

static const char *member_for(unsigned spaces)
{
    static const char *const names[] = {"in_constant", "in_global", "in_shared", "in_private"};
    if (sly_is_generic(spaces))
        return "bits";
    return names[spaces ? __builtin_ctz(spaces) : 3];
}

void sly_print_place(sly_printer *out, sly_expr *place)
{
    if (place->kind == SLY_EXPR_OBJECT) {
        if (place->object->is_static)
            sly_print_static(out, place->object);
        else
            SLY_PUT(out, "%s", place->object->printed_name);
        return;
    }
    sly_expr *const first = place->operands[0];
    if (place->kind == SLY_EXPR_DEREFERENCE && first->kind == SLY_EXPR_BINARY && first->operation == SLY_OP_ADD) {
        sly_print_value(out, first->operands[0], UNARY);
        print_operand(out, "[", first->operands[1], ANY, "]");
    } else if (place->kind == SLY_EXPR_DEREFERENCE) {
        print_operand(out, "(*", first, UNARY - 1, ")");
    } else if (place->kind == SLY_EXPR_MEMBER) {
        sly_print_place(out, first);
        SLY_PUT(out, ".%s", sly_member_name(out, place->member));
    } else if (place->kind == SLY_EXPR_SUBSCRIPT) {
        sly_print_place(out, first);
        print_operand(out, "[", place->operands[1], ANY, "]");
    } else if (place->kind == SLY_EXPR_FIELD) {
        SLY_PUT(out, "sley_field(%s, ", sly_stored_type(out, place->type));
        print_operand(out, "", first, ANY, ", ");
        print_operand(out, "", place->operands[1], ANY, ")");
    } else if (place->stage && place->stage->is_used) {
        SLY_PUT(out, "sley_staged(%d, %s, %s, ", out->loop->number, sly_stored_type(out, place->type),
                place->stage->registers->printed_name);
        print_operand(out, "", first, ANY, ")");
    } else {
        const bool is_checked = out->translation->dialect.checks_bounds && !place->is_array_start;
        SLY_PUT(out, "%s(%s, ", is_checked ? "sley_checked_at" : "sley_at", sly_stored_type(out, place->type));
        if (is_checked)
            print_site(out, place->where, "");
        print_operand(out, "", first, ANY, ")");
    }
}

/* For reading or writing it. */
static void print_access(sly_printer *out, sly_expr *place)
{
    const bool is_volatile = (place->type->qualifiers & SLY_VOLATILE) && sly_is_arithmetic(place->type);
    if (is_volatile)
        SLY_PUT(out, "(*(volatile %s%s *)&", sly_space_name(sly_spaces_of_place(place)),
                sly_stored_type(out, place->type));
    sly_print_place(out, place);
    if (is_volatile)
        sly_put(out, ")");
    if (is_stored_pointer(place))
        SLY_PUT(out, ".%s", member_for(place->spaces));
}

static void print_cast(sly_printer *out, const sly_expr *to)
{
    SLY_PUT(out, "(%s)", sly_value_type(out, to->type, to->spaces));
}

static void print_as_bits(sly_printer *out, sly_expr *pointer)
{
    if (pointer->spaces == SLY_IN_PRIVATE)
        print_operand(out, "sley_local_address(", pointer, ANY, ")");
    else
        print_operand(out, "(unsigned long)", pointer, UNARY - 1, "");
}

static void print_conversion(sly_printer *out, sly_expr *expr)
{
    sly_expr *const operand = expr->operands[0];
    const bool are_pointers = sly_is_pointer(expr->type) && sly_is_pointer(operand->type);
    if (are_pointers && sly_is_generic(expr->spaces) != sly_is_generic(operand->spaces)) {
        const unsigned space = sly_is_generic(expr->spaces) ? operand->spaces : expr->spaces;
        print_cast(out, expr);
        SLY_PUT(out, "sley_toggle_space(%d, ", __builtin_ctz(space));
        print_as_bits(out, operand);
        sly_put(out, ")");
        return;
    }
    print_cast(out, expr);
    if (sly_is_pointer(operand->type) && !are_pointers) {
        print_as_bits(out, operand);
        return;
    }
    /* A compiler may take a cast to the member's own type for a promise that it is aligned. */
    if (operand->kind == SLY_EXPR_ADDRESS && sly_is_misaligned(operand->operands[0])) {
        sly_print_misaligned_address(out, operand->operands[0]);
        return;
    }
    if (sly_is_pointer(expr->type) && !are_pointers)
        sly_put(out, operand->type->is_signed ? "(long)" : "(unsigned long)");
    sly_print_value(out, operand, UNARY - 1);
}

/* A generic pointer is an integer. */
static void print_generic_arithmetic(sly_printer *out, sly_expr *expr)
{
    sly_expr *const left = expr->operands[0], *const right = expr->operands[1];
    const sley_index size = sly_max(1, sly_size_of(left->type->base));
    if (sly_is_pointer(right->type)) {
        print_operand(out, "((long)(", left, UNARY - 1, " - ");
        sly_print_value(out, right, UNARY - 1);
        SLY_PUT(out, ") / %jd)", size);
    } else {
        print_operand(out, "(", left, UNARY - 1, expr->operation == SLY_OP_ADD ? " + " : " - ");
        print_operand(out, "(sley_generic)", right, UNARY - 1, "");
        SLY_PUT(out, " * %jd)", size);
    }
}

static bool is_generic_arithmetic(const sly_expr *expr)
{
    return sly_is_generic(expr->operands[0]->spaces) && !sly_compares(expr->operation);
}

static void print_binary(sly_printer *out, sly_expr *expr)
{
    const sly_operation_syntax *const syntax = &sly_operations[expr->operation];
    if (is_generic_arithmetic(expr)) {
        print_generic_arithmetic(out, expr);
        return;
    }
    sly_print_value(out, expr->operands[0], syntax->precedence - 1);
    SLY_PUT(out, " %s ", syntax->text);
    sly_print_value(out, expr->operands[1], syntax->precedence);
}

static void print_arguments(sly_printer *out, const sly_expr *call, bool follows_another)
{
    for (int k = 0; k < call->count; k++)
        print_operand(out, follows_another || k > 0 ? ", " : "", call->operands[k], ANY, "");
    sly_put(out, ")");
}

/* CUDA's printf has a * for a width, but not for a precision. OpenCL's has neither. */
static void refuse_stars(const sly_printer *out, const sly_expr *call)
{
    const bool is_opencl = out->translation->dialect.language == SLY_OPENCL;
    for (const char *at = call->text; (at = strchr(at, '%')); at++) {
        at += 1 + strspn(at + 1, "-+ #0123456789");
        if (*at == '*' && is_opencl)
            sly_refuse(out->arena, call->where, "OpenCL's printf has no * for a number's width: write the width");
        at += *at == '*';
        if (sly_starts_with(at, ".*"))
            sly_refuse(out->arena, call->where,
                       "a GPU's printf has no * for a number's precision: write the precision");
    }
}

/* OpenCL's modifier for 64 bits is l. */
static const char *without_long_long(sly_arena *arena, const char *format)
{
    char *const shorter = sly_allocate_in(arena, strlen(format) + 1), *end = shorter;
    for (const char *at = format; *at;) {
        const size_t length = *at == '%' ? 2 + strspn(at + 1, "-+ #0123456789.*") : 1;
        end = (char *)memcpy(end, at, length) + length;
        at += length + (length > 1 && at[length - 1] == 'l');
    }
    return shorter;
}

static void print_printf(sly_printer *out, const sly_expr *call)
{
    const bool is_opencl = out->translation->dialect.language == SLY_OPENCL;
    const char *const format = is_opencl ? without_long_long(out->arena, call->text) : call->text;
    refuse_stars(out, call);
    sly_put(out, "printf(");
    sly_print_string(out, (const unsigned char *)format, strlen(format));
    print_arguments(out, call, true);
}

static void print_library_call(sly_printer *out, const sly_expr *call)
{
    const sly_builtin *const builtin = call->builtin;
    const sly_dialect *const dialect = &out->translation->dialect;
    const bool classifies = builtin->signature[0] && builtin->signature[1] == 'g';
    if (builtin->kind == SLY_BUILTIN_ATOMIC && call->type->size == 8 && dialect->lacks_long_atomics)
        sly_refuse_feature(out->arena, call->where,
                           "the device lacks 64-bit atomics (cl_khr_int64_base_atomics): use 32 bits");
    if (builtin->kind == SLY_BUILTIN_PURE && sly_is_integer(call->type))
        SLY_PUT(out, "(%s)%s", sly_stored_type(out, call->type), classifies ? "!!" : "");
    else if (sly_is_floating(call->type))
        (void)sly_stored_type(out, call->type);
    SLY_PUT(out, "%s(", builtin->device_name ? builtin->device_name : builtin->name);
    print_arguments(out, call, false);
}

static void print_builtin(sly_printer *out, sly_expr *call)
{
    const char *const name = call->builtin->device_name;
    switch (call->builtin->kind) {
    case SLY_BUILTIN_POSITION:
    case SLY_BUILTIN_INSIDE:
        sly_print_value(out, call->operands[call->count - 1], UNARY);
        break;
    case SLY_BUILTIN_SIZE:
        SLY_PUT(out, "%s(", call->operands[0]->type->kind == SLY_C_VIEW ? name : "sley_count_of");
        print_arguments(out, call, false);
        break;
    case SLY_BUILTIN_RECORD:
        SLY_PUT(out, "%s(%s", name, out->translation->dialect.checks_bounds ? "" : "0, 0, ");
        if (out->translation->dialect.checks_bounds)
            print_site(out, call->where, "");
        print_arguments(out, call, false);
        break;
    case SLY_BUILTIN_ASSERT:
    case SLY_BUILTIN_REQUIRE:
        SLY_PUT(out, "%s(", name);
        print_site(out, call->where, call->text);
        print_arguments(out, call, false);
        break;
    case SLY_BUILTIN_STOPPED:
    case SLY_BUILTIN_RESUME:
        SLY_PUT(out, "%s(sley_here)", name);
        break;
    case SLY_BUILTIN_SCHEDULE:
        SLY_PUT(out, "%s(sley_here", name);
        print_arguments(out, call, true);
        break;
    case SLY_BUILTIN_PRINT:
        print_printf(out, call);
        break;
    default:
        print_library_call(out, call);
    }
}

/* A table is const on the device, and a literal is an address already. */
static void print_address(sly_printer *out, sly_expr *expr)
{
    sly_expr *const place = expr->operands[0];
    const sly_expr *const root = sly_root_of(place);
    const bool is_static = root->kind == SLY_EXPR_OBJECT && root->object->is_static;
    const bool is_whole_array = place->kind == SLY_EXPR_OBJECT && place->type->kind == SLY_C_ARRAY;
    if (is_static || is_whole_array || sly_is_misaligned(place))
        print_cast(out, expr);
    if (sly_is_misaligned(place)) {
        sly_print_misaligned_address(out, place);
        return;
    }
    sly_put(out, is_whole_array ? "" : "&");
    sly_print_place(out, place);
}

static int precedence_of(const sly_expr *expr)
{
    if (expr->kind == SLY_EXPR_BINARY)
        return is_generic_arithmetic(expr) ? POSTFIX : sly_operations[expr->operation].precedence;
    if (expr->kind == SLY_EXPR_CHOICE)
        return CHOICE;
    const bool has_prefix = expr->kind == SLY_EXPR_ADDRESS || expr->kind == SLY_EXPR_CONVERT ||
                            expr->kind == SLY_EXPR_UNARY || expr->kind == SLY_EXPR_BUILTIN ||
                            (sly_is_lvalue(expr) && is_stored_pointer(expr));
    return has_prefix ? UNARY : POSTFIX;
}

static void print_bare(sly_printer *out, sly_expr *expr)
{
    switch (expr->kind) {
    case SLY_EXPR_CONSTANT:
        sly_print_constant(out, expr, false);
        break;
    case SLY_EXPR_ADDRESS:
        print_address(out, expr);
        break;
    case SLY_EXPR_CONVERT:
        print_conversion(out, expr);
        break;
    case SLY_EXPR_UNARY:
        print_operand(out, sly_operations[expr->operation].text, expr->operands[0], UNARY, "");
        break;
    case SLY_EXPR_BINARY:
        print_binary(out, expr);
        break;
    case SLY_EXPR_CHOICE:
        print_operand(out, "", expr->operands[0], CHOICE, " ? ");
        print_operand(out, "", expr->operands[1], CHOICE, " : ");
        sly_print_value(out, expr->operands[2], ANY);
        break;
    case SLY_EXPR_CALL:
        SLY_PUT(out, "%s(%s", expr->function->printed_name, out->translation->has_context ? "sley_here" : "");
        print_arguments(out, expr, out->translation->has_context);
        break;
    case SLY_EXPR_BUILTIN:
        print_builtin(out, expr);
        break;
    default:
        if (is_stored_pointer(expr))
            print_cast(out, expr);
        if (sly_is_misaligned(expr))
            sly_print_misaligned_load(out, expr);
        else
            print_access(out, expr);
    }
}

void sly_print_value(sly_printer *out, sly_expr *expr, int precedence)
{
    const bool needs_brackets = precedence_of(expr) <= precedence;
    sly_step(out->arena, 8);
    out->where = expr->where;
    sly_put(out, needs_brackets ? "(" : "");
    print_bare(out, expr);
    sly_put(out, needs_brackets ? ")" : "");
}

void sly_print_assignment(sly_printer *out, sly_expr *place, sly_operation operation, sly_expr *value)
{
    if (sly_is_misaligned(place)) {
        sly_print_misaligned_store(out, place, operation, value);
        return;
    }
    print_access(out, place);
    SLY_PUT(out, " %s= ", sly_operations[operation].text);
    sly_print_value(out, value, ANY);
}
