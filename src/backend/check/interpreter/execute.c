/* Runs instructions, and calls. */
#include "backend/check/interpreter/machine.h"

static void copy_value(sly_machine *machine, sly_tagged to, sly_tagged from, sley_index size, int site)
{
    if (size == 0)
        return;
    const sly_location source = sly_locate_access(machine, from, size, site, false);
    const sly_location target = sly_locate_access(machine, to, size, site, true);
    sly_copy_bytes(machine, &target, &source, false);
}

void sly_start_variable(sly_machine *machine, const sly_code_variable *variable, const sly_tagged *value, int site)
{
    const sly_value_tag unset = sly_tag_of(SLY_TAG_UNSET, variable->number, 0);
    const sly_history fresh = {.write = sly_stamp_of(machine->clock, sly_site_in_program(machine, site), 0, true)};
    if (variable->home == SLY_HOME_REGISTER) {
        const sley_index number = variable->offset + machine->register_shift;
        machine->registers[number] = value ? *value : (sly_tagged){.tag = unset};
        if (variable->is_seen_by_a_loop)
            machine->register_histories[number] = fresh;
        return;
    }
    const sly_tagged address = sly_address_of_variable(machine, variable);
    const sley_index first = sly_detail_in(address.tag);
    for (sley_index k = 0; variable->is_seen_by_a_loop && k < variable->size; k++)
        machine->memory_histories[first + k] = fresh;
    if (!value) {
        for (sley_index k = 0; k < variable->size; k++)
            machine->tags[first + k] = unset;
    } else if (variable->scalar == SLEY_STRUCT) {
        copy_value(machine, address, *value, variable->size, site);
    } else {
        const sly_location to = sly_locate_access(machine, address, variable->size, site, true);
        sly_store_scalar(machine, &to, *value);
    }
}

/* A struct's value is its address, so a result is copied before the callee's variables end. */
sly_tagged sly_interpret_call(sly_machine *machine, const sly_node *call)
{
    const sly_routine *const callee = call->routine;
    sly_tagged *const arguments = machine->argument_slots + call->number, result = {0};
    for (int k = 0; k < call->count; k++)
        arguments[k] = sly_evaluate_node(machine, call->operands[k]);
    const sly_tagged home = call->variable ? sly_address_of_variable(machine, call->variable) : result;
    const sley_index register_shift = machine->register_shift, memory_shift = machine->memory_shift;
    const int caller = machine->routine, calling_site = machine->calling_site;

    machine->calling_site = sly_site_in_program(machine, call->site);
    machine->register_shift = machine->memory_shift = 0;
    machine->is_running[machine->routine = callee->number] = true;
    for (int k = 0; k < call->count; k++)
        sly_start_variable(machine, callee->parameters.items[k], &arguments[k], call->site);
    (void)sly_execute(machine, callee->first, &result);
    if (call->variable)
        copy_value(machine, home, result, call->size, call->site);

    machine->is_running[callee->number] = false;
    machine->routine = caller;
    machine->calling_site = calling_site;
    machine->register_shift = register_shift;
    machine->memory_shift = memory_shift;
    return call->variable ? home : result;
}

static void declare(sly_machine *machine, const sly_instruction *at)
{
    const sly_tagged value = at->value ? sly_evaluate_node(machine, at->value) : (sly_tagged){0};
    sly_start_variable(machine, at->variable, at->value ? &value : NULL, at->site);
}

static void set_register(sly_machine *machine, const sly_instruction *at)
{
    sly_tagged value = sly_evaluate_node(machine, at->value);
    const sley_index number = at->variable->offset + machine->register_shift;
    if (at->variable->is_seen_by_a_loop)
        value.tag = sly_note_write_of(machine, at->variable, &machine->register_histories[number], 1,
                                      machine->registers[number], value, at->site);
    machine->registers[number] = value;
}

static void store(sly_machine *machine, const sly_instruction *at)
{
    const sly_tagged value = sly_evaluate_node(machine, at->value);
    const sly_location to = sly_locate_place(machine, at->place, sly_evaluate_node(machine, at->place), true);
    sly_store_scalar(machine, &to, value);
}

