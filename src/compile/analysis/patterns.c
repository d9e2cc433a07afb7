/* Runs statements on symbols. */
#include "compile/analysis/patterns.h"

#include "base/util.h"
#include "compile/analysis/accesses.h"
#include "compile/analysis/independence.h"
#include "compile/analysis/symbolic_run.h"
#include "compile/transform/lower.h"
#include "compile/tree/build.h"

#include <stdio.h>

enum {
    MOST_STEPS = 20 * 1000, /* past these it gives up */
    MOST_DEPTH = 500,
    ASSUMED_ITERATIONS = 16, /* of a loop whose length is no constant */
    MOST_UNROLLED_ITERATIONS = 64,
    MOST_UNROLLED_OPERATIONS = 1024
};

/* Each of these returns whether control may go on to the next statement. */
static bool run_statements(sly_symbolic_run *run, sly_stmt *first);

static void set_object(const sly_symbolic_run *run, const sly_object *object, const sly_known *value)
{
    run->frame->objects[object->number] = object->is_addressed ? NULL : value;
}

/* A variable that only takes uniform steps still moves with the indices as it did. */
static void forget_assigned(void *context, sly_stmt *statement)
{
    sly_symbolic_run *const run = context;
    const sly_expr *const root = statement->place ? sly_root_of(statement->place) : NULL;
    run->steps++;
    if (!root || root->kind != SLY_EXPR_OBJECT)
        return;
    const sly_known *const before = run->frame->objects[root->object->number];
    const bool takes_a_step = statement->operation == SLY_OP_ADD || statement->operation == SLY_OP_SUBTRACT;
    if (before && takes_a_step && statement->value->varies == 0 && root == statement->place)
        set_object(run, root->object,
                   sly_apply_symbolically(run, SLY_OP_ADD, root->type, before,
                                          sly_known_number(run, (sly_symbolic){.is_offset = true})));
    else
        set_object(run, root->object, NULL);
}

static void forget(sly_symbolic_run *run, sly_stmt *first)
{
    run->gave_up |= run->steps > MOST_STEPS;
    if (!run->gave_up)
        sly_visit_statements(&(sly_visitor){NULL, forget_assigned, run}, first);
}

static void run_assignment(sly_symbolic_run *run, const sly_stmt *statement)
{
    const sly_known *value = sly_evaluate_symbolically(run, statement->value);
    sly_expr *const place = statement->place;
    const sly_expr *const root = sly_root_of(place);
    *run->operations += statement->operation != SLY_OP_NONE || root->kind != SLY_EXPR_OBJECT ? run->weight : 0;
    sly_store_symbolically(run, place, statement->operation != SLY_OP_NONE);
    if (root->kind != SLY_EXPR_OBJECT)
        return;
    if (root == place && statement->operation != SLY_OP_NONE)
        value = sly_apply_symbolically(run, statement->operation, place->type, sly_evaluate_symbolically(run, place),
                                       value);
    set_object(run, root->object, root == place ? value : NULL);
}

static const sly_known **copy_objects(sly_symbolic_run *run)
{
    const int count = run->frame->function->object_count;
    run->steps += count / 16;
    return memcpy(SLY_NEW_ARRAY(run->arena, const sly_known *, count), run->frame->objects,
                  (size_t)count * sizeof(const sly_known *));
}

/* In a function with labels, either way may be entered from elsewhere. */
static bool run_if(sly_symbolic_run *run, const sly_stmt *statement)
{
    const sly_known *const condition = sly_evaluate_symbolically(run, statement->value);
    if (sly_is_known_truth(condition) && !run->frame->function->has_jumps)
        return run_statements(run, condition->number.form->constant != 0 ? statement->body : statement->other);
    run->found->has_branch |= !sly_is_constant_range(&condition->number);
    const sly_known **const before = copy_objects(run), **const after_yes = run->frame->objects;
    const bool yes_goes_on = run_statements(run, statement->body);
    run->frame->objects = before;
    const bool no_goes_on = run_statements(run, statement->other);
    for (int k = 0; k < run->frame->function->object_count; k++) {
        if (!yes_goes_on)
            after_yes[k] = before[k];
        else if (no_goes_on && after_yes[k] != before[k])
            after_yes[k] = after_yes[k] && before[k] ? sly_either_known(run, after_yes[k], before[k]) : NULL;
    }
    run->frame->objects = after_yes;
    return yes_goes_on || no_goes_on;
}

