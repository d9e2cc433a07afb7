/* C's rules for the types of operands, and the conversions that they imply. */
#include "base/util.h"
#include "compile/parse/complex.h"

static const char *spell(sly_parser *in, const sly_expr *expr)
{
    return sly_spell_type(in->arena, expr->type);
}

static _Noreturn void refuse_operand(sly_parser *in, const sly_token *where, const sly_expr *operand)
{
    sly_refuse(in->arena, where, "%s can't take %s", where->spelling->text, spell(in, operand));
}

/* A conversion that stays in the tree even if it changes nothing. */
static sly_expr *marked_conversion(sly_parser *in, sly_expr *value, const sly_ctype *type)
{
    return sly_new_expr(in->arena, value->where, SLY_EXPR_CONVERT, sly_unqualified(in->arena, type), 1, &value);
}

/* The bit-field that the value was read from, or assigned to; else NULL. */
static const sly_member *bit_field_of(const sly_expr *value)
{
    if (value->kind == SLY_EXPR_ASSIGN)
        value = value->operands[0];
    else if (value->kind == SLY_EXPR_COMMA)
        return bit_field_of(value->operands[1]);
    return sly_is_bit_field(value) ? value->member : NULL;
}

/* A const scalar with a constant value is that constant. */
static sly_expr *known_value(sly_parser *in, const sly_expr *lvalue)
{
    const sly_object *const object = lvalue->object;
    const sly_expr *const value = object->initializer ? object->initializer->value : NULL;
    if (!value || !sly_is_constant(value) || (object->type->qualifiers & (SLY_CONST | SLY_VOLATILE)) != SLY_CONST)
        return NULL;
    sly_expr *const copy = sly_with_operands(in->arena, value, NULL);
    copy->where = lvalue->where;
    return copy;
}

/* An array whose type doesn't say where it ends. */
static bool is_open_array(const sly_expr *expr)
{
    return expr->kind == SLY_EXPR_DEREFERENCE && expr->type->kind == SLY_C_ARRAY &&
           (expr->type->scale || expr->type->length <= 0);
}

static sly_expr *as_pointer_to(sly_parser *in, sly_expr *pointer, const sly_ctype *base)
{
    return sly_converted(in->arena, pointer, sly_derive(in->arena, pointer->where, SLY_C_POINTER, base, 0));
}

sly_expr *sly_value_of(sly_parser *in, sly_expr *expr)
{
    if (is_open_array(expr))
        return as_pointer_to(in, expr->operands[0], expr->type->base);
    if (expr->type->kind == SLY_C_FUNCTION)
        sly_refuse_function_pointer(in, expr->where);
    if (expr->type->kind == SLY_C_ARRAY)
        return sly_address_of(in->arena, expr->where,
                              sly_subscript(in->arena, expr, sly_long(in->arena, expr->where, 0)));
    if (expr->type->kind == SLY_C_STRUCT)
        sly_complete(in, expr->where, expr->type);
    sly_expr *const constant = expr->kind == SLY_EXPR_OBJECT ? known_value(in, expr) : NULL;
    return constant ? constant : expr;
}

static const sly_ctype *promoted_type(const sly_expr *value)
{
    const sly_member *const field = bit_field_of(value);
    if (field && field->width <= 32)
        return sly_basic(field->width == 32 && !field->type->is_signed ? SLY_C_UINT : SLY_C_INT);
    return sly_is_integer(value->type) && value->type->kind < SLY_C_INT ? sly_basic(SLY_C_INT) : value->type;
}

sly_expr *sly_promoted(sly_parser *in, sly_expr *expr)
{
    sly_expr *const value = sly_value_of(in, expr);
    return sly_converted(in->arena, value, promoted_type(value));
}

sly_expr *sly_condition_of(sly_parser *in, sly_expr *expr)
{
    sly_expr *const value = sly_value_of(in, expr);
    if (sly_is_complex(value->type))
        return sly_truth_of(in->arena, sly_convert_complex(in, value, sly_basic(SLY_C_BOOL)));
    if (!sly_is_scalar(value->type))
        sly_refuse(in->arena, value->where, "%s is neither true nor false", spell(in, value));
    return sly_truth_of(in->arena, value);
}

static const sly_ctype *common_type(const sly_expr *left, const sly_expr *right)
{
    const sly_ctype *const a = promoted_type(left), *const b = promoted_type(right);
    const sly_ctype *const higher = a->kind > b->kind ? a : b, *const lower = a->kind > b->kind ? b : a;
    const bool loses_sign =
        sly_is_integer(higher) && higher->is_signed && !lower->is_signed && lower->size == higher->size;
    return sly_basic(higher->kind + loses_sign);
}

