/* Encoding statements. */
#include "base/util.h"
#include "compile/bytecode/encoder.h"

/* What a statement is inside. */
typedef struct surroundings {
    const sly_code_loop *loop;
    sly_instruction *end, *next_iteration; /* for `break` and `continue` */
    sly_instruction *selection;
} surroundings;

typedef struct named_label {
    const sly_label *label;
    sly_instruction *instruction;
} named_label;

static void encode_statements(sly_encoder *out, const sly_stmt *first, surroundings at);

static sly_instruction *new_label(sly_encoder *out)
{
    return SLY_NEW(out->arena, sly_instruction);
}

static void append(sly_encoder *out, sly_instruction *instruction, surroundings at)
{
    instruction->loop = at.loop;
    instruction->position = out->last->position + 1;
    out->last = out->last->next = instruction;
}

static sly_instruction *emit(sly_encoder *out, sly_instruction_kind kind, const sly_stmt *statement,
                             const sly_expr *value, surroundings at)
{
    sly_instruction *const instruction = new_label(out);
    instruction->kind = kind;
    instruction->site = sly_site_for(out, statement->where);
    instruction->value = value ? sly_encode_value(out, value) : NULL;
    append(out, instruction, at);
    return instruction;
}

static void emit_jump(sly_encoder *out, const sly_stmt *statement, const char *keyword, sly_instruction *target,
                      surroundings at)
{
    sly_instruction *const jump = emit(out, SLY_DO_JUMP, statement, NULL, at);
    jump->keyword = keyword;
    jump->target = target;
}

static sly_instruction *label_for(sly_encoder *out, const sly_label *label)
{
    sly_step(out->arena, (size_t)out->labels.count / 8);
    for (int k = 0; k < out->labels.count; k++)
        if (((const named_label *)out->labels.items[k])->label == label)
            return ((const named_label *)out->labels.items[k])->instruction;
    named_label *const added = SLY_NEW(out->module->arena, named_label);
    *added = (named_label){label, new_label(out)};
    sly_add_item(out->module->arena, &out->labels, added);
    return added->instruction;
}

/* A field that sley_read or sley_write moves is copied as a struct's member is, as the kernel may have no use for it.
 */
static void encode_assignment(sly_encoder *out, const sly_stmt *statement, surroundings at)
{
    const sly_expr *const place = statement->place, *const value = statement->value;
    const bool moves_record = out->is_library && sly_is_lvalue(value) && statement->operation == SLY_OP_NONE &&
                              (place->kind == SLY_EXPR_FIELD || value->kind == SLY_EXPR_FIELD);
    const sly_code_variable *const variable = sly_register_for(out, place);
    sly_instruction_kind kind = moves_record || sly_is_aggregate(place->type) ? SLY_DO_COPY : SLY_DO_STORE;
    if (variable)
        kind = SLY_DO_SET;

    sly_instruction *const instruction = emit(out, kind, statement, NULL, at);
    instruction->variable = variable;
    instruction->place = variable ? NULL : sly_encode_place(out, place);
    instruction->moves_record = moves_record;
    if (statement->operation != SLY_OP_NONE)
        instruction->value = sly_encode_update(out, statement);
    else
        instruction->value = moves_record ? sly_encode_place(out, value) : sly_encode_value(out, value);
}

static void encode_if(sly_encoder *out, const sly_stmt *statement, surroundings at)
{
    sly_instruction *const branch = emit(out, SLY_DO_BRANCH, statement, statement->value, at);
    branch->target = new_label(out);
    branch->end = new_label(out);
    encode_statements(out, statement->body, at);
    if (statement->other)
        emit_jump(out, statement, "if", branch->end, at);
    append(out, branch->target, at);
    encode_statements(out, statement->other, at);
    append(out, branch->end, at);
}

static void encode_loop(sly_encoder *out, const sly_stmt *statement, surroundings at)
{
    sly_instruction *const top = new_label(out);
    at.end = new_label(out);
    at.next_iteration = new_label(out);
    append(out, top, at);
    if (statement->value && !statement->tests_last)
        emit(out, SLY_DO_BRANCH, statement, statement->value, at)->target = at.end;
    encode_statements(out, statement->body, at);
    append(out, at.next_iteration, at);
    encode_statements(out, statement->other, at);
    if (statement->value && statement->tests_last)
        emit(out, SLY_DO_BRANCH, statement, statement->value, at)->target = at.end;
    emit_jump(out, statement, "loop", top, at);
    append(out, at.end, at);
}

static const sly_code_loop *describe_loop(sly_encoder *out, const sly_stmt *statement)
{
    const sly_parallel_loop *const source = statement->parallel;
    sly_code_loop *const loop = SLY_NEW(out->arena, sly_code_loop);
    sly_code_variable *const counter = sly_variable_for(out, source->counter);
    loop->site = sly_site_for(out, statement->where);
    loop->counter = counter->name;
    counter->is_seen_by_a_loop = false; /* SLY_DO_END_TURN looks at it */
    for (int k = 0; k < source->reductions.count; k++) {
        const sly_loop_reduction *const given = source->reductions.items[k];
        sly_code_reduction *const reduction = SLY_NEW(out->arena, sly_code_reduction);
        *reduction = (sly_code_reduction){given->kind, sly_variable_for(out, given->object), out->code->reductions++};
        sly_add_item(out->arena, &loop->reductions, reduction);
    }
    out->code->has_loops = true;
    return loop;
}