static bool has_index(const sly_affine *form)
{
    bool any = false;
    for (int k = 0; k < form->count; k++)
        any |= form->terms[k].unknown == SLY_OF_INDEX;
    return any;
}

static sly_loop_pattern *note_loop(const sly_symbolic_run *run, const sly_stmt *statement, const sly_known *begin,
                                   const sly_known *end)
{
    const sly_parallel_loop *const source = statement->parallel;
    sly_loop_pattern *const loop = &run->found->loops[source->number];
    const sly_affine *const from = begin->number.form, *const to = end->number.form;
    const bool is_exact =
        from && to && !has_index(from) && !has_index(to) && !begin->number.spread && !end->number.spread;
    if (!loop->is_reached) {
        *loop = (sly_loop_pattern){true,
                                   true,
                                   run->loop,
                                   .has_bounds = from && to,
                                   .is_exact = is_exact,
                                   .bounds_parameter = begin->parameter,
                                   .line = statement->where->line};
        if (from && to) {
            loop->begin = *from;
            loop->end = *to;
        }
    }
    loop->is_exact &= is_exact && sly_are_equal(&loop->begin, from) && sly_are_equal(&loop->end, to);
    if (source->obstacle) {
        loop->is_shareable = false;
        loop->obstacle_line = source->obstacle_at->line;
        (void)snprintf(loop->obstacle, sizeof loop->obstacle, "%s", source->obstacle);
    }
    return loop;
}

static void run_turn(sly_symbolic_run *run, const sly_stmt *statement, const sly_known *begin, sly_loop_pattern *loop)
{
    const sly_symbolic_run outside = *run;
    const int number = statement->parallel->number;
    sly_symbolic counter = begin->number;
    counter.form = NULL;
    counter.is_offset = !loop->is_exact;
    counter.steps[SLY_FIRST_LOOP_VARIABLE + number] = 1;
    set_object(run, statement->parallel->counter, sly_known_number(run, counter));
    run->loop = number;
    run->weight = 1;
    run->operations = &loop->operations;
    (void)run_statements(run, statement->body);
    run->loop = outside.loop;
    run->weight = outside.weight;
    run->operations = outside.operations;
}

/* Gives the number of iterations if that is a constant, and else -1. */
static sley_index start_counting(sly_symbolic_run *run, const sly_stmt *loop, const sly_object *counter,
                                 const sly_known *first, const sly_known *end)
{
    const sly_symbolic length = sly_symbolic_sum(run->arena, &end->number, -1, &first->number);
    sly_symbolic value = first->number;
    sley_index count = -1;
    if (sly_is_constant_range(&length)) {
        count = sly_max(0, length.form->constant + length.spread + (loop->value->operation == SLY_OP_LESS_OR_EQUAL));
        const sly_symbolic steps = sly_constant_range(run->arena, 0, sly_max(count - 1, 0));
        value = sly_symbolic_as(sly_symbolic_sum(run->arena, &value, 1, &steps), sly_basic(SLY_C_INT64), counter->type);
    }
    if (count < 0 || count > MOST_UNROLLED_ITERATIONS) {
        value.form = count < 0 ? NULL : value.form;
        value.steps[SLY_PLAIN_LOOP_VARIABLE] = 1;
        value.is_offset = true;
    }
    set_object(run, counter, sly_known_number(run, value));
    return count;
}

