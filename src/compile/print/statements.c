/* Printing statements, functions, and the whole module. */
#include "base/util.h"
#include "compile/print/printer.h"
#include "compile/transform/lower.h"
#include "compile/tree/build.h"

enum { ANY = -1, DEEPEST_INDENT = 16 };

static void print_statements(sly_printer *out, sly_stmt *first);

/* The next line is taken for this one of the program's, so that profilers and debuggers show that. */
static void start_line(sly_printer *out, const sly_token *where)
{
    if (where && (out->file != where->file || out->line != where->line)) {
        SLY_PUT(out, "#line %d", where->line);
        if (out->file != where->file) {
            sly_put(out, " ");
            sly_print_string(out, (const unsigned char *)where->file, strlen(where->file));
        }
        sly_put(out, "\n");
        out->file = where->file;
        out->line = where->line;
    }
    SLY_PUT(out, "%*s", 4 * (int)sly_min(out->indent, DEEPEST_INDENT), "");
    out->where = where ? where : out->where;
}

static void end_line(sly_printer *out, const char *text)
{
    SLY_PUT(out, "%s\n", text);
    out->line++;
}

static void print_block(sly_printer *out, const char *comment, sly_stmt *first)
{
    sly_put(out, "{");
    end_line(out, comment);
    out->indent++;
    print_statements(out, first);
    out->indent--;
    start_line(out, NULL);
    sly_put(out, "}");
}

static const char *declaration_of(sly_printer *out, sly_object *object)
{
    const char *const name = object->printed_name = sly_local_name(out, object->name);
    if (!sly_is_pointer(object->type) || sly_is_stored_pointer(object))
        return sly_stored_declaration(out, object->type, name);
    const char *const type = sly_value_type(out, object->type, object->spaces);
    if (sly_is_generic(object->spaces))
        return sly_format_in(out->arena, "%s %s", type, name);
    return sly_format_in(out->arena, "%s%s%s", type, object->type->qualifiers & SLY_RESTRICT ? "__restrict__ " : "",
                         name);
}

/* C++ lets no jump pass a declaration that has a value. */
static void print_declaration(sly_printer *out, const sly_stmt *statement)
{
    sly_object *const object = statement->object;
    SLY_PUT(out, "%s", declaration_of(out, object));
    if (!sly_is_handle(sly_innermost(object->type)) && object->alignment > sly_natural_alignment(object->type))
        SLY_PUT(out, " __attribute__((aligned(%d)))", object->alignment);
    if (!statement->value)
        return;
    if (out->function->has_jumps || sly_is_stored_pointer(object) || (object->type->qualifiers & SLY_VOLATILE)) {
        sly_put(out, "; ");
        sly_print_assignment(out, sly_use_of(out->arena, statement->where, object), SLY_OP_NONE, statement->value);
    } else {
        sly_put(out, " = ");
        sly_print_value(out, statement->value, ANY);
    }
}

static const char *uniformity_of(const sly_stmt *statement)
{
    return statement->varies ? "" : " // uniform";
}

static void print_head(sly_printer *out, const char *keyword, const sly_stmt *statement)
{
    SLY_PUT(out, "%s (", keyword);
    sly_print_value(out, statement->value, ANY);
    sly_put(out, ")");
}

static void print_if(sly_printer *out, const sly_stmt *statement)
{
    for (;; statement = statement->other) {
        print_head(out, "if", statement);
        sly_put(out, " ");
        print_block(out, uniformity_of(statement), statement->body);
        if (!statement->other)
            return;
        sly_put(out, " else ");
        if (statement->other->kind != SLY_STMT_IF || statement->other->next)
            break;
    }
    print_block(out, "", statement->other);
}

static void print_stages(sly_printer *out, const sly_parallel_loop *loop, bool is_store)
{
    for (int k = 0; k < loop->stages.count; k++) {
        const sly_stage *const stage = loop->stages.items[k];
        if (!stage->is_used || !(is_store ? stage->stores : stage->loads))
            continue;
        start_line(out, NULL);
        SLY_PUT(out, "%s(%d, %s, %s, %d, ", is_store ? "sley_store_row" : "sley_load_row", loop->number,
                sly_stored_type(out, stage->registers->type), stage->registers->printed_name,
                is_store ? stage->is_stored_later : stage->is_held);
        sly_print_value(out, stage->row, ANY);
        end_line(out, ")");
    }
}

