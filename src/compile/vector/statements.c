/* Lowered statements and calls. */
#include "compile/vector/generator.h"

/* So many operations cost as much as a test for an empty mask that is sometimes mispredicted. */
enum { WORTH_SKIPPING = 12 };

/* The statement that each enclosing list has reached. */
typedef struct sly_scope {
    const sly_stmt *statement;
    const sly_stmt *head; /* the label that the list follows, if gotos go back to it */
    const struct sly_scope *outer;
} sly_scope;

static void declare(sly_generator *gen, const sly_stmt *statement)
{
    const sly_object *const object = statement->object;
    if (object->is_own) {
        gen->frame->locals[object->number] = sly_new_own_local(gen, object);
        return;
    }
    sly_local *const local = gen->frame->locals[object->number] = sly_new_local(gen, object, object->type);
    if (!statement->value || !sly_is_reachable(gen))
        return;
    const sly_value *const value = sly_run_expression(gen, statement->value);
    sly_write_object(gen, sly_pointer_to(gen, local), object->type, value);
    local->is_constant = (object->type->qualifiers & (SLY_CONST | SLY_VOLATILE)) == SLY_CONST &&
                         sly_is_constant_to_host(gen, statement->value);
}

/* A thread's own variables are declared outside the phases, and have been zeroed for all threads at once. */
static bool zeroes_own(const sly_generator *gen, const sly_stmt *statement)
{
    const sly_expr *root = statement->kind == SLY_STMT_ASSIGN ? statement->place : statement->value;
    if (gen->thread_rank || (statement->kind != SLY_STMT_ASSIGN && !sly_is_builtin(root, SLY_BUILTIN_FILL)))
        return false;
    while (root->count > 0)
        root = root->operands[0];
    return root->kind == SLY_EXPR_OBJECT && root->object->is_own;
}

static void run_if(sly_generator *gen, const sly_stmt *statement)
{
    const char otherwise = 0, end = 0;
    const sly_origin origin = sly_origin_here(gen);
    const sly_stmt *const only = statement->other || !statement->body || statement->body->next ? NULL : statement->body;
    if (only && (only->kind == SLY_STMT_BREAK || only->kind == SLY_STMT_CONTINUE)) {
        sly_branch_on(gen, statement->value, true,
                      only->kind == SLY_STMT_BREAK ? gen->frame->to_break : gen->frame->to_continue);
        return;
    }
    sly_branch_on(gen, statement->value, false, statement->other ? &otherwise : &end);
    if (gen->frame->is_library) /* its branches are for rare operands */
        sly_require_lanes(gen);
    if (sly_is_reachable(gen))
        sly_run_statements(gen, statement->body);
    if (statement->other) {
        sly_jump(gen, &end);
        sly_place_label(gen, &otherwise, NULL);
        if (sly_is_reachable(gen))
            sly_run_statements(gen, statement->other);
    }
    sly_place_label(gen, &end, &origin);
}

static void refuse_inner_cases(sly_generator *gen, const sly_stmt *first)
{
    for (const sly_stmt *statement = first; statement; statement = statement->next) {
        if (statement->kind == SLY_STMT_CASE)
            sly_give_up(gen, "a case label stands inside another statement");
        if (statement->kind != SLY_STMT_SWITCH) {
            refuse_inner_cases(gen, statement->body);
            refuse_inner_cases(gen, statement->other);
        }
    }
}

static void branch_to_cases(sly_generator *gen, const sly_value *value, const sly_stmt *first, sly_label_key *otherwise)
{
    for (const sly_stmt *statement = first; statement; statement = statement->next) {
        if (statement->kind == SLY_STMT_BLOCK) {
            branch_to_cases(gen, value, statement->body, otherwise);
        } else if (statement->kind == SLY_STMT_CASE && !statement->value) {
            *otherwise = statement;
        } else if (statement->kind == SLY_STMT_CASE && sly_is_reachable(gen)) {
            sly_branch(gen, sly_operate_with(gen, SLY_OP_EQUAL, value, (int64_t)statement->value->integer), true,
                       statement);
        } else if (statement->kind != SLY_STMT_SWITCH) {
            refuse_inner_cases(gen, statement->body);
            refuse_inner_cases(gen, statement->other);
        }
    }
}

