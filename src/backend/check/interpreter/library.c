/* The built-in functions: math, atomic operations, memcpy, memset, printf and assertions. */
#include "backend/check/interpreter/machine.h"
#include "base/util.h"
#include "runtime/diagnostics/finding.h"

#include <stdio.h>

enum { MOST_OPERANDS = 3, MOST_PRINTED = 32 };

static sly_tagged call_math(sly_machine *machine, const sly_node *node)
{
    sly_tagged operands[MOST_OPERANDS] = {0};
    sly_value_tag any = 0;
    for (int k = 0; k < node->count; k++) {
        operands[k] = sly_evaluate_node(machine, node->operands[k]);
        any |= operands[k].tag;
    }
    const sly_tagged pointer = operands[node->count - 1];
    const sly_value_tag tag = any ? sly_propagate_tags(machine, node, operands, node->count) : 0;
    machine->math[node->number](operands);
    if (node->limit > 0) {
        const sly_location second = sly_locate_access(machine, pointer, node->limit, node->site, true);
        sly_store_scalar(machine, &second, (sly_tagged){.bits = operands[node->count - 1].bits, tag});
    }
    return (sly_tagged){.bits = sly_cut_to(node->scalar, operands[0].bits), tag};
}

static void require_independence(const sly_machine *machine, int site)
{
    if (machine->control.tag)
        sly_find_taint(machine, machine->control.tag, site);
}

/* NaN wins a minimum or a maximum. */
static uint64_t updated(const sly_node *node, sly_tagged old, const sly_tagged *operands)
{
    static const sly_operation operations[] = {
        [SLY_ATOMIC_ADD] = SLY_OP_ADD,     [SLY_ATOMIC_MIN] = SLY_OP_LESS,  [SLY_ATOMIC_MAX] = SLY_OP_GREATER,
        [SLY_ATOMIC_AND] = SLY_OP_BIT_AND, [SLY_ATOMIC_OR] = SLY_OP_BIT_OR, [SLY_ATOMIC_XOR] = SLY_OP_BIT_XOR};
    const sly_tagged value = operands[node->count - 1];
    switch ((sly_atomic_kind)node->number) {
    case SLY_ATOMIC_LOAD:
        return old.bits;
    case SLY_ATOMIC_EXCHANGE:
        return value.bits;
    case SLY_ATOMIC_COMPARE_EXCHANGE:
        return old.bits == operands[1].bits ? value.bits : old.bits;
    case SLY_ATOMIC_MIN:
    case SLY_ATOMIC_MAX: {
        const bool wins = sly_binary_number(operations[node->number], node->scalar, value, old) ||
                          sly_binary_number(SLY_OP_UNEQUAL, node->scalar, value, value);
        return wins ? value.bits : old.bits;
    }
    default:
        return sly_binary_number(operations[node->number], node->scalar, old, value);
    }
}

/* Its load and its store are given a race area without stamps, so that they count as no plain access. */
static sly_tagged call_atomic(sly_machine *machine, const sly_node *node)
{
    const bool writes = node->number != SLY_ATOMIC_LOAD;
    sly_tagged operands[MOST_OPERANDS] = {0};
    for (int k = 0; k < node->count; k++)
        operands[k] = sly_evaluate_trusted(machine, node->operands[k], node->site);
    const sly_location at = sly_locate_access(machine, operands[0], node->size, node->site, writes);
    sly_race_area unwatched = {.start = at.address};
    sly_location plain = at;
    plain.area = at.area ? &unwatched : NULL;
    if (writes)
        require_independence(machine, node->site);

    const sly_tagged old = sly_load_scalar(machine, &plain, node->scalar, false);
    if (sly_is_tainted(old.tag) && writes && node->number != SLY_ATOMIC_EXCHANGE)
        sly_find_taint(machine, old.tag, node->site);
    const sly_tagged value = {.bits = updated(node, old, operands)};
    const bool changes = writes && (value.bits != old.bits || old.tag);
    if (at.area)
        sly_note_access(machine, &at, changes ? SLY_UPDATES : SLY_LOADS_ATOMICALLY, writes, machine->clock);
    if (changes)
        sly_store_scalar(machine, &plain, value);
    return old;
}