/* In the macros of device/groups.h. */
static void print_shared_loop(sly_printer *out, const sly_stmt *statement)
{
    const sly_parallel_loop *const loop = statement->parallel;
    for (int k = 0; k < loop->stages.count; k++) {
        const sly_stage *const stage = loop->stages.items[k];
        if (stage->is_used && !stage->is_held)
            SLY_PUT(out, "%s[SLEY_STAGED]; ", declaration_of(out, stage->registers));
    }
    SLY_PUT(out, "sley_for_rounds(%d, %s, %s, %s)", loop->number, loop->lanes->printed_name,
            loop->counter->printed_name, loop->end->printed_name);
    end_line(out, " {");
    out->indent++;
    out->loop = loop;
    print_stages(out, loop, false);
    start_line(out, NULL);
    SLY_PUT(out, "sley_for_turns(%d, %s) ", loop->number, loop->counter->printed_name);
    print_block(out, "", statement->body);
    end_line(out, "");
    print_stages(out, loop, true);
    out->indent--;
    start_line(out, NULL);
    sly_put(out, "}");
}

static void print_loop(sly_printer *out, const sly_stmt *loop)
{
    if (loop->parallel && loop->parallel->lanes) {
        print_shared_loop(out, loop);
        return;
    }
    sly_put(out, loop->unrolls ? "_Pragma(\"unroll\") " : "");
    sly_put(out, loop->stays_rolled ? "_Pragma(\"unroll 1\") " : "");
    if (loop->tests_last) {
        sly_put(out, "do ");
        print_block(out, uniformity_of(loop), loop->body);
        print_head(out, " while", loop);
        sly_put(out, ";");
        return;
    }
    sly_put(out, "for (; ");
    if (loop->value)
        sly_print_value(out, loop->value, ANY);
    sly_put(out, ";");
    for (const sly_stmt *step = loop->other; step; step = step->next) {
        sly_put(out, step == loop->other ? " " : ", ");
        sly_print_assignment(out, step->place, step->operation, step->value);
    }
    sly_put(out, ") ");
    print_block(out, uniformity_of(loop), loop->body);
}

static const char *label_name(sly_printer *out, sly_label *label)
{
    if (label->printed_in != out->function) {
        label->printed_in = out->function;
        label->printed_name = sly_local_name(out, label->name);
    }
    return label->printed_name;
}

/* Those that end in a semicolon. */
static void print_simple(sly_printer *out, const sly_stmt *statement)
{
    switch (statement->kind) {
    case SLY_STMT_DECLARE:
        print_declaration(out, statement);
        return;
    case SLY_STMT_ASSIGN:
        sly_print_assignment(out, statement->place, statement->operation, statement->value);
        return;
    case SLY_STMT_LABEL:
    case SLY_STMT_GOTO:
        SLY_PUT(out, statement->kind == SLY_STMT_GOTO ? "goto %s" : "%s:", label_name(out, statement->label));
        return;
    case SLY_STMT_BREAK:
    case SLY_STMT_CONTINUE:
        sly_put(out, statement->kind == SLY_STMT_BREAK ? "break" : "continue");
        return;
    case SLY_STMT_CASE:
        sly_put(out, statement->value ? "case " : "default");
        break;
    case SLY_STMT_RETURN:
        sly_put(out, statement->value ? "return " : "return");
        break;
    default:
        break;
    }
    if (statement->value)
        sly_print_value(out, statement->value, ANY);
    sly_put(out, statement->kind == SLY_STMT_CASE ? ":" : "");
}