static void run_switch(sly_generator *gen, const sly_stmt *statement)
{
    const char end = 0;
    const sly_value *const value = sly_run_expression(gen, statement->value);
    const sly_origin origin = sly_origin_here(gen);
    const sly_label_key outer = gen->frame->to_break;
    sly_label_key otherwise = &end;
    branch_to_cases(gen, value, statement->body, &otherwise);
    sly_jump(gen, otherwise);
    gen->frame->to_break = &end;
    sly_run_statements(gen, statement->body);
    gen->frame->to_break = outer;
    sly_place_label(gen, &end, &origin);
}

static void run_goto(sly_generator *gen, const sly_label *label)
{
    for (const sly_scope *scope = gen->frame->scope; scope; scope = scope->outer) {
        if (scope->head && scope->head->label == label) {
            sly_jump(gen, label);
            return;
        }
        for (const sly_stmt *later = scope->statement->next; later; later = later->next) {
            if (later->kind == SLY_STMT_LABEL && later->label == label) {
                sly_jump(gen, later);
                return;
            }
        }
    }
    sly_give_up(gen, "a goto leads into another statement");
}

static void run_return(sly_generator *gen, const sly_stmt *statement)
{
    const sly_value *const value = statement->value ? sly_run_expression(gen, statement->value) : NULL;
    if (value && gen->frame->result)
        sly_write_object(gen, sly_pointer_to(gen, gen->frame->result), gen->frame->function->result, value);
    sly_jump(gen, gen->frame);
}

static void run_reachable(sly_generator *gen, const sly_stmt *statement)
{
    switch (statement->kind) {
    case SLY_STMT_EVALUATE:
        if (!zeroes_own(gen, statement))
            (void)sly_run_expression(gen, statement->value);
        break;
    case SLY_STMT_ASSIGN:
        if (!zeroes_own(gen, statement))
            sly_assign(gen, statement);
        break;
    case SLY_STMT_IF:
        run_if(gen, statement);
        break;
    case SLY_STMT_LOOP:
        sly_run_loop(gen, statement);
        break;
    case SLY_STMT_SWITCH:
        run_switch(gen, statement);
        break;
    case SLY_STMT_GOTO:
        run_goto(gen, statement->label);
        break;
    case SLY_STMT_BREAK:
        sly_jump(gen, gen->frame->to_break);
        break;
    case SLY_STMT_CONTINUE:
        sly_jump(gen, gen->frame->to_continue);
        break;
    case SLY_STMT_RETURN:
        run_return(gen, statement);
        break;
    default:
        sly_run_phase(gen, statement);
    }
}

static void note_line(sly_generator *gen, const sly_token *where)
{
    if (gen->frame->is_library || !where || sly_starts_with(where->file, "sley/"))
        return;
    if (where->line != gen->where->line && sly_is_reachable(gen))
        SLY_LINE(gen, "// line %d", where->line);
    gen->where = where;
}

static bool goes_to(const sly_stmt *first, const sly_label *label)
{
    for (const sly_stmt *statement = first; statement; statement = statement->next)
        if ((statement->kind == SLY_STMT_GOTO && statement->label == label) || goes_to(statement->body, label) ||
            goes_to(statement->other, label))
            return true;
    return false;
}

static void run_list(sly_generator *gen, const sly_stmt *first, const sly_stmt *head);

/* What follows a label that gotos go back to is a loop, which lanes leave by reaching the end of the list. */
static void run_after_label(sly_generator *gen, const void *context)
{
    const sly_stmt *const head = context;
    run_list(gen, head->next, head);
    sly_jump(gen, &head->next);
    sly_place_label(gen, head->label, NULL);
}