/* The host compiler only warns of a wrong view, as there it is a pointer in disguise. */
static sly_expr *converted_handle(sly_parser *in, sly_expr *value, const sly_ctype *type)
{
    const sly_ctype *const given = value->type;
    if (given->kind != type->kind || given->length != type->length || !sly_are_alike(given->base, type->base) ||
        (given->base->qualifiers & ~type->base->qualifiers & SLY_CONST))
        sly_refuse_everywhere(in->arena, value->where, "this is %s, but %s is needed", spell(in, value),
                              sly_spell_type(in->arena, type));
    return value;
}

sly_expr *sly_as_if_assigned(sly_parser *in, sly_expr *expr, const sly_ctype *type)
{
    sly_expr *const value = sly_value_of(in, expr);
    if (sly_is_handle(type) && sly_is_handle(value->type))
        return converted_handle(in, value, type);
    if (sly_is_complex(type) || sly_is_complex(value->type))
        return sly_convert_complex(in, value, type);
    const bool mixes_pointer_and_real = (sly_is_pointer(type) && sly_is_floating(value->type)) ||
                                        (sly_is_floating(type) && sly_is_pointer(value->type));
    const bool are_scalars = sly_is_scalar(type) && sly_is_scalar(value->type) && !mixes_pointer_and_real;
    if (!are_scalars && (!type->tag || type->tag != value->type->tag))
        sly_refuse(in->arena, value->where, "this is %s, but %s is needed", spell(in, value),
                   sly_spell_type(in->arena, type));
    return sly_converted(in->arena, value, type);
}

sly_expr *sly_cast(sly_parser *in, sly_expr *expr, const sly_ctype *type)
{
    if (type->kind == SLY_C_VOID)
        return expr->type->kind == SLY_C_VOID ? expr : marked_conversion(in, expr, type);
    sly_expr *const value = sly_as_if_assigned(in, expr, type);
    return bit_field_of(value) ? marked_conversion(in, value, type) : value;
}

static sly_expr *dereference(sly_parser *in, const sly_token *where, sly_expr *expr)
{
    sly_expr *const pointer = sly_value_of(in, expr);
    if (!sly_is_pointer(pointer->type))
        refuse_operand(in, where, pointer);
    if (pointer->type->base->kind == SLY_C_FUNCTION)
        sly_refuse_function_pointer(in, where);
    return pointer->kind == SLY_EXPR_ADDRESS ? pointer->operands[0] : sly_dereference(in->arena, where, pointer);
}

static sly_expr *address_of(sly_parser *in, const sly_token *where, sly_expr *operand)
{
    if (!sly_is_lvalue(operand) || sly_is_bit_field(operand))
        sly_refuse(in->arena, where, "this value has no address");
    if (operand->kind == SLY_EXPR_DEREFERENCE)
        return operand->operands[0];
    if (operand->kind == SLY_EXPR_OBJECT && operand->object->space == SLY_IN_SHARED)
        sly_refuse_everywhere(in->arena, where,
                              "on the CPU a shared array's name is a pointer: write it without the &");
    if (operand->kind == SLY_EXPR_LITERAL && !in->at.function && !in->at.unevaluated) {
        sly_make_static(in, operand->object);
        operand->kind = SLY_EXPR_OBJECT;
    }
    return sly_address_of(in->arena, where, operand);
}

/* gcc computes with a bit-field of 33 to 63 bits in that many bits, and clang in 64. */
static void refuse_narrow_arithmetic(sly_parser *in, const sly_expr *operand, const sly_expr *other)
{
    const sly_member *const field = bit_field_of(operand);
    const bool other_is_wide =
        other && !bit_field_of(other) && (sly_is_floating(other->type) || other->type->size == 8);
    if (field && field->width > 32 && field->width < 64 && !other_is_wide && sly_host_has(in, SLEY_KERNEL_IS_GCC_) &&
        !sly_host_has(in, SLEY_KERNEL_IS_CPLUSPLUS_))
        sly_refuse(in->arena, operand->where, "gcc would compute this in %d bits: cast %s to a 64-bit type first",
                   field->width, field->name);
}

