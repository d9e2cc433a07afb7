/* Finds turns of a sley_for that meet in a variable from outside it.
 *
 * They may all write it, as scratch, if none reads another's value and nothing reads it after the loop. A reduction is
 * exempt, but what a turn reads of it has a taint, which only its own update may use. */
#include "backend/check/interpreter/machine.h"
#include "base/util.h"

/* The level of the loop in which an access at that time was another turn's, or NULL. */
static const sly_level *other_turn(const sly_machine *machine, const sly_code_variable *variable, sly_stamp stamp)
{
    const int level = sly_parallel_level(machine, sly_time_of(stamp));
    if (level < 0 || !machine->levels[level].loop || machine->reduced[variable->number].levels >> level & 1)
        return NULL;
    return &machine->levels[level];
}

static sly_phrase describe_part(const sly_machine *machine, const sly_code_variable *variable,
                                const sly_history *history)
{
    sly_location at = {.variable = variable};
    if (variable->home == SLY_HOME_PRIVATE)
        at.address = machine->memory + (history - machine->memory_histories);
    return sly_describe_location(machine, &at);
}

static _Noreturn void find_meeting(const sly_machine *machine, const sly_code_variable *variable,
                                   const sly_history *history, bool writes, int site)
{
    const sly_stamp earlier = writes ? history->read : history->write;
    const sly_level *const level = other_turn(machine, variable, earlier);
    const char *const counter = level->loop->counter;
    sly_find_dependence(
        machine, site, level->loop, "iteration %s = %jd %s %s, which iteration %s = %jd %s at %s%s", counter,
        level->iteration, writes ? "writes" : "reads", describe_part(machine, variable, history).text, counter,
        sly_iteration_at(level, sly_time_of(earlier)), writes ? "reads" : "writes",
        sly_site_text(machine, sly_site_of(earlier)),
        variable->scalar == SLEY_STRUCT ? "" : ". If it is a total, name it in sum(), minimum() or maximum()");
}

static bool is_open(const sly_machine *machine, uint64_t loop_start)
{
    for (int level = 0; level < machine->depth; level++)
        if (machine->levels[level].start == loop_start)
            return true;
    return false;
}

/* Whether the read took a value from before a loop that is still open. */
static bool is_exposed(const sly_machine *machine, const sly_history *history)
{
    for (int level = 0; level < machine->depth; level++)
        if (machine->levels[level].loop && history->read_saw < machine->levels[level].start &&
            machine->levels[level].start <= sly_time_of(history->read))
            return true;
    return false;
}

static void note_read(sly_machine *machine, const sly_code_variable *variable, sly_history *history, int site)
{
    const uint64_t written = sly_time_of(history->write);
    if (other_turn(machine, variable, history->write))
        find_meeting(machine, variable, history, false, site);
    if (history->loop && !is_open(machine, history->loop_start))
        sly_find_dependence(
            machine, site, history->loop,
            "%s is read after the loop, and iteration %s = %jd writes it at %s, and iteration %s = %jd at %s",
            describe_part(machine, variable, history).text, history->loop->counter, history->turns[0],
            sly_site_text(machine, history->sites[0]), history->loop->counter, history->turns[1],
            sly_site_text(machine, history->sites[1]));
    const bool is_as_exposed =
        history->read_saw == written && sly_parallel_level(machine, sly_time_of(history->read)) < 0;
    if (is_as_exposed || !is_exposed(machine, history)) {
        history->read = sly_stamp_of(machine->clock, site, 0, false);
        history->read_saw = written;
    }
}

static void note_write(sly_machine *machine, const sly_code_variable *variable, sly_history *history, int site)
{
    const sly_level *level = other_turn(machine, variable, history->read);
    if (level && history->read_saw < level->start)
        find_meeting(machine, variable, history, true, site);
    level = other_turn(machine, variable, history->write);
    if (level && (!history->loop || history->loop_start != level->start)) {
        history->loop = level->loop;
        history->loop_start = level->start;
        history->turns[0] = sly_iteration_at(level, sly_time_of(history->write));
        history->turns[1] = level->iteration;
        history->sites[0] = sly_site_of(history->write);
        history->sites[1] = site;
    } else if (history->loop && !is_open(machine, history->loop_start)) {
        history->loop = NULL;
    }
    history->write = sly_stamp_of(machine->clock, site, 0, true);
}