static void copy(sly_machine *machine, const sly_instruction *at)
{
    const sly_tagged value = sly_evaluate_node(machine, at->value);
    const sly_location from = sly_locate_place(machine, at->value, value, false);
    const sly_location to = sly_locate_place(machine, at->place, sly_evaluate_node(machine, at->place), true);
    sly_copy_bytes(machine, &to, &from, at->moves_record);
}

/* A partial extreme may decide an `if`, whose effects are then watched, but no loop. */
static bool holds(sly_machine *machine, const sly_instruction *at)
{
    const sly_tagged condition = sly_evaluate_node(machine, at->value);
    if (!sly_is_tainted(condition.tag))
        return condition.bits != 0;
    if (!at->end)
        sly_find_taint(machine, condition.tag, at->site);
    sly_check_condition(machine, condition.tag, at->site);
    if (!machine->control.tag) {
        machine->control.tag = sly_tag_of(SLY_TAG_PARTIAL_EXTREME, sly_owner_in(condition.tag), 0);
        machine->control.branch = at;
        machine->control.routine = machine->routine;
    }
    return condition.bits != 0;
}

static void end_control_if_left(sly_machine *machine, const sly_instruction *at)
{
    const sly_instruction *const branch = machine->control.branch;
    if (machine->control.routine == machine->routine &&
        (at->position <= branch->position || at->position >= branch->end->position || at->kind == SLY_DO_RETURN))
        machine->control.tag = 0;
}

static const sly_instruction *select_case(sly_machine *machine, const sly_instruction *at)
{
    const sly_tagged value = sly_evaluate_trusted(machine, at->value, at->site);
    for (int k = 0; k < at->cases.count; k++) {
        const sly_instruction *const label = at->cases.items[k];
        if (label->value->number == value.integer)
            return label;
    }
    return at->target;
}

static void follow_loop(sly_machine *machine, const sly_instruction *at)
{
    const sly_level *const level = &machine->levels[machine->depth - 1];
    const sly_code_loop *const loop = at->loop;
    if (at->kind == SLY_DO_OPEN_LOOP)
        sly_open_loop(machine, loop);
    else if (at->kind == SLY_DO_CLOSE_LOOP)
        sly_close_loop(machine, loop);
    else if (at->kind == SLY_DO_START_TURN)
        sly_start_iteration(machine, sly_evaluate_node(machine, at->value).integer);
    else if (at->kind == SLY_DO_END_TURN && sly_evaluate_node(machine, at->value).integer != level->iteration)
        sly_find_dependence(machine, at->site, loop, "iteration %s = %jd changes %s", loop->counter, level->iteration,
                            loop->counter);
    else if (at->kind == SLY_DO_LEAVE_LOOP && level->loop == loop)
        sly_find_dependence(machine, at->site, loop, "iteration %s = %jd leaves the loop with a %s", loop->counter,
                            level->iteration, at->keyword);
    else if (at->kind == SLY_DO_LEAVE_LOOP)
        sly_find_dependence(machine, at->site, loop, "a %s leads into one", at->keyword);
}

const sly_instruction *sly_execute(sly_machine *machine, const sly_instruction *first, sly_tagged *result)
{
    for (const sly_instruction *at = first, *next;; at = next) {
        next = at->next;
        if (machine->control.tag)
            end_control_if_left(machine, at);
        switch (at->kind) {
        case SLY_DO_NOTHING:
            break;
        case SLY_DO_EVALUATE:
            (void)sly_evaluate_node(machine, at->value);
            break;
        case SLY_DO_DECLARE:
            declare(machine, at);
            break;
        case SLY_DO_SET:
            set_register(machine, at);
            break;
        case SLY_DO_STORE:
            store(machine, at);
            break;
        case SLY_DO_COPY:
            copy(machine, at);
            break;
        case SLY_DO_JUMP:
            next = at->target;
            break;
        case SLY_DO_BRANCH:
            next = holds(machine, at) ? next : at->target;
            break;
        case SLY_DO_SWITCH:
            next = select_case(machine, at);
            break;
        case SLY_DO_RETURN:
            *result = at->value ? sly_evaluate_node(machine, at->value) : *result;
            return NULL;
        case SLY_DO_BARRIER:
            return next;
        default:
            follow_loop(machine, at);
        }
    }
}
