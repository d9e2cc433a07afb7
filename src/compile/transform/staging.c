/* Stages rows in registers. Where each turn of a sley_for uses its own element of a row, a thread loads the elements of
 * all its turns in a round at once, and stores them at once. If it has few rounds, it keeps the row from loop to loop.
 */
#include "compile/analysis/ownership.h"
#include "compile/transform/lower.h"
#include "compile/transform/schedule.h"
#include "compile/tree/build.h"

enum { MOST_ROWS = 16 };

typedef struct use {
    sly_expr *element;
    bool is_sure;  /* every turn reaches it */
    bool replaces; /* it is only assigned to */
    bool writes;
    bool writes_part; /* and another index may write the rest */
} use;

typedef struct staging {
    const sly_module *module;
    const sly_patterns *patterns;
    sly_parallel_loop *loop;
    sly_list uses; /* of one loop, in order */
    bool is_sure;
} staging;

static bool is_invariant(const sly_parallel_loop *loop, const sly_expr *expr)
{
    if (expr->kind == SLY_EXPR_OBJECT)
        return !expr->object->is_reassigned && !expr->object->is_addressed && !expr->object->is_static &&
               expr->object->number < loop->end->number;
    bool holds = expr->kind == SLY_EXPR_CONSTANT || expr->kind == SLY_EXPR_CONVERT || expr->kind == SLY_EXPR_BINARY ||
                 sly_is_builtin(expr, SLY_BUILTIN_ROW);
    for (int k = 0; holds && k < expr->count; k++)
        holds = is_invariant(loop, expr->operands[k]);
    return holds && !sly_is_floating(expr->type);
}

/* Of invariant expressions. */
static bool are_same(const sly_expr *a, const sly_expr *b)
{
    bool holds = a->kind == b->kind && a->operation == b->operation && a->type->kind == b->type->kind;
    if (holds && a->count == 0)
        return a->kind == SLY_EXPR_OBJECT ? a->object == b->object : a->integer == b->integer;
    for (int k = 0; holds && k < a->count; k++)
        holds = are_same(a->operands[k], b->operands[k]);
    return holds;
}

/* The view of rank 1 that this is the turn's own element of; else NULL. */
static sly_expr *row_of(const sly_parallel_loop *loop, const sly_expr *expr)
{
    const sly_expr *const last = expr->kind == SLY_EXPR_ELEMENT ? expr->operands[0] : NULL;
    if (!last || !sly_is_builtin(last, SLY_BUILTIN_ROW) || last->operands[1]->kind != SLY_EXPR_OBJECT ||
        last->operands[1]->object != loop->counter)
        return NULL;
    return is_invariant(loop, last->operands[0]) ? last->operands[0] : NULL;
}

static void list_uses(staging *state, sly_expr *expr, use how)
{
    const bool is_part = expr->kind == SLY_EXPR_MEMBER || expr->kind == SLY_EXPR_SUBSCRIPT;
    const bool chooses = expr->kind == SLY_EXPR_CHOICE || sly_short_circuits(expr->operation);
    if (expr->kind == SLY_EXPR_ADDRESS)
        return;
    for (int k = 0; k < expr->count; k++)
        list_uses(state, expr->operands[k],
                  (use){.is_sure = how.is_sure && (k == 0 || !chooses),
                        .writes_part = (how.writes || how.writes_part) && is_part && k == 0});
    if (row_of(state->loop, expr)) {
        use *const found = SLY_NEW(state->module->arena, use);
        *found = how;
        found->element = expr;
        sly_add_item(state->module->arena, &state->uses, found);
    }
}

static void list_statements(staging *state, sly_stmt *first, bool is_sure)
{
    for (sly_stmt *statement = first; statement; statement = statement->next) {
        if (statement->value)
            list_uses(state, statement->value, (use){.is_sure = is_sure && state->is_sure && !statement->tests_last});
        if (statement->place)
            list_uses(state, statement->place,
                      (use){NULL, is_sure && state->is_sure, statement->operation == SLY_OP_NONE, .writes = true});
        list_statements(state, statement->body, is_sure && statement->kind == SLY_STMT_BLOCK);
        list_statements(state, statement->other, false);
        state->is_sure &= statement->kind != SLY_STMT_CONTINUE && statement->kind != SLY_STMT_GOTO;
    }
}

static sly_stage *find_stage(const sly_parallel_loop *loop, const sly_expr *row)
{
    for (int k = 0; k < loop->stages.count; k++)
        if (are_same(((const sly_stage *)loop->stages.items[k])->row, row))
            return loop->stages.items[k];
    return NULL;
}

static bool is_surely_written(const staging *state, const sly_stage *stage)
{
    for (int k = 0; k < state->uses.count; k++) {
        const use *const other = state->uses.items[k];
        if (other->element->stage == stage && other->writes && other->is_sure)
            return true;
    }
    return false;
}