static void print_statement(sly_printer *out, const sly_stmt *statement)
{
    switch (statement->kind) {
    case SLY_STMT_BLOCK:
        print_block(out, "", statement->body);
        break;
    case SLY_STMT_IF:
        print_if(out, statement);
        break;
    case SLY_STMT_LOOP:
        print_loop(out, statement);
        break;
    case SLY_STMT_SWITCH:
        print_head(out, "switch", statement);
        sly_put(out, " ");
        print_block(out, uniformity_of(statement), statement->body);
        break;
    case SLY_STMT_PHASE:
        sly_put(out, "do ");
        print_block(out, " // a phase", statement->body);
        sly_put(out, " while (0);");
        break;
    default:
        print_simple(out, statement);
        sly_put(out, ";");
    }
}

static void print_statements(sly_printer *out, sly_stmt *first)
{
    for (const sly_stmt *statement = first; statement; statement = statement->next) {
        start_line(out, statement->where);
        print_statement(out, statement);
        end_line(out, "");
    }
}

static void print_function(sly_printer *out, const sly_function *function)
{
    const bool has_context = out->translation->has_context, is_body = function == sly_lowered_body(out->module);
    out->function = function;
    end_line(out, "");
    start_line(out, function->where);
    SLY_PUT(out, "%s %s %s(%s", function->must_inline ? "sley_inline" : "static inline",
            sly_value_type(out, function->result, function->result_spaces), function->printed_name,
            has_context ? "sley_context *sley_here" : "");
    for (int k = 0; k < function->parameters.count; k++) {
        sly_object *const parameter = function->parameters.items[k];
        SLY_PUT(out, "%s%s", k > 0 || has_context ? ", " : "", sly_space_name(parameter->space));
        SLY_PUT(out, "%s", declaration_of(out, parameter));
    }
    end_line(out, function->parameters.count == 0 && !has_context ? "void) {" : ") {");
    out->indent = 1;
    for (int axis = 0; is_body && sly_reports_faults(out->translation) && axis < out->module->kernel->rank; axis++) {
        SLY_PUT(out, "    sley_here->indices[%d] = %s", axis,
                ((const sly_object *)function->parameters.items[axis])->printed_name);
        end_line(out, ";");
    }
    print_statements(out, function->body);
    out->indent = 0;
    end_line(out, "}");
}

static void define_type(sly_printer *out, const sly_ctype *type, const char *role, int number)
{
    const char *const declaration =
        sly_stored_declaration(out, type, sly_format_in(out->arena, "sley_%s_%d", role, number));
    sly_text_format(&out->sections->types, "typedef %s;\n", declaration);
}

static void define_parameter_types(sly_printer *out)
{
    const sly_module *const module = out->module;
    const int count = module->kernel->parameter_count;
    for (int k = 0; k < count + module->shared_count; k++) {
        const sly_object *const argument = sly_argument_of(module, module->body, k);
        out->where = argument->where;
        if (k < count)
            define_type(out, module->parameter_types[k], "type", k);
        else
            define_type(out, argument->type, "shared", k - count);
    }
}

void sly_print(const sly_module *module, sly_translation *translation, sly_sections *sections)
{
    sly_printer out = {module->arena, module, translation, sections, .out = &sections->tables};
    (void)sly_global_name(&out, module->kernel->name); /* the entry's */
    define_parameter_types(&out);
    for (int k = 0; k < module->tables.count; k++)
        sly_print_table(&out, module->tables.items[k]);
    for (int k = 0; k < module->instances.count; k++) {
        sly_function *const function = module->instances.items[k];
        function->printed_name = function->is_entry ? function->name : sly_global_name(&out, function->name);
    }
    out.out = &sections->functions;
    for (int k = 0; k < module->instances.count; k++)
        print_function(&out, module->instances.items[k]);

    sly_text_add(&translation->source, "#line 1 \"sley/generated\"\n");
    const sly_text *const parts[] = {&sections->types, &sections->tables, &sections->functions};
    for (int k = 0; k < SLY_LENGTH(parts); k++) {
        if (parts[k]->size > 0)
            sly_text_add_bytes(&translation->source, parts[k]->data, parts[k]->size);
        if (parts[k]->failed || translation->source.failed || translation->sites.failed)
            sly_run_out_of_memory(module->arena);
    }
}
