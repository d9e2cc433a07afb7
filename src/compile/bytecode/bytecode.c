#include "base/util.h"
#include "compile/analysis/pointers.h"
#include "compile/analysis/rules.h"
#include "compile/bytecode/encoder.h"
#include "compile/driver.h"
#include "compile/transform/lower.h"

const char *sly_keep_text(sly_encoder *out, const char *text)
{
    return sly_format_in(out->arena, "%s", text);
}

/* The bytecode's arena interns nothing else, so a spelling's number is its site's. */
int sly_site_for(sly_encoder *out, const sly_token *where)
{
    if (out->is_library)
        return 0;
    const char *const text = sly_format_in(out->module->arena, "%s:%d", where->file, where->line);
    sly_spelling *const spelling = sly_intern(out->arena, text, strlen(text));
    if (spelling->number == out->code->sites.count)
        sly_add_item(out->arena, &out->code->sites, spelling);
    if (out->code->sites.count >= 1 << SLY_SITE_BITS)
        sly_refuse(out->arena, NULL, "the kernel has too many lines to interpret");
    return spelling->number + 1;
}

bool sly_is_sleys_own(const sly_module *module, const sly_function *function)
{
    const bool is_made_by_parser = sly_starts_with(function->name, "sley_") && !function->is_entry;
    return function != sly_lowered_body(module) &&
           (is_made_by_parser || sly_starts_with(function->where->file, "sley/"));
}

static int smallest_scalar(const sly_ctype *type)
{
    type = sly_innermost(type);
    if (!type->tag)
        return (int)type->size;
    int smallest = sizeof(double);
    for (int k = 0; k < type->tag->members.count; k++) {
        const sly_member *const member = type->tag->members.items[k];
        smallest = (int)sly_min(smallest, member->is_bit_field ? 1 : smallest_scalar(member->type));
    }
    return smallest;
}

static void encode_function(sly_encoder *out, const sly_function *function)
{
    sly_bytecode *const code = out->code;
    sly_routine *const routine = SLY_NEW(out->arena, sly_routine);
    routine->number = code->routines.count;
    sly_add_item(out->arena, &code->routines, routine);
    *out = (sly_encoder){out->module,
                         code,
                         out->arena,
                         function,
                         .variables = SLY_NEW_ARRAY(out->module->arena, sly_code_variable *, function->object_count),
                         .is_library = sly_is_sleys_own(out->module, function)};

    code->shared_begin = code->private_bytes;
    code->shared_granule = sizeof(double);
    for (int k = 0; k < function->parameters.count; k++) {
        const sly_object *const parameter = function->parameters.items[k];
        if (parameter->space == SLY_IN_SHARED) {
            (void)sly_variable_for(out, parameter);
            code->shared_granule = (int)sly_min(code->shared_granule, smallest_scalar(parameter->type));
        }
    }
    code->shared_end = code->private_bytes;

    const sley_index first_register = code->registers;
    for (int k = 0; k < function->parameters.count; k++)
        sly_add_item(out->arena, &routine->parameters, sly_variable_for(out, function->parameters.items[k]));
    routine->first = sly_encode_body(out);
    code->body_registers = code->registers - first_register;
    code->body_bytes = sly_round_up(code->private_bytes - code->shared_end, sly_max(code->private_alignment, 1));
}

typedef struct request {
    bool is_wanted;
    sly_bytecode *code;
    sly_arena *arena;
} request;

static void encode_module(const sly_module *module, request *wanted)
{
    sly_encoder out = {module, SLY_NEW(wanted->arena, sly_bytecode), .arena = wanted->arena};
    out.code->arena = wanted->arena;
    sly_encode_tables(&out);
    for (int k = 0; k < module->instances.count; k++)
        encode_function(&out, module->instances.items[k]);
    for (int k = 0; k < module->kernel->parameter_count; k++)
        out.code->smallest_scalar[k] = smallest_scalar(module->parameter_types[k]);
    wanted->code = out.code;
}

static void lower(sly_module *module)
{
    sly_analyse_pointers(module);
    sly_check_phases(module);
    sly_check_order(module);
    sly_lower(module, false);
}

static void encode(sly_module *module, void *result)
{
    request *const wanted = result;
    lower(module);
    if (setjmp(wanted->arena->escape) == 0)
        encode_module(module, wanted);
}

static bool is_address_in_argument(const sly_expr *expr)
{
    const sly_expr *const root = expr->kind == SLY_EXPR_ADDRESS ? sly_root_of(expr->operands[0]) : NULL;
    return root && (root->kind == SLY_EXPR_ELEMENT || root->kind == SLY_EXPR_FIELD);
}

/* One that goes straight to an atomic operation is no pointer. */
static void count_pointers(void *context, sly_expr *expr)
{
    long *const count = context;
    *count += is_address_in_argument(expr);
    if (sly_is_builtin(expr, SLY_BUILTIN_ATOMIC)) {
        const sly_expr *const operand = expr->operands[0];
        *count -= is_address_in_argument(operand->kind == SLY_EXPR_CONVERT ? operand->operands[0] : operand);
    }
}

static void survey(sly_module *module, void *result)
{
    request *const wanted = result;
    long pointers = 0;
    for (int k = 0; k < module->functions.count; k++)
        sly_visit_statements(&(sly_visitor){count_pointers, NULL, &pointers},
                             ((const sly_function *)module->functions.items[k])->body);
    for (int k = 0; k < module->kernel->parameter_count; k++)
        pointers += module->kernel->parameters[k].is_pointer;
    wanted->is_wanted = pointers > 0 || module->parallel_loop_count > 0;
}

/* Only the second run finds the lines of SLEY_CODE, as that reads the program's source files. */
sley_status sly_make_bytecode(sly_bytecode **code, const sley_kernel_ *kernel, bool always)
{
    request wanted = {.is_wanted = always};
    sley_status status = always ? SLEY_OK : sly_compile(kernel, false, survey, &wanted).status;
    *code = NULL;
    if (status == SLEY_OK && wanted.is_wanted) {
        wanted.arena = calloc(1, sizeof *wanted.arena);
        status = wanted.arena ? sly_compile(kernel, true, encode, &wanted).status : sly_out_of_memory();
        if (status == SLEY_OK)
            status = wanted.arena->status;
        if (status == SLEY_OK)
            *code = wanted.code;
        else
            sly_free_arena(wanted.arena);
    }
    return status == SLEY_ERROR_MEMORY ? status : SLEY_OK;
}