/* The scheduler checks the alignment of only the views that it knows to move with the turns. */
static bool is_stream(const staging *state, int parameter)
{
    return parameter >= 0 &&
           (state->patterns->streams[SLY_FIRST_LOOP_VARIABLE + state->loop->number].moving >> parameter & 1);
}

/* Staging adds no access. An element that a turn may not use may be out of bounds, and storing one that it may not
 * write could undo another index's write. */
static void find_stages(staging *state, const sly_stmt *statement)
{
    state->loop = statement->parallel;
    state->uses = (sly_list){0};
    state->is_sure = true;
    list_statements(state, statement->body, true);
    for (int k = 0; k < state->uses.count; k++) {
        const use *const next = state->uses.items[k];
        sly_expr *const row = row_of(state->loop, next->element);
        sly_stage *stage = find_stage(state->loop, row);
        if (!stage && state->loop->stages.count < MOST_ROWS) {
            stage = SLY_NEW(state->module->arena, sly_stage);
            const int parameter = sly_parameter_under(state->module, row);
            *stage =
                (sly_stage){row, parameter, next->is_sure && is_stream(state, parameter), .loads = !next->replaces};
            sly_add_item(state->module->arena, &state->loop->stages, stage);
        }
        if (stage) {
            stage->stores |= next->writes;
            stage->is_used &= !next->writes_part && !(next->element->type->qualifiers & SLY_VOLATILE);
        }
        next->element->stage = stage;
    }
    for (int k = 0; k < state->loop->stages.count; k++) {
        sly_stage *const stage = state->loop->stages.items[k];
        stage->is_used &= !stage->stores || is_surely_written(state, stage);
    }
}

static void note_obstacle(void *context, sly_stmt *statement)
{
    const sly_expr *const value = statement->value;
    *(bool *)context |= statement->parallel || statement->kind == SLY_STMT_RETURN ||
                        statement->kind == SLY_STMT_LABEL ||
                        (value && value->kind == SLY_EXPR_CALL && value->function->has_parallel_loop);
}

static bool has_obstacle(sly_stmt *first)
{
    bool found = false;
    sly_visit_statements(&(sly_visitor){NULL, note_obstacle, &found}, first);
    return found;
}

typedef struct check {
    const sly_module *module;
    const sly_expr *rows[SLEY_MAX_PARAMETERS_];
    uint64_t irregular; /* the views that have an access that is not staged, or several rows */
} check;

static void check_element(void *context, sly_expr *expr)
{
    check *const found = context;
    if (expr->kind != SLY_EXPR_ELEMENT)
        return;
    const int k = sly_parameter_under(found->module, expr->operands[0]);
    if (k < 0)
        return;
    if (!expr->stage || !expr->stage->is_used || (found->rows[k] && !are_same(found->rows[k], expr->stage->row)))
        found->irregular |= (uint64_t)1 << k;
    else
        found->rows[k] = expr->stage->row;
}

/* Joins a stage to the last before it that has the same row. */
static void link_stage(sly_stage *stage, sly_list *earlier, bool may_have_left, sly_arena *arena)
{
    for (int k = earlier->count - 1; k >= 0 && !stage->is_held; k--) {
        sly_stage *const before = earlier->items[k];
        if (are_same(before->row, stage->row)) {
            stage->is_held = true;
            stage->registers = before->registers;
            before->is_stored_later = stage->stores && !may_have_left;
        }
    }
    if (!stage->is_held)
        stage->registers =
            sly_new_object(arena, stage->row->where, "row", sly_unqualified(arena, stage->row->type->base));
    sly_add_item(arena, earlier, stage);
}

void sly_stage_rows(const sly_module *module, const sly_translation *translation)
{
    const sly_function *const body = sly_lowered_body(module);
    staging state = {module, .patterns = &translation->patterns};
    if (body->has_jumps)
        return;
    for (const sly_stmt *statement = body->body; statement; statement = statement->next)
        if (statement->parallel && sly_can_share(&translation->patterns, statement->parallel) &&
            !has_obstacle(statement->body))
            find_stages(&state, statement);

    check found = {.module = module};
    sly_visit_statements(&(sly_visitor){check_element, NULL, &found}, body->body);
    const uint64_t allowed = ~translation->traits.written | (translation->group.owned & ~found.irregular);
    sly_list earlier = {0};
    bool may_have_left = false;
    for (const sly_stmt *statement = body->body; statement; statement = statement->next) {
        for (int k = 0; statement->parallel && k < statement->parallel->stages.count; k++) {
            sly_stage *const stage = statement->parallel->stages.items[k];
            stage->is_used &= stage->parameter >= 0 && (allowed >> stage->parameter & 1);
            if (stage->is_used)
                link_stage(stage, &earlier, may_have_left, module->arena);
        }
        may_have_left |= earlier.count > 0 && (statement->kind == SLY_STMT_RETURN || has_obstacle(statement->body) ||
                                               has_obstacle(statement->other));
    }
}