static void run_plain_loop(sly_symbolic_run *run, sly_stmt *loop, sley_index count)
{
    const sly_symbolic_run outside = *run;
    const float before = *run->operations;
    const bool had_open_loop = run->found->has_open_loop, is_open = count < 0 || count > MOST_UNROLLED_ITERATIONS;
    run->found->has_open_loop = is_open;
    if (is_open) {
        run->plain_loop_line = loop->where->line;
        run->found->open_loop_line = run->found->open_loop_line ? run->found->open_loop_line : loop->where->line;
    }
    run->weight *= count < 0 ? ASSUMED_ITERATIONS : (float)count;
    (void)run_statements(run, loop->body);
    loop->unrolls |= count > 1 && !run->found->has_open_loop &&
                     *run->operations - before <= MOST_UNROLLED_OPERATIONS * outside.weight;
    run->found->has_open_loop |= had_open_loop;
    run->weight = outside.weight;
    run->plain_loop_line = outside.plain_loop_line;
}

/* Whether a goto, or a switch around these statements, may jump into them. */
static bool has_way_in(const sly_stmt *first, bool is_in_own_switch)
{
    for (const sly_stmt *statement = first; statement; statement = statement->next) {
        const bool is_own = is_in_own_switch || statement->kind == SLY_STMT_SWITCH;
        if ((statement->kind == SLY_STMT_LABEL && statement->label->where) ||
            (statement->kind == SLY_STMT_CASE && !is_own) || has_way_in(statement->body, is_own) ||
            has_way_in(statement->other, is_own))
            return true;
    }
    return false;
}

static void run_loop(sly_symbolic_run *run, const sly_stmt *before, sly_stmt *loop)
{
    if (run->frame->function->has_jumps && has_way_in(loop->body, false))
        forget(run, run->frame->function->body);
    const sly_object *const counter = sly_counter_of(before, loop);
    const sly_known *const first = counter ? run->frame->objects[counter->number] : NULL, *end = NULL;
    forget(run, loop->body);
    forget(run, loop->other);
    if (first) {
        end = sly_evaluate_symbolically(run, loop->value->operands[1]);
        loop->value->prediction = SLY_UNPREDICTABLE;
    } else if (loop->value && !loop->tests_last) {
        (void)sly_evaluate_symbolically(run, loop->value);
    }
    sly_loop_pattern *const parallel = first && loop->parallel && loop->parallel->number < run->found->loop_count
                                           ? note_loop(run, loop, first, end)
                                           : NULL;
    const bool runs_once = loop->tests_last && sly_is_zero(loop->value);
    if (parallel && parallel->is_shareable)
        run_turn(run, loop, first, parallel);
    else if (first)
        run_plain_loop(run, loop, start_counting(run, loop, counter, first, end));
    else
        run_plain_loop(run, loop, runs_once ? 1 : -1);
    forget(run, loop->body);
    forget(run, loop->other);
    if (loop->tests_last)
        (void)sly_evaluate_symbolically(run, loop->value);
    (void)run_statements(run, loop->other);
    forget(run, loop->other);
}

static bool run_statement(sly_symbolic_run *run, const sly_stmt *before, sly_stmt *statement)
{
    switch (statement->kind) {
    case SLY_STMT_ASSIGN:
        run_assignment(run, statement);
        return true;
    case SLY_STMT_IF:
        return run_if(run, statement);
    case SLY_STMT_LOOP:
        run_loop(run, before, statement);
        return true;
    case SLY_STMT_BLOCK:
        return run_statements(run, statement->body);
    case SLY_STMT_LABEL:
    case SLY_STMT_CASE:
        run->found->has_open_loop |= statement->kind == SLY_STMT_LABEL && statement->label->where;
        forget(run, run->frame->function->body);
        return true;
    default:
        break;
    }
    const sly_known *const value = statement->value ? sly_evaluate_symbolically(run, statement->value) : NULL;
    if (statement->kind == SLY_STMT_DECLARE)
        set_object(run, statement->object, value);
    if (statement->kind == SLY_STMT_RETURN && value)
        run->frame->result = run->frame->result ? sly_either_known(run, run->frame->result, value) : value;
    if (statement->kind == SLY_STMT_SWITCH) {
        run->found->has_branch = true;
        (void)run_statements(run, statement->body);
        forget(run, statement->body);
    }
    return statement->kind != SLY_STMT_RETURN && statement->kind != SLY_STMT_BREAK &&
           statement->kind != SLY_STMT_CONTINUE && statement->kind != SLY_STMT_GOTO;
}

