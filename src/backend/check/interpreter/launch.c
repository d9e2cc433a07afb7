/* Sets a machine up for a launch, and runs the body for an index, or for each thread of a tile. */
#include "backend/check/interpreter/machine.h"
#include "base/util.h"
#include "layout/shape.h"
#include "runtime/launch/kernel.h"

static enum { WHERE_NEEDED, ALWAYS, NEVER } policy;
static sly_linked_code *all_code; /* the queue runs one job at a time */

sley_status sly_configure_interpreter(void)
{
    const char *const wanted = sly_variable("SLEY_CHECK_INTERPRET");
    if (wanted && strcmp(wanted, "always") != 0 && strcmp(wanted, "never") != 0)
        return sly_fail(SLEY_ERROR_ARGUMENT, "SLEY_CHECK_INTERPRET is '%s': use always or never", wanted);
    if (wanted)
        policy = wanted[0] == 'a' ? ALWAYS : NEVER;
    return SLEY_OK;
}

static sley_status link_code(const sly_launch *launch, const sly_linked_code **found)
{
    for (*found = all_code; *found; *found = (*found)->next)
        if ((*found)->state == launch->state)
            return SLEY_OK;
    sly_bytecode *code;
    const sley_status status = sly_make_bytecode(&code, launch->kernel, policy == ALWAYS);
    if (status != SLEY_OK)
        return status;
    const int count = code ? code->math.count : 0;
    sly_linked_code *const linked = malloc(sizeof *linked + (size_t)count * sizeof(sly_math_function *));
    bool is_whole = linked != NULL;
    for (int k = 0; is_whole && k < count; k++)
        is_whole = (linked->math[k] = sly_find_math_function(code->math.items[k])) != NULL;
    if (code && !is_whole)
        sly_free_arena(code->arena);
    if (!linked)
        return sly_out_of_memory();
    linked->state = launch->state;
    linked->code = is_whole ? code : NULL;
    linked->next = all_code;
    *found = all_code = linked;
    return SLEY_OK;
}

static void *zeroed(sley_index count, size_t size, bool *has_failed)
{
    void *const memory = calloc((size_t)count + 1, size);
    *has_failed |= !memory;
    return memory;
}

static sley_status allocate_state(sly_machine *machine)
{
    const sly_bytecode *const code = machine->code;
    const sley_index more_threads = machine->job->threads - 1;
    const sley_index registers = code->registers + more_threads * code->body_registers;
    const sley_index bytes = code->private_bytes + more_threads * code->body_bytes;
    const size_t alignment = (size_t)sly_max(code->private_alignment, 1);
    bool has_failed = false;
    machine->registers = zeroed(registers, sizeof *machine->registers, &has_failed);
    machine->argument_slots = zeroed(code->argument_slots, sizeof *machine->argument_slots, &has_failed);
    machine->allocation = zeroed(bytes + (sley_index)alignment, 1, &has_failed);
    machine->tags = zeroed(bytes, sizeof *machine->tags, &has_failed);
    machine->is_running = zeroed(code->routines.count, sizeof *machine->is_running, &has_failed);
    machine->resumptions = zeroed(machine->job->threads, sizeof(sly_instruction *), &has_failed);
    if (code->has_loops) {
        machine->register_histories = zeroed(registers, sizeof(sly_history), &has_failed);
        machine->memory_histories = zeroed(bytes, sizeof(sly_history), &has_failed);
        machine->reduced = zeroed(code->variables.count, sizeof *machine->reduced, &has_failed);
        machine->hidden_reductions = zeroed(code->reductions, sizeof *machine->reduced, &has_failed);
    }
    if (has_failed)
        return sly_out_of_memory();
    machine->memory = machine->allocation + -(uintptr_t)machine->allocation % alignment;
    return SLEY_OK;
}

static sley_status open_areas(sly_machine *machine)
{
    const sly_checked_launch *const checked = machine->checked;
    const sly_launch *const launch = &machine->job->launch;
    const sly_bytecode *const code = machine->code;
    sley_status status = SLEY_OK;
    for (int k = 0; status == SLEY_OK && k < launch->kernel->parameter_count; k++) {
        const sly_region *const region = checked->region_of[k];
        if (!region)
            continue;
        const sley_array *const array = launch->arguments[k].array;
        const sly_range bytes = machine->job->views[k].bytes;
        sly_race_area *const area = &machine->areas[region - checked->regions];
        machine->has_gaps[k] =
            !sly_is_row_major(array) || bytes.end - bytes.begin != sly_element_count(&array->extent) * array->type.size;
        if (region->is_written && !area->stamps)
            status = sly_open_race_area(area, region->data + region->bytes.begin, (sley_index)sly_region_size(region),
                                        code->smallest_scalar[k]);
    }
    if (status == SLEY_OK && code->shared_end > code->shared_begin)
        status = sly_open_race_area(&machine->shared_area, machine->memory + code->shared_begin,
                                    code->shared_end - code->shared_begin, code->shared_granule);
    return status;
}