sly_expr *sly_apply_unary(sly_parser *in, const sly_token *token, sly_expr *operand)
{
    if (sly_is(token, "*") || sly_is(token, "->"))
        return dereference(in, token, operand);
    if (sly_is(token, "&"))
        return address_of(in, token, operand);
    if (sly_is(token, "!"))
        return sly_unary(in->arena, token, SLY_OP_NOT, sly_condition_of(in, operand));
    if (sly_is_complex(operand->type))
        return sly_complex_unary(in, token, operand);
    refuse_narrow_arithmetic(in, operand, NULL);
    sly_expr *const value = sly_promoted(in, operand);
    if (sly_is(token, "~") ? !sly_is_integer(value->type) : !sly_is_arithmetic(value->type))
        refuse_operand(in, token, value);
    return sly_is(token, "+")
               ? value
               : sly_unary(in->arena, token, sly_is(token, "-") ? SLY_OP_NEGATE : SLY_OP_COMPLEMENT, value);
}

static void complete_pointee(sly_parser *in, const sly_token *where, const sly_expr *pointer)
{
    if (pointer->type->base->kind != SLY_C_VOID)
        sly_complete(in, where, pointer->type->base);
}

/* Between a count of what the pointer points to, and one in the units of its type: see sly_ctype's `scale`. */
static sly_expr *scaled(sly_parser *in, sly_operation operation, sly_expr *count, const sly_expr *pointer)
{
    sly_object *const scale = pointer->type->base->scale;
    return scale ? sly_binary(in->arena, count->where, operation, count, sly_use_of(in->arena, count->where, scale))
                 : count;
}

static sly_expr *apply_to_pointers(sly_parser *in, const sly_token *where, sly_operation operation, sly_expr *left,
                                   sly_expr *right)
{
    if (sly_compares(operation)) {
        const sly_ctype *const type = sly_is_pointer(left->type) ? left->type : right->type;
        return sly_binary(in->arena, where, operation, sly_as_if_assigned(in, left, type),
                          sly_as_if_assigned(in, right, type));
    }
    if (operation == SLY_OP_ADD && !sly_is_pointer(left->type))
        return apply_to_pointers(in, where, operation, right, left);
    if (!sly_is_pointer(left->type) || (operation != SLY_OP_ADD && operation != SLY_OP_SUBTRACT))
        refuse_operand(in, where, sly_is_pointer(left->type) ? left : right);
    complete_pointee(in, where, left);
    if (operation == SLY_OP_SUBTRACT && sly_is_pointer(right->type))
        return scaled(in, SLY_OP_DIVIDE,
                      sly_binary(in->arena, where, operation, left, sly_converted(in->arena, right, left->type)), left);
    if (!sly_is_integer(right->type))
        refuse_operand(in, where, right);
    return sly_binary(in->arena, where, operation, left,
                      scaled(in, SLY_OP_MULTIPLY, sly_converted(in->arena, right, sly_basic(SLY_C_INT64)), left));
}

static bool shifts(sly_operation operation)
{
    return operation == SLY_OP_SHIFT_LEFT || operation == SLY_OP_SHIFT_RIGHT;
}

/* The type in which an operation on two numbers is done. */
static const sly_ctype *operation_type(sly_parser *in, const sly_token *where, sly_operation operation,
                                       const sly_expr *left, const sly_expr *right)
{
    const bool needs_integers =
        operation == SLY_OP_REMAINDER || (operation >= SLY_OP_SHIFT_LEFT && operation <= SLY_OP_BIT_OR);
    if (needs_integers ? !sly_is_integer(left->type) : !sly_is_arithmetic(left->type))
        refuse_operand(in, where, left);
    if (needs_integers ? !sly_is_integer(right->type) : !sly_is_arithmetic(right->type))
        refuse_operand(in, where, right);
    return shifts(operation) ? sly_basic(promoted_type(left)->kind) : common_type(left, right);
}

static sly_expr *as_right_operand(sly_parser *in, sly_operation operation, sly_expr *right, const sly_ctype *type)
{
    return shifts(operation) ? sly_promoted(in, right) : sly_converted(in->arena, right, type);
}

/* Two signs of one type have the same value if they are set, and nothing that is set is 0. */
static void note_tests_of_signs(sly_operation operation, sly_expr *left, sly_expr *right)
{
    const bool are_both_calls = left->kind == SLY_EXPR_BUILTIN && right->kind == SLY_EXPR_BUILTIN && left->count == 1 &&
                                left->builtin == right->builtin &&
                                left->operands[0]->type->kind == right->operands[0]->type->kind;
    if ((operation == SLY_OP_EQUAL || operation == SLY_OP_UNEQUAL) &&
        (are_both_calls || sly_is_zero(left) || sly_is_zero(right)))
        left->is_only_tested = right->is_only_tested = true;
}

