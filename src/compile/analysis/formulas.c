#include "compile/analysis/formulas.h"

static int add(sly_formulas *all, sly_formula formula)
{
    if (all->list.count == SLY_MOST_FORMULAS)
        return SLY_ANY_NUMBER;
    sly_formula *const copy = SLY_NEW(all->arena, sly_formula);
    *copy = formula;
    if (copy->bytes == 0) {
        copy->bytes = sizeof(sley_index);
        copy->is_signed = true;
    }
    sly_add_item(all->arena, &all->list, copy);
    return all->list.count - 1;
}

sly_formulas sly_start_formulas(sly_arena *arena)
{
    sly_formulas all = {.arena = arena};
    (void)add(&all, (sly_formula){.kind = SLY_FORMULA_UNKNOWN});
    (void)add(&all, (sly_formula){SLY_FORMULA_CONSTANT, .constant = 0});
    (void)add(&all, (sly_formula){SLY_FORMULA_CONSTANT, .constant = 1});
    return all;
}

int sly_constant_formula(sly_formulas *all, sley_index value)
{
    if (value == 0 || value == 1)
        return SLY_ZERO + (int)value;
    return add(all, (sly_formula){SLY_FORMULA_CONSTANT, .constant = value});
}

int sly_term_formula(sly_formulas *all, sly_term term)
{
    return add(all, (sly_formula){SLY_FORMULA_TERM, .term = term});
}

int sly_between_formula(sly_formulas *all, int first, int last)
{
    return add(all, (sly_formula){SLY_FORMULA_BETWEEN, .operands = {first, last}});
}

int sly_choice_formula(sly_formulas *all, int condition, int yes, int no)
{
    if (condition == SLY_ONE || yes == no)
        return yes;
    return condition == SLY_ZERO ? no : add(all, (sly_formula){SLY_FORMULA_CHOICE, .operands = {condition, yes, no}});
}

static int typed(sly_formulas *all, sly_formula_kind kind, const sly_ctype *type, int a, int b)
{
    if (!sly_is_integer(type) || a == SLY_ANY_NUMBER || b == SLY_ANY_NUMBER)
        return SLY_ANY_NUMBER;
    return add(all, (sly_formula){kind, {a, b}, (uint8_t)type->size, .is_signed = type->is_signed});
}

int sly_conversion_formula(sly_formulas *all, int operand, const sly_ctype *type)
{
    if (type->kind == SLY_C_BOOL)
        return sly_choice_formula(all, operand, SLY_ONE, SLY_ZERO);
    return typed(all, SLY_FORMULA_CONVERT, type, operand, SLY_ZERO);
}

static int compare(sly_formulas *all, sly_formula_kind kind, int left, int right, bool is_negated)
{
    const int holds = left == SLY_ANY_NUMBER || right == SLY_ANY_NUMBER
                          ? SLY_ANY_NUMBER
                          : add(all, (sly_formula){kind, .operands = {left, right}});
    if (is_negated || holds == SLY_ANY_NUMBER)
        return sly_not_formula(all, holds);
    return holds;
}

int sly_operation_formula(sly_formulas *all, sly_operation operation, const sly_ctype *type, int a, int b)
{
    switch (operation) {
    case SLY_OP_ADD:
        return b == SLY_ZERO && sly_is_integer(type) ? a : typed(all, SLY_FORMULA_ADD, type, a, b);
    case SLY_OP_SUBTRACT:
        return typed(all, SLY_FORMULA_SUBTRACT, type, a, b);
    case SLY_OP_MULTIPLY:
        return typed(all, SLY_FORMULA_MULTIPLY, type, a, b);
    case SLY_OP_DIVIDE:
        return typed(all, SLY_FORMULA_DIVIDE, type, a, b);
    case SLY_OP_REMAINDER:
        return typed(all, SLY_FORMULA_REMAINDER, type, a, b);
    case SLY_OP_BIT_AND:
        return typed(all, SLY_FORMULA_BIT_AND, type, a, b);
    case SLY_OP_LESS:
    case SLY_OP_GREATER_OR_EQUAL:
        return compare(all, SLY_FORMULA_LESS, a, b, operation != SLY_OP_LESS);
    case SLY_OP_GREATER:
    case SLY_OP_LESS_OR_EQUAL:
        return compare(all, SLY_FORMULA_LESS, b, a, operation != SLY_OP_GREATER);
    case SLY_OP_EQUAL:
    case SLY_OP_UNEQUAL:
        return compare(all, SLY_FORMULA_EQUAL, a, b, operation != SLY_OP_EQUAL);
    case SLY_OP_AND:
        return sly_and_formula(all, a, sly_choice_formula(all, b, SLY_ONE, SLY_ZERO));
    case SLY_OP_OR:
        return sly_choice_formula(all, a, SLY_ONE, sly_choice_formula(all, b, SLY_ONE, SLY_ZERO));
    default:
        return SLY_ANY_NUMBER;
    }
}