sley_status sly_start_interpreter(sly_checked_launch *checked)
{
    const sly_launch *const launch = &checked->job->launch;
    const sly_linked_code *linked = NULL;
    sley_status status = policy != NEVER && launch->state->summary.is_known ? link_code(launch, &linked) : SLEY_OK;
    if (!linked || !linked->code)
        return status;
    sly_machine *const machine = checked->machine = calloc(1, sizeof *machine);
    if (!machine)
        return sly_out_of_memory();
    machine->checked = checked;
    machine->job = checked->job;
    machine->code = linked->code;
    machine->math = linked->math;
    machine->routine = sly_body_routine(linked->code)->number;
    sly_open_level(machine, NULL);
    status = allocate_state(machine);
    return status == SLEY_OK ? open_areas(machine) : status;
}

void sly_stop_interpreter(sly_checked_launch *checked)
{
    sly_machine *const machine = checked->machine;
    if (!machine)
        return;
    for (int k = 0; k < checked->region_count; k++)
        sly_close_race_area(&machine->areas[k]);
    sly_close_race_area(&machine->shared_area);
    for (int k = 0; k < SLY_MOST_LEVELS; k++)
        sly_text_free(&machine->levels[k].past);
    sly_text_free(&machine->sources);
    sly_text_free(&machine->shapes);
    sly_text_free(&machine->scratch);
    free(machine->registers);
    free(machine->argument_slots);
    free(machine->allocation);
    free(machine->tags);
    free(machine->is_running);
    free(machine->resumptions);
    free(machine->register_histories);
    free(machine->memory_histories);
    free(machine->reduced);
    free(machine->hidden_reductions);
    free(machine);
    checked->machine = NULL;
}

static sly_tagged argument_for(sly_machine *machine, int k, const sly_code_variable *variable, sley_index column)
{
    const sley_parameter_ *const parameter = &machine->job->launch.kernel->parameters[k];
    const sly_argument *const argument = &machine->job->launch.arguments[k];
    sly_tagged value = {.tag = sly_tag_of(SLY_TAG_TOTAL, k, 0)};
    if (parameter->use == SLEY_USE_REDUCTION_) {
        value.address = machine->checked->block_totals.bytes + parameter->offset;
    } else if (argument->value && variable->scalar == SLEY_STRUCT) {
        value.bits = (uintptr_t)argument->value;
    } else if (argument->value) {
        memcpy(&value.bits, argument->value, parameter->type.size);
        value = (sly_tagged){.bits = sly_cut_to(variable->scalar, value.bits)};
    } else {
        value = sly_view_of_argument(machine, k);
    }
    return parameter->is_each ? sly_record_in_view(machine, value, column, 0) : value;
}

static void enter_thread(sly_machine *machine, sley_index thread)
{
    sly_checked_launch *const checked = machine->checked;
    checked->number += thread - checked->number % machine->job->threads;
    machine->register_shift = thread * machine->code->body_registers;
    machine->memory_shift = thread * machine->code->body_bytes;
}

static void bind_arguments(sly_machine *machine, const sley_index *index)
{
    const sley_kernel_ *const kernel = machine->job->launch.kernel;
    const sly_list *const variables = &sly_body_routine(machine->code)->parameters;
    for (int k = 0; k < kernel->rank + kernel->parameter_count; k++) {
        const sly_tagged value =
            k < kernel->rank ? (sly_tagged){.integer = index[k]}
                             : argument_for(machine, k - kernel->rank, variables->items[k], index[kernel->rank - 1]);
        sly_start_variable(machine, variables->items[k], &value, 0);
    }
}

/* Each thread runs from one barrier to the next, and may run alongside the others until then. */
static void run_tile(sly_machine *machine, const sley_index *index)
{
    const sley_kernel_ *const kernel = machine->job->launch.kernel;
    const sly_routine *const body = sly_body_routine(machine->code);
    const int threads = machine->job->threads;
    machine->shared_area.since = machine->clock;
    for (int k = kernel->rank + kernel->parameter_count; k < body->parameters.count; k++)
        sly_start_variable(machine, body->parameters.items[k], NULL, 0);
    for (int thread = 0; thread < threads; thread++) {
        enter_thread(machine, thread);
        bind_arguments(machine, index);
        machine->resumptions[thread] = body->first;
    }
    for (int running = threads; running > 0; machine->depth--) {
        sly_open_level(machine, NULL);
        for (int place = 0; place < threads; place++) {
            const sley_index thread = sly_shuffled(place, threads, machine->checked->seed, false);
            if (!machine->resumptions[thread])
                continue;
            enter_thread(machine, thread);
            sly_start_iteration(machine, thread);
            machine->resumptions[thread] = sly_execute(machine, machine->resumptions[thread], &(sly_tagged){0});
            running -= !machine->resumptions[thread];
        }
    }
}

void sly_interpret_index(sly_checked_launch *checked, const sley_index *index)
{
    sly_machine *const machine = checked->machine;
    machine->sources.size = machine->shapes.size = 0;
    machine->is_running[machine->routine] = true;
    sly_start_iteration(machine, checked->place_in_order);
    if (machine->job->launch.kernel->tile[0] > 0) {
        run_tile(machine, index);
    } else {
        bind_arguments(machine, index);
        (void)sly_execute(machine, sly_body_routine(machine->code)->first, &(sly_tagged){0});
    }
}