static void run_list(sly_generator *gen, const sly_stmt *first, const sly_stmt *head)
{
    const int slot_count = gen->now.path.slot_count;
    sly_frame *const frame = gen->frame;
    sly_scope scope = {.head = head, .outer = frame->scope};
    frame->scope = &scope;
    for (const sly_stmt *statement = first; statement; statement = statement->next) {
        scope.statement = statement;
        note_line(gen, statement->where);
        if (gen->now.tally.operations - gen->now.operations_since > WORTH_SKIPPING && statement->next)
            sly_require_lanes(gen);
        if (statement->kind == SLY_STMT_BLOCK)
            sly_run_statements(gen, statement->body);
        else if (statement->kind == SLY_STMT_DECLARE)
            declare(gen, statement);
        else if (statement->kind == SLY_STMT_LABEL || statement->kind == SLY_STMT_CASE)
            sly_place_label(gen, statement, NULL);
        else if (sly_is_reachable(gen))
            run_reachable(gen, statement);
        if (statement->kind == SLY_STMT_LABEL && goes_to(statement->next, statement->label)) {
            if (!sly_is_reachable(gen))
                sly_give_up(gen, "a label is reached only from below");
            sly_repeat(gen, run_after_label, statement, SLY_USUAL_TRIPS);
            sly_place_label(gen, &statement->next, NULL);
            break;
        }
    }
    frame->scope = scope.outer;
    sly_end_scope(gen, slot_count);
}

void sly_run_statements(sly_generator *gen, const sly_stmt *first)
{
    run_list(gen, first, NULL);
}

void sly_run_body(sly_generator *gen, const sly_stmt *body, sly_label_key to_break)
{
    const char next = 0;
    sly_frame *const frame = gen->frame;
    const sly_label_key outer_break = frame->to_break, outer_continue = frame->to_continue;
    if (!sly_is_reachable(gen))
        return;
    const sly_origin origin = sly_origin_here(gen);
    frame->to_break = to_break ? to_break : &next;
    frame->to_continue = &next;
    sly_run_statements(gen, body);
    frame->to_break = outer_break;
    frame->to_continue = outer_continue;
    sly_place_label(gen, &next, &origin);
}

const sly_function *sly_find_instance(const sly_module *module, const char *name)
{
    int k = 0;
    while (strcmp(((const sly_function *)module->instances.items[k])->name, name) != 0)
        k++;
    return module->instances.items[k];
}

const sly_value *sly_inline_call(sly_generator *gen, const sly_function *function, const sly_value *const *arguments,
                                 sly_local *const *bound, bool is_library)
{
    const int slot_count = gen->now.path.slot_count;
    const sly_token *const where = gen->where;
    sly_frame frame = {function, SLY_NEW_ARRAY(gen->arena, sly_local *, function->object_count),
                       .is_library = is_library};
    sly_frame *const caller = gen->frame;
    if (function->result->kind != SLY_C_VOID)
        frame.result = sly_new_local(gen, NULL, function->result);
    const int result_end = gen->now.path.slot_count;
    for (int k = 0; k < function->parameters.count; k++) {
        const sly_object *const parameter = function->parameters.items[k];
        sly_local *local = bound ? bound[k] : NULL;
        if (!local) {
            local = sly_new_local(gen, parameter, parameter->type);
            sly_write_object(gen, sly_pointer_to(gen, local), parameter->type, arguments[k]);
        }
        frame.locals[parameter->number] = local;
    }
    const sly_origin origin = sly_origin_here(gen);
    gen->frame = &frame;
    sly_run_statements(gen, function->body);
    gen->frame = caller;
    gen->where = where;
    sly_end_scope(gen, result_end);
    sly_place_label(gen, &frame, &origin);
    if (!sly_is_reachable(gen))
        sly_give_up(gen, "a call never returns");
    const sly_value *const result =
        frame.result ? sly_read_object(gen, sly_pointer_to(gen, frame.result), function->result) : NULL;
    sly_end_scope(gen, slot_count);
    return result;
}