static sly_tagged call_on_bytes(sly_machine *machine, const sly_node *node)
{
    sly_tagged operands[MOST_OPERANDS];
    for (int k = 0; k < MOST_OPERANDS; k++)
        operands[k] = sly_evaluate_trusted(machine, node->operands[k], node->site);
    if (operands[2].bits == 0)
        return operands[0];
    const sley_index size = operands[2].integer < 0 ? INT64_MAX : operands[2].integer;
    const sly_location to = sly_locate_access(machine, operands[0], size, node->site, true);
    if (node->kind == SLY_NODE_FILL) {
        sly_fill_bytes(machine, &to, (unsigned char)operands[1].bits);
        return operands[0];
    }
    const sly_location from = sly_locate_access(machine, operands[1], size, node->site, false);
    const sley_index distance = llabs((sley_index)(operands[0].bits - operands[1].bits));
    if (!node->may_overlap && distance > 0 && distance < size)
        sly_find_mistake(machine, node->site, "gives memcpy bytes that overlap, from %s on: use memmove",
                         sly_describe_location(machine, &to).text);
    sly_copy_bytes(machine, &to, &from, false);
    return operands[0];
}

/* Reads it as printf is about to. */
static void check_string(sly_machine *machine, sly_tagged pointer, long precision, int site)
{
    for (long length = 0; length != precision; length++, pointer.address++) {
        const sly_location at = sly_locate_access(machine, pointer, 1, site, false);
        const sly_tagged character = sly_load_scalar(machine, &at, SLEY_UINT8, false);
        if (sly_is_tainted(character.tag))
            sly_find_taint(machine, character.tag, site);
        if (character.bits == 0)
            return;
    }
}

/* The parser has converted each argument for its conversion, and left no modifier but ll. */
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wformat-nonliteral"
static void print_conversion(sly_machine *machine, const char *format, sly_tagged value, int site)
{
    const char letter = format[strlen(format) - 1], *const point = strchr(format, '.');
    if (letter == 's')
        check_string(machine, value, point ? strtol(point + 1, NULL, 10) : -1, site);
    if (letter == 's' || letter == 'p')
        printf(format, value.address);
    else if (strchr("aAeEfFgG", letter))
        printf(format, value.real);
    else if (strchr(format, 'l'))
        printf(format, value.integer);
    else
        printf(format, (int)value.integer);
}
#pragma GCC diagnostic pop

/* Puts the numbers in place of a conversion's stars, and returns the operand that it prints. A negative precision is
 * none. */
static const sly_tagged *fill_in_stars(sly_text *format, const char *at, const char *end, const sly_tagged *operand)
{
    for (; at < end; at++) {
        if (at[0] == '.' && at[1] == '*' && operand->integer < 0) {
            at++;
            operand++;
        } else if (*at == '*') {
            sly_text_format(format, "%jd", operand++->integer);
        } else {
            sly_text_add_bytes(format, at, 1);
        }
    }
    return operand;
}

static void print(sly_machine *machine, const sly_node *node)
{
    sly_tagged operands[MOST_PRINTED + 1] = {0};
    for (int k = 0; k < node->count; k++) {
        operands[k] = sly_evaluate_trusted(machine, node->operands[k], node->site);
        if (node->operands[k]->scalar == SLEY_FLOAT32)
            operands[k].real = operands[k].single;
    }
    require_independence(machine, node->site);
    const sly_tagged *operand = operands;
    for (const char *at = node->text, *end; *at; at = end) {
        if (at[0] != '%' || at[1] == '%') {
            putchar(*at);
            end = at + 1 + (*at == '%');
            continue;
        }
        end = at + strspn(at + 1, "-+ #0123456789.*l") + 2;
        machine->scratch.size = 0;
        operand = fill_in_stars(&machine->scratch, at, end, operand);
        (void)sly_extend_or_end(machine, &machine->scratch, 0);
        print_conversion(machine, machine->scratch.data, *operand++, node->site);
    }
}

sly_tagged sly_interpret_library(sly_machine *machine, const sly_node *node)
{
    switch (node->kind) {
    case SLY_NODE_MATH:
        return call_math(machine, node);
    case SLY_NODE_ATOMIC:
        return call_atomic(machine, node);
    case SLY_NODE_PRINT:
        print(machine, node);
        return (sly_tagged){0};
    case SLY_NODE_ASSERT: {
        const sly_tagged holds = sly_evaluate_node(machine, node->operands[0]);
        if (sly_is_tainted(holds.tag))
            sly_check_condition(machine, holds.tag, node->site);
        if (holds.bits)
            return holds;
        sly_state_failed_assertion(sly_site_text(machine, node->site), sly_describe_index_now(machine), node->text);
        sly_end_run(machine, SLEY_ERROR_CHECK);
    }
    default:
        return call_on_bytes(machine, node);
    }
}