sly_expr *sly_apply_binary(sly_parser *in, const sly_token *where, sly_operation operation, sly_expr *left,
                           sly_expr *right)
{
    if (sly_short_circuits(operation))
        return sly_binary(in->arena, where, operation, sly_condition_of(in, left), sly_condition_of(in, right));
    left = sly_value_of(in, left);
    right = sly_value_of(in, right);
    if (sly_is_complex(left->type) || sly_is_complex(right->type))
        return sly_complex_binary(in, where, operation, left, right);
    if (sly_is_pointer(left->type) || sly_is_pointer(right->type))
        return apply_to_pointers(in, where, operation, left, right);
    const sly_ctype *const type = operation_type(in, where, operation, left, right);
    const bool stays_in_range =
        operation == SLY_OP_SHIFT_RIGHT ||
        (sly_is_constant(right) && (int64_t)right->integer >= 0 &&
         (sly_compares(operation) || operation == SLY_OP_BIT_AND || operation == SLY_OP_REMAINDER));
    if (!stays_in_range)
        refuse_narrow_arithmetic(in, left, shifts(operation) ? NULL : right);
    if (!shifts(operation))
        refuse_narrow_arithmetic(in, right, left);
    note_tests_of_signs(operation, left, right);
    return sly_binary(in->arena, where, operation, sly_converted(in->arena, left, type),
                      as_right_operand(in, operation, right, type));
}

sly_expr *sly_apply_assignment(sly_parser *in, const sly_token *where, sly_operation operation, sly_expr *place,
                               sly_expr *value, bool is_postfix)
{
    if (!sly_is_lvalue(sly_root_of(place)) || place->type->kind == SLY_C_ARRAY || (place->type->qualifiers & SLY_CONST))
        sly_refuse(in->arena, where, "what stands before %s can't be changed", where->spelling->text);
    if (operation == SLY_OP_NONE)
        return sly_assignment(in->arena, where, place,
                              sly_as_if_assigned(in, value, sly_complete(in, where, place->type)));

    const sly_ctype *type = place->type;
    value = sly_value_of(in, value);
    if (sly_is_complex(type) || sly_is_complex(value->type))
        return sly_complex_update(in, where, operation, place, value, is_postfix);
    if (sly_is_pointer(type) && sly_is_integer(value->type)) {
        value = apply_to_pointers(in, where, operation, place, value)->operands[1];
    } else {
        type = operation_type(in, where, operation, place, value);
        value = as_right_operand(in, operation, value, type);
    }
    sly_expr *const assignment = sly_assignment(in->arena, where, place, value);
    assignment->operation = operation;
    assignment->operation_type = type;
    assignment->is_postfix = is_postfix;
    return assignment;
}

static const sly_ctype *common_pointer(sly_parser *in, const sly_expr *yes, const sly_expr *no)
{
    if (!sly_is_pointer(no->type) || sly_is_zero(no))
        return sly_is_pointer(yes->type) ? yes->type : no->type;
    if (!sly_is_pointer(yes->type) || sly_is_zero(yes))
        return no->type;
    const sly_ctype *const a = yes->type->base, *const b = no->type->base;
    const sly_ctype *const base =
        sly_are_compatible(a, b) || (a->kind == SLY_C_ARRAY && b->kind == SLY_C_ARRAY) ? a : sly_basic(SLY_C_VOID);
    return sly_derive(in->arena, yes->where, SLY_C_POINTER,
                      sly_qualified(in->arena, base, a->qualifiers | b->qualifiers), 0);
}

static const sly_ctype *type_of_choice(sly_parser *in, const sly_expr *yes, const sly_expr *no)
{
    if (sly_is_arithmetic(yes->type) && sly_is_arithmetic(no->type))
        return common_type(yes, no);
    if (yes->type->kind == SLY_C_VOID || no->type->kind == SLY_C_VOID)
        return sly_basic(SLY_C_VOID);
    if (sly_is_complex(yes->type) || sly_is_complex(no->type))
        return sly_common_complex_type(in, yes->where, yes, no);
    if (sly_is_pointer(yes->type) || sly_is_pointer(no->type))
        return common_pointer(in, yes, no);
    return sly_is_handle(no->type) && (no->type->base->qualifiers & SLY_CONST) ? no->type : yes->type;
}

/* Without `yes` it is gcc's form, whose condition is also its value. */
sly_expr *sly_apply_choice(sly_parser *in, const sly_token *where, sly_expr *condition, sly_expr *yes, sly_expr *no)
{
    sly_stmts before = {0};
    if (!yes) {
        yes = condition = sly_promoted(in, condition);
        if (!sly_is_constant(condition)) {
            sly_object *const tested = sly_add_variable(in, &before, where, "tested", condition->type, condition);
            condition = sly_use_of(in->arena, where, tested);
            yes = sly_use_of(in->arena, where, tested);
        }
    }
    yes = sly_value_of(in, yes);
    no = sly_value_of(in, no);
    const sly_ctype *const type = type_of_choice(in, yes, no);
    sly_expr *const choice =
        sly_choice(in->arena, where, sly_condition_of(in, condition), sly_cast(in, yes, type), sly_cast(in, no, type));
    return before.first ? sly_after_statements(in, where, before, choice) : choice;
}

