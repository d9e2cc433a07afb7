/* The words for the interpreter's findings. */
#include "backend/check/interpreter/machine.h"
#include "backend/check/memory.h"
#include "base/util.h"

#include <stdarg.h>
#include <stdio.h>

const char *sly_site_text(const sly_machine *machine, int site)
{
    site = sly_site_in_program(machine, site);
    if (site == 0)
        return machine->job->launch.kernel->name;
    return ((const sly_spelling *)machine->code->sites.items[site - 1])->text;
}

sly_phrase sly_describe_index_now(const sly_machine *machine)
{
    return sly_phrase_of("index %s", sly_describe_numbered(machine->job, machine->checked->number).text);
}

static sly_phrase describe_variable(const sly_code_variable *variable)
{
    static const char *const homes[] = {[SLY_HOME_REGISTER] = "variable",
                                        [SLY_HOME_PRIVATE] = "variable",
                                        [SLY_HOME_SHARED] = "shared array",
                                        [SLY_HOME_TABLE] = "table"};
    return sly_phrase_of("%s %s", homes[variable->home], variable->name);
}

sly_phrase sly_describe_owner(const sly_machine *machine, sly_value_tag tag)
{
    if (sly_kind_in(tag) == SLY_TAG_VARIABLE)
        return describe_variable(sly_variable_in(machine, tag));
    return machine->job->views[sly_parameter_in(tag)].name;
}

/* The first byte of the element, or of the field, that holds the location's. */
static sly_location element_around(const sly_machine *machine, sly_location at)
{
    const sly_argument *const argument = &machine->job->launch.arguments[at.parameter];
    if (machine->job->launch.kernel->parameters[at.parameter].record)
        return at;
    const sly_blocking blocking = sly_blocking_of(argument->array);
    const sley_index byte = at.address - (unsigned char *)argument->memory;
    const sley_index before = (byte - blocking.offset) % blocking.stride % argument->array->type.size;
    at.address -= before;
    at.shadow -= before;
    at.size = argument->array->type.size;
    return at;
}

sly_phrase sly_describe_location(const sly_machine *machine, const sly_location *at)
{
    const sly_code_variable *const variable = at->variable;
    if (variable && variable->size == variable->element_size)
        return describe_variable(variable);
    if (variable) {
        const sley_index byte = at->address - machine->memory - variable->offset;
        const sley_index own = variable->home == SLY_HOME_SHARED ? byte : byte % machine->code->body_bytes;
        const bool is_of_body = variable->routine == machine->code->routines.count - 1;
        return sly_phrase_of("element %jd of %s", (is_of_body ? own : byte) / variable->element_size,
                             describe_variable(variable).text);
    }
    const sly_location element = element_around(machine, *at);
    const unsigned char *const memory = machine->job->launch.arguments[at->parameter].memory;
    return sly_describe_element(machine->job, at->parameter, element.address - memory, element.size);
}

void sly_end_run(const sly_machine *machine, sley_status status)
{
    machine->checked->status = status;
    longjmp(machine->checked->escape, 1);
}

void *sly_extend_or_end(const sly_machine *machine, sly_text *text, size_t size)
{
    void *const bytes = sly_text_extend(text, size);
    if (!bytes)
        sly_end_run(machine, sly_out_of_memory());
    return bytes;
}

void sly_find_mistake(const sly_machine *machine, int site, const char *format, ...)
{
    char text[SLY_MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    sly_end_run(machine, sly_fail(SLEY_ERROR_CHECK, "%s: %s %s", sly_site_text(machine, site),
                                  sly_describe_index_now(machine).text, text));
}

void sly_find_dependence(const sly_machine *machine, int site, const sly_code_loop *loop, const char *format, ...)
{
    char text[SLY_MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    sly_end_run(machine,
                sly_fail(SLEY_ERROR_CHECK, "%s: in %s, the iterations of the sley_for at %s are not independent: %s",
                         sly_site_text(machine, site), sly_describe_index_now(machine).text,
                         sly_site_text(machine, loop->site), text));
}

static _Noreturn void find_undefined(const sly_machine *machine, const sly_location *read, int site)
{
    const sly_location element = element_around(machine, *read);
    const bool is_whole = !memchr(element.shadow, SLY_DEFINED, (size_t)element.size);
    const bool is_used_there = sly_site_in_program(machine, site) == read->site;
    sly_find_mistake(machine, read->site, "reads %s, %s was never written%s%s",
                     sly_describe_location(machine, read).text, is_whole ? "which" : "part of which",
                     is_used_there ? "" : ", and uses it at ", is_used_there ? "" : sly_site_text(machine, site));
}

static _Noreturn void find_partial(const sly_machine *machine, const sly_code_variable *variable, int site)
{
    static const char *const verbs[] = {[SLY_SUM] = "add to", [SLY_MINIMUM] = "lower", [SLY_MAXIMUM] = "raise"};
    const sly_reduced *const reduced = &machine->reduced[variable->number];
    if (!reduced->levels)
        sly_find_mistake(machine, site,
                         "uses a value that came from %s while a sley_for was reducing it, and so depends on the order "
                         "of the iterations",
                         variable->name);
    const sly_level *const level = &machine->levels[sly_log2((sley_index)reduced->levels)];
    sly_find_dependence(
        machine, site, level->loop,
        "iteration %s = %jd does more with the reduction %s than %s it, and its value so far depends on "
        "the other iterations",
        level->loop->counter, level->iteration, variable->name, verbs[reduced->kind]);
}

void sly_find_taint(const sly_machine *machine, sly_value_tag tag, int site)
{
    if (sly_kind_in(tag) == SLY_TAG_UNDEFINED)
        find_undefined(machine, &sly_source_in(machine, tag)->location, site);
    const sly_code_variable *const variable = sly_variable_in(machine, tag);
    if (sly_kind_in(tag) != SLY_TAG_UNSET)
        find_partial(machine, variable, site);
    sly_find_mistake(machine, site, "uses a value from %s that was never written%s", describe_variable(variable).text,
                     variable->home == SLY_HOME_SHARED ? ": a shared array starts without values" : "");
}
