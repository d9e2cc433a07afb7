#include "compile/driver.h"

#include "base/os/float_mode.h"
#include "base/os/locale.h"
#include "base/os/stack.h"
#include "compile/parse/parse.h"
#include "compile/transform/fuse.h"

#include <errno.h>
#include <fenv.h>
#include <stdio.h>

typedef struct request {
    const sley_kernel_ *kernel;
    bool locate;
    sly_compiler_job *job;
    void *result;
    sly_outcome outcome;
} request;

/* The program's kernels that are read: one, or the parts of a fused one, with NULL for those that are no kernels. */
typedef struct sources {
    int count;
    const sley_kernel_ *kernels[SLY_MOST_PARTS];
    sly_program programs[SLY_MOST_PARTS];
} sources;

/* Close them even if this fails. */
static sley_status open_sources(sources *opened, const request *wanted, bool *is_spent)
{
    const sly_fused_form *const form = sly_fused_form_of(wanted->kernel);
    sley_status status = SLEY_OK;
    for (opened->count = 0; status == SLEY_OK && opened->count < (form ? form->part_count : 1); opened->count++) {
        const int k = opened->count;
        opened->kernels[k] = form ? form->parts[k].kernel : wanted->kernel;
        if (opened->kernels[k])
            status = sly_open_program(&opened->programs[k], opened->kernels[k], wanted->locate, is_spent);
    }
    return status;
}

static sly_module *parse_sources(const request *wanted, sly_arena *arena, sources *opened)
{
    sly_module *modules[SLY_MOST_PARTS] = {0};
    for (int k = 0; k < opened->count; k++)
        if (opened->kernels[k])
            modules[k] = sly_parse_kernel(arena, &opened->programs[k], opened->kernels[k]);
    return sly_fused_form_of(wanted->kernel) ? sly_fuse_modules(arena, wanted->kernel, modules) : modules[0];
}

static void run_until_refused(const request *wanted, sly_arena *arena, sources *opened)
{
    if (setjmp(arena->escape) == 0)
        wanted->job(parse_sources(wanted, arena, opened), wanted->result);
}

/* The innermost comes first, and what doesn't fit is left out. */
static void add_chain_of_calls(const sly_list *calls)
{
    char text[SLY_MESSAGE_SIZE];
    size_t length = (size_t)snprintf(text, sizeof text, "%s", sly_cause());
    for (int k = calls->count - 1; k >= 0 && length < sizeof text / 4 * 3; k--) {
        const sly_expr *const call = calls->items[k];
        const sly_expr *const outer = k > 0 ? calls->items[k - 1] : NULL;
        length += (size_t)snprintf(text + length, sizeof text - length, "\n%s:%d: note: in %s, called here by %s",
                                   call->where->file, call->where->line, call->function->name,
                                   outer ? outer->function->name : "the kernel");
    }
    sly_set_cause("%s", text);
}

static sley_status run(void *argument)
{
    request *const wanted = argument;
    sources opened = {0};
    sly_arena *arena = NULL;
    bool is_spent = false;
    sley_status status = open_sources(&opened, wanted, &is_spent);
    if (status == SLEY_OK && !(arena = calloc(1, sizeof *arena)))
        status = sly_out_of_memory();
    if (arena) {
        run_until_refused(wanted, arena, &opened);
        status = arena->status;
        if (status != SLEY_OK && status != SLEY_ERROR_MEMORY)
            add_chain_of_calls(&opened.programs[0].calls);
        is_spent = sly_is_spent(arena);
        wanted->outcome.found_mistake = arena->found_mistake;
    }
    wanted->outcome.can_locate = status != SLEY_OK && status != SLEY_ERROR_MEMORY && !is_spent && !wanted->locate;
    sly_free_arena(arena);
    for (int k = 0; k < opened.count; k++)
        sly_close_program(&opened.programs[k]);
    return status;
}

static sley_status run_with_stack(void *wanted)
{
    enum { STACK_BYTES = SLY_STACK_BYTES / 4 * 3 };
    return sly_call_with_stack(STACK_BYTES, run, wanted);
}

sly_outcome sly_compile(const sley_kernel_ *kernel, bool locate, sly_compiler_job *job, void *result)
{
    request wanted = {kernel, locate, job, result, {SLEY_OK, false, false}};
    const int callers_errno = errno;
    fenv_t callers_mode;
    (void)fegetenv(&callers_mode);
    const sly_float_mode vector_mode = sly_enter_float_mode(); /* MinGW-w64's fesetenv is for the x87 unit alone */
    (void)fesetenv(FE_DFL_ENV);

    wanted.outcome.status = sly_call_in_c_locale(run_with_stack, &wanted);

    sly_leave_float_mode(vector_mode);
    (void)fesetenv(&callers_mode);
    errno = callers_errno;
    return wanted.outcome;
}