static sly_value_tag partial_tag(const sly_machine *machine, const sly_code_variable *variable)
{
    const bool is_sum = machine->reduced[variable->number].kind == SLY_SUM;
    return sly_tag_of(is_sum ? SLY_TAG_PARTIAL_SUM : SLY_TAG_PARTIAL_EXTREME, variable->number, 0);
}

sly_value_tag sly_note_read_of(sly_machine *machine, const sly_code_variable *variable, sly_history *histories,
                               sley_index count, sly_value_tag tag, int site)
{
    for (sley_index k = 0; k < count; k++)
        note_read(machine, variable, &histories[k], sly_site_in_program(machine, site));
    return machine->reduced[variable->number].levels && !sly_lacks_value(tag) ? partial_tag(machine, variable) : tag;
}

/* A sum must come from itself. An extreme may be replaced, as in `if (x > top) top = x`, but only in its direction. */
static void check_update(const sly_machine *machine, const sly_code_variable *variable, sly_tagged old,
                         sly_tagged value, int site)
{
    const sly_reduction_kind kind = machine->reduced[variable->number].kind;
    const sly_value_tag own = partial_tag(machine, variable), control = machine->control.tag;
    if (sly_is_tainted(value.tag) && value.tag != own)
        sly_find_taint(machine, value.tag, site);
    if (control && sly_owner_in(control) != variable->number)
        sly_find_taint(machine, control, site);
    const sly_operation backwards = kind == SLY_MAXIMUM ? SLY_OP_LESS : SLY_OP_GREATER;
    if (kind == SLY_SUM ? value.tag != own : sly_binary_number(backwards, variable->scalar, value, old))
        sly_find_taint(machine, own, site);
}

/* Whether a partial extreme has decided that a variable changes, which will outlast that decision. */
static bool is_under_control(const sly_machine *machine, const sly_code_variable *variable)
{
    return machine->control.tag && machine->control.routine == variable->routine &&
           variable->declared_at < machine->control.branch->position;
}

sly_value_tag sly_note_write_of(sly_machine *machine, const sly_code_variable *variable, sly_history *histories,
                                sley_index count, sly_tagged old, sly_tagged value, int site)
{
    for (sley_index k = 0; k < count; k++)
        note_write(machine, variable, &histories[k], sly_site_in_program(machine, site));
    if (machine->reduced[variable->number].levels) {
        check_update(machine, variable, old, value, site);
        return SLY_TAG_PLAIN;
    }
    return !value.tag && is_under_control(machine, variable) ? machine->control.tag : value.tag;
}

void sly_check_condition(sly_machine *machine, sly_value_tag tag, int site)
{
    const sly_tag_kind kind = sly_kind_in(tag);
    if ((kind != SLY_TAG_PARTIAL_EXTREME && kind != SLY_TAG_MOVED_EXTREME) ||
        !machine->reduced[sly_owner_in(tag)].levels)
        sly_find_taint(machine, tag, site);
}

/* A reduction may start from a partial value of an outer loop's, and then ends as one. */
static sly_value_tag *tag_in_register(const sly_machine *machine, const sly_code_variable *variable)
{
    return variable->home == SLY_HOME_REGISTER ? &machine->registers[variable->offset + machine->register_shift].tag
                                               : NULL;
}

void sly_open_loop(sly_machine *machine, const sly_code_loop *loop)
{
    sly_open_level(machine, loop);
    for (int k = 0; k < loop->reductions.count; k++) {
        const sly_code_reduction *const reduction = loop->reductions.items[k];
        sly_reduced *const reduced = &machine->reduced[reduction->variable->number];
        const sly_value_tag *const tag = tag_in_register(machine, reduction->variable);
        machine->hidden_reductions[reduction->number] = *reduced;
        *reduced =
            (sly_reduced){reduced->levels | (uint64_t)1 << (machine->depth - 1), reduction->kind, tag ? *tag : 0};
    }
}

void sly_close_loop(sly_machine *machine, const sly_code_loop *loop)
{
    for (int k = 0; k < loop->reductions.count; k++) {
        const sly_code_reduction *const reduction = loop->reductions.items[k];
        sly_reduced *const reduced = &machine->reduced[reduction->variable->number];
        sly_value_tag *const tag = tag_in_register(machine, reduction->variable);
        if (tag && !sly_lacks_value(reduced->tag))
            *tag = reduced->tag;
        *reduced = machine->hidden_reductions[reduction->number];
    }
    machine->depth--;
}