static void encode_parallel_loop(sly_encoder *out, const sly_stmt *statement, surroundings outside)
{
    const sly_expr *const counter = statement->value->operands[0];
    const surroundings at = {describe_loop(out, statement), new_label(out), new_label(out), outside.selection};
    sly_instruction *const top = new_label(out), *const bottom = new_label(out);
    emit(out, SLY_DO_OPEN_LOOP, statement, NULL, at);
    append(out, top, at);
    emit(out, SLY_DO_BRANCH, statement, statement->value, at)->target = bottom;
    emit(out, SLY_DO_START_TURN, statement, counter, at);
    encode_statements(out, statement->body, at);
    append(out, at.next_iteration, at);
    emit(out, SLY_DO_END_TURN, statement, counter, at);
    encode_statements(out, statement->other, at);
    emit_jump(out, statement, "loop", top, at);
    append(out, bottom, at);
    emit(out, SLY_DO_CLOSE_LOOP, statement, NULL, at);
    append(out, at.end, outside);
}

static void note_phase(void *context, sly_stmt *statement)
{
    *(bool *)context |= statement->kind == SLY_STMT_PHASE;
}

/* A tile's threads go through a loop around phases together, and so in order. */
static bool has_independent_turns(const sly_stmt *loop)
{
    bool has_phase = false;
    if (loop->parallel)
        sly_visit_statements(&(sly_visitor){NULL, note_phase, &has_phase}, loop->body);
    return loop->parallel && !has_phase;
}

static void encode_switch(sly_encoder *out, const sly_stmt *statement, surroundings at)
{
    at.selection = emit(out, SLY_DO_SWITCH, statement, statement->value, at);
    at.selection->target = at.end = new_label(out);
    encode_statements(out, statement->body, at);
    append(out, at.end, at);
}

static void encode_case(sly_encoder *out, const sly_stmt *statement, surroundings at)
{
    if (!at.selection || at.selection->loop != at.loop)
        sly_refuse(out->arena, NULL, "a case inside a sley_for can't be interpreted");
    sly_instruction *const label = emit(out, SLY_DO_NOTHING, statement, statement->value, at);
    if (statement->value)
        sly_add_item(out->arena, &at.selection->cases, label);
    else
        at.selection->target = label;
}

static void encode_statement(sly_encoder *out, const sly_stmt *statement, surroundings at)
{
    switch (statement->kind) {
    case SLY_STMT_BLOCK:
        encode_statements(out, statement->body, at);
        break;
    case SLY_STMT_PHASE:
        at.end = at.next_iteration = new_label(out);
        encode_statements(out, statement->body, at);
        append(out, at.end, at);
        break;
    case SLY_STMT_DECLARE: {
        sly_code_variable *const variable = sly_variable_for(out, statement->object);
        emit(out, SLY_DO_DECLARE, statement, statement->value, at)->variable = variable;
        variable->declared_at = out->last->position;
        break;
    }
    case SLY_STMT_EVALUATE:
        if (sly_is_builtin(statement->value, SLY_BUILTIN_BARRIER))
            emit(out, SLY_DO_BARRIER, statement, NULL, at);
        else
            emit(out, SLY_DO_EVALUATE, statement, statement->value, at);
        break;
    case SLY_STMT_ASSIGN:
        encode_assignment(out, statement, at);
        break;
    case SLY_STMT_IF:
        encode_if(out, statement, at);
        break;
    case SLY_STMT_LOOP:
        (has_independent_turns(statement) ? encode_parallel_loop : encode_loop)(out, statement, at);
        break;
    case SLY_STMT_SWITCH:
        encode_switch(out, statement, at);
        break;
    case SLY_STMT_CASE:
        encode_case(out, statement, at);
        break;
    case SLY_STMT_LABEL:
        append(out, label_for(out, statement->label), at);
        break;
    case SLY_STMT_GOTO:
        emit_jump(out, statement, "goto", label_for(out, statement->label), at);
        break;
    case SLY_STMT_BREAK:
        emit_jump(out, statement, "break", at.end, at);
        break;
    case SLY_STMT_CONTINUE:
        emit_jump(out, statement, "continue", at.next_iteration, at);
        break;
    case SLY_STMT_RETURN:
        emit(out, at.loop ? SLY_DO_LEAVE_LOOP : SLY_DO_RETURN, statement, statement->value, at)->keyword = "return";
        break;
    }
}

static void encode_statements(sly_encoder *out, const sly_stmt *first, surroundings at)
{
    for (const sly_stmt *statement = first; statement; statement = statement->next)
        encode_statement(out, statement, at);
}

static sly_instruction *after_labels(sly_instruction *instruction)
{
    while (instruction && instruction->kind == SLY_DO_NOTHING)
        instruction = instruction->next;
    return instruction;
}

sly_instruction *sly_encode_body(sly_encoder *out)
{
    sly_instruction *const first = out->last = new_label(out);
    const sly_stmt end = {.where = out->function->where};
    encode_statements(out, out->function->body, (surroundings){0});
    emit(out, SLY_DO_RETURN, &end, NULL, (surroundings){0});
    for (sly_instruction *at = first->next; at; at = at->next) {
        if (at->kind == SLY_DO_JUMP && at->target->loop != at->loop) {
            at->kind = SLY_DO_LEAVE_LOOP;
            at->loop = at->loop ? at->loop : at->target->loop;
        }
    }
    sly_instruction *const start = after_labels(first);
    for (sly_instruction *at = start; at; at = at->next) {
        at->next = after_labels(at->next);
        at->target = after_labels(at->target);
    }
    return start;
}