static bool run_statements(sly_symbolic_run *run, sly_stmt *first)
{
    bool goes_on = true;
    run->depth++;
    for (sly_stmt *statement = first, *before = NULL; statement && goes_on;
         before = statement, statement = statement->next) {
        run->gave_up |= run->steps++ > MOST_STEPS || run->depth > MOST_DEPTH;
        goes_on = !run->gave_up && (run_statement(run, before, statement) || run->frame->function->has_jumps);
    }
    run->depth--;
    return goes_on;
}

const sly_known *sly_call_symbolically(sly_symbolic_run *run, const sly_function *function,
                                       const sly_known *const *arguments)
{
    sly_symbolic_frame inner = {function,
                                .objects = SLY_NEW_ARRAY(run->arena, const sly_known *, function->object_count)},
                       *const outer = run->frame;
    run->frame = &inner;
    run->steps += function->object_count / 16;
    for (int k = 0; arguments && k < function->parameters.count; k++)
        set_object(run, function->parameters.items[k], arguments[k]);
    (void)run_statements(run, function->body);
    run->frame = outer;
    return inner.result;
}

static sly_symbolic index_along(const sly_symbolic_run *run, int axis)
{
    sly_symbolic index = {
        .form = sly_affine_unknown(run->arena, (sly_term){.unknown = SLY_OF_INDEX, .axis = (uint8_t)axis})};
    index.steps[axis] = 1;
    return index;
}

static const sly_known *argument_for(const sly_symbolic_run *run, int k)
{
    const sley_parameter_ *const parameter = &run->module->kernel->parameters[k];
    if (parameter->use == SLEY_USE_REDUCTION_)
        return NULL;
    sly_known *const argument = SLY_NEW(run->arena, sly_known);
    argument->kind = parameter->use == SLEY_USE_VALUE_ ? SLY_KNOWN_ARGUMENT : SLY_KNOWN_VIEW;
    argument->parameter = k;
    for (int axis = 0; axis < parameter->rank; axis++)
        argument->sizes[axis] = sly_affine_unknown(
            run->arena, (sly_term){.unknown = SLY_OF_SIZE, .parameter = (uint8_t)k, .axis = (uint8_t)axis});
    if (parameter->is_each)
        argument->indices[0] = &sly_known_number(run, argument->number = index_along(run, 0))->number;
    argument->number.form = NULL;
    return argument;
}

static void *heap_copy(const sly_symbolic_run *run, const sly_list *list, size_t size)
{
    char *const copy = malloc((size_t)list->count * size + 1);
    if (!copy)
        sly_run_out_of_memory(run->arena);
    for (int k = 0; k < list->count; k++)
        memcpy(copy + (size_t)k * size, list->items[k], size);
    return copy;
}

/* An operator may share a helper with the body, so the predictions must hold for it too. */
static void run_entries(sly_symbolic_run *run)
{
    const sly_module *const module = run->module;
    const sly_function *const body = sly_lowered_body(module);
    const sly_known **const arguments = SLY_NEW_ARRAY(run->arena, const sly_known *, body->parameters.count);
    for (int axis = 0; axis < module->kernel->rank; axis++)
        arguments[axis] = sly_known_number(run, index_along(run, axis));
    for (int k = 0; k < module->kernel->parameter_count; k++)
        arguments[module->kernel->rank + k] = argument_for(run, k);
    (void)sly_call_symbolically(run, body, arguments);
    run->weight = 0;
    for (int k = 0; k < module->instances.count - 1; k++)
        if (((const sly_function *)module->instances.items[k])->is_entry)
            (void)sly_call_symbolically(run, module->instances.items[k], NULL);
}

/* Near a border, a sley_for may have other bounds than in the interior. One that is reached only there deserves a
 * schedule too, so the estimates are then those for every index. */