sly_expr *sly_apply_subscript(sly_parser *in, const sly_token *where, sly_expr *base, sly_expr *index)
{
    if (sly_is_handle(base->type))
        sly_refuse_everywhere(in->arena, where, "a view takes no [ ]: use sley_at");
    if (index->type->kind == SLY_C_ARRAY && sly_is_integer(base->type))
        return sly_apply_subscript(in, where, index, base);
    if (base->type->kind == SLY_C_ARRAY && !is_open_array(base) && sly_is_integer(index->type))
        return sly_subscript(in->arena, base, sly_as_if_assigned(in, index, sly_basic(SLY_C_INT64)));
    if (sly_is_zero(index) && sly_is_integer(index->type))
        return dereference(in, where, base);
    return dereference(in, where, sly_apply_binary(in, where, SLY_OP_ADD, base, index));
}

/* A packed struct whose one member is an array of these elements, longer than any in use. */
static const sly_ctype *packed_array_of(sly_parser *in, const sly_token *where, const sly_ctype *element)
{
    enum { MOST_BYTES = 1 << 30 };
    sly_tag *const tag = SLY_NEW(in->arena, sly_tag);
    sly_member *const items = SLY_NEW(in->arena, sly_member);
    sly_ctype *const type = SLY_NEW(in->arena, sly_ctype);
    *items = (sly_member){"items", where, .is_packed = true};
    items->type = sly_derive(in->arena, where, SLY_C_ARRAY, element, MOST_BYTES / sly_size_of(element));
    tag->where = where;
    sly_add_item(in->arena, &tag->members, items);
    sly_lay_out(in->arena, tag, 0, 0);
    *type = (sly_ctype){.kind = SLY_C_STRUCT, .tag = tag};
    return type;
}

/* A member without a size, such as a flexible array, is not in the device's struct, but has its address. */
static sly_expr *member_by_address(sly_parser *in, const sly_token *name, sly_expr *whole, const sly_member *member)
{
    if (!sly_is_lvalue(whole))
        sly_refuse(in->arena, name, "%s has no size, so device code can't take it from a value: use a variable",
                   name->spelling->text);
    sly_expr *const bytes = as_pointer_to(in, address_of(in, name, whole), sly_basic(SLY_C_UCHAR));
    sly_expr *const address = sly_binary(in->arena, name, SLY_OP_ADD, bytes, sly_long(in->arena, name, member->offset));
    if (member->is_misaligned && member->type->kind == SLY_C_ARRAY && sly_size_of(member->type->base) > 0) {
        const sly_ctype *const packed = packed_array_of(in, name, member->type->base);
        const sly_ctype *const type = sly_qualified(in->arena, packed, whole->type->qualifiers);
        sly_expr *const items = sly_dereference(in->arena, name, as_pointer_to(in, address, type));
        return sly_member_of(in->arena, name, items, packed->tag->members.items[0]);
    }
    return sly_dereference(in->arena, name,
                           as_pointer_to(in, address, sly_qualified(in->arena, member->type, whole->type->qualifiers)));
}

sly_expr *sly_apply_member(sly_parser *in, sly_expr *whole, const sly_token *name)
{
    for (;;) {
        const sly_tag *const tag = whole->type->tag ? sly_complete(in, name, whole->type)->tag : NULL;
        const sly_member *const member = tag ? sly_find_member(in, tag, name) : NULL;
        if (!member)
            sly_refuse(in->arena, name, "%s has no member %s", spell(in, whole), name->spelling->text);
        whole = sly_size_of(member->type) == 0 ? member_by_address(in, name, whole, member)
                                               : sly_member_of(in->arena, name, whole, member);
        if (member->name)
            return whole;
    }
}

sly_expr *sly_after_statements(sly_parser *in, const sly_token *where, sly_stmts statements, sly_expr *value)
{
    const sly_ctype *const type = value ? sly_unqualified(in->arena, value->type) : sly_basic(SLY_C_VOID);
    sly_expr *const expr = sly_new_expr(in->arena, where, SLY_EXPR_STATEMENTS, type, value != NULL, &value);
    expr->statements = statements.first;
    sly_count_inner_depth(in->arena, expr);
    return expr;
}