static void run_beyond_interior(sly_symbolic_run *interior)
{
    sly_patterns *const patterns = interior->found;
    sly_patterns everywhere = {.loop_count = patterns->loop_count,
                               .loops = SLY_NEW_ARRAY(interior->arena, sly_loop_pattern, patterns->loop_count)};
    sly_symbolic_run run = {interior->arena, interior->module, &everywhere,
                            .loop = -1,      .weight = 1,      .operations = &everywhere.operations};
    run_entries(&run);
    bool finds_more = false;
    for (int k = 0; k < patterns->loop_count; k++) {
        patterns->loops[k].is_exact &= everywhere.loops[k].is_exact && !run.gave_up;
        finds_more |= everywhere.loops[k].is_reached && !patterns->loops[k].is_reached;
    }
    if (finds_more && !run.gave_up) {
        memcpy(patterns->loops, everywhere.loops, (size_t)patterns->loop_count * sizeof *patterns->loops);
        patterns->is_incomplete = everywhere.is_incomplete;
        interior->accesses = run.accesses;
    }
}

static sly_streams streams_of(const sley_kernel_ *kernel, const sly_patterns *patterns, int variable)
{
    sly_streams streams = {0, UINT64_MAX, UINT64_MAX};
    for (const sly_access_pattern *access = patterns->accesses; access < patterns->accesses + patterns->access_count;
         access++) {
        const sly_motion motion = access->motions[variable];
        const uint64_t bit = (uint64_t)1 << access->parameter;
        const int axes_after = kernel->parameters[access->parameter].rank - 1 - motion.axis;
        if (motion.step == 0 || motion.step == SLY_IRREGULAR_STEP)
            continue;
        const bool is_plain = motion.step != SLY_WIDE_STEP && !access->is_offset;
        streams.moving |= bit;
        streams.along_last &= is_plain && axes_after == 0 ? UINT64_MAX : ~bit;
        streams.along_rows &= is_plain && axes_after == 1 ? UINT64_MAX : ~bit;
    }
    streams.along_last &= streams.moving;
    streams.along_rows &= streams.moving;
    return streams;
}

void sly_find_patterns(const sly_module *module, sly_patterns *patterns)
{
    *patterns = (sly_patterns){0};
    if (module->kernel->tile[0] > 0)
        return;
    patterns->loop_count = (int)sly_min(module->parallel_loop_count, SLY_MOST_SHARED_LOOPS);
    patterns->loops = calloc((size_t)patterns->loop_count + 1, sizeof *patterns->loops);
    if (!patterns->loops)
        sly_run_out_of_memory(module->arena);
    sly_list borders = {0};
    sly_symbolic_run run = {module->arena,
                            module,
                            patterns,
                            .borders = &borders,
                            .loop = -1,
                            .weight = 1,
                            .operations = &patterns->operations};
    run_entries(&run);
    if (patterns->loop_count > 0 && borders.count > 0 && !run.gave_up)
        run_beyond_interior(&run);
    patterns->accesses = heap_copy(&run, &run.accesses, sizeof *patterns->accesses);
    patterns->borders = heap_copy(&run, &borders, sizeof *patterns->borders);
    patterns->access_count = run.accesses.count;
    patterns->border_count = run.gave_up ? 0 : borders.count;
    for (int variable = 0; variable < SLY_VARIABLES; variable++)
        patterns->streams[variable] = streams_of(module->kernel, patterns, variable);
    patterns->is_incomplete |= run.gave_up;
    patterns->has_open_loop |= run.gave_up;
    for (int k = 0; run.gave_up && k < patterns->loop_count; k++)
        patterns->loops[k].is_exact = false;
}

bool sly_predict_borders(const sly_module *module)
{
    sly_patterns unused = {0};
    sly_list borders = {0};
    sly_symbolic_run run = {
        module->arena, module, &unused, .borders = &borders, .loop = -1, .weight = 1, .operations = &unused.operations};
    run_entries(&run);
    return !run.gave_up;
}

void sly_free_patterns(sly_patterns *patterns)
{
    free(patterns->accesses);
    free(patterns->loops);
    free(patterns->borders);
    *patterns = (sly_patterns){0};
}
