/* Kernels, operators and predicates: their parameters are held against what the host compiler made of them. */
#include "base/util.h"
#include "compile/parse/parser.h"

enum {
    MOST_VALUE_KIBIBYTES = 24, /* CUDA passes 32,764 bytes, and the views' sizes and strides may take 6 KiB of them */
    MOST_SHARED_KIBIBYTES = 48
};

typedef struct head {
    sly_parser *in;
    const sley_kernel_ *kernel;
    sly_function *body;
    int position; /* among the host's parameters */
    sly_list shared;
    sly_stmts start; /* of the body */
} head;

static _Noreturn void refuse_mismatch(const head *out, const sly_token *where)
{
    sly_refuse(out->in->arena, where, "the kernel's parameters are not those that the host compiler saw: rebuild it");
}

static sley_scalar scalar_of(const sly_ctype *type)
{
    if (type->kind == SLY_C_BOOL)
        return SLEY_BOOL;
    if (sly_is_integer(type))
        return (sley_scalar)(SLEY_INT8 + 2 * sly_log2(type->size) + !type->is_signed);
    if (type->kind == SLY_C_FLOAT || type->kind == SLY_C_DOUBLE)
        return type->kind == SLY_C_FLOAT ? SLEY_FLOAT32 : SLEY_FLOAT64;
    return SLEY_STRUCT;
}

/* In C++ an enum's sign is one thing in arithmetic, and another in storage. */
static bool is_same_scalar(const head *out, const sly_ctype *type, sley_type host)
{
    const bool may_be_enum = sly_host_has(out->in, SLEY_KERNEL_IS_CPLUSPLUS_) && type->kind == SLY_C_INT;
    return !sly_is_arithmetic(type) || scalar_of(type) == host.scalar || (may_be_enum && host.scalar == SLEY_UINT32);
}

/* Takes the host's next parameter. */
static const sley_parameter_ *match(head *out, const sly_token *where, int use, const sly_ctype *type)
{
    sly_arena *const arena = out->in->arena;
    const sley_parameter_ *const host = &out->kernel->parameters[out->position];
    if (out->position == out->kernel->parameter_count || host->use != use)
        refuse_mismatch(out, where);
    sly_complete(out->in, where, type);
    if (sly_holds_pointer(type))
        sly_refuse(arena, sly_innermost(type)->tag ? sly_innermost(type)->tag->pointer : where,
                   "parameter %s holds this pointer, and the host's pointers mean nothing on a GPU: use an index",
                   host->name);
    if (sly_size_of(type) != host->type.size || sly_alignment_of(type) != host->type.alignment ||
        !is_same_scalar(out, type, host->type))
        sly_refuse(arena, where,
                   "the type of parameter %s has another size, alignment or kind on the host: does the host see other "
                   "macros or pragmas than device code?",
                   host->name);
    out->in->module->parameter_types[out->position++] = sly_unqualified(arena, type);
    return host;
}

static sly_object *add_argument(const head *out, const sly_token *where, const char *name, const sly_ctype *type)
{
    sly_object *const argument = sly_add_parameter(out->in, out->body, where, name, type);
    argument->belongs_to_tile = out->kernel->tile[0] > 0;
    return argument;
}

static const sly_token *parse_name(const head *out)
{
    sly_expect(out->in, ",");
    return sly_expect_identifier(out->in);
}

static sly_symbol *add_named(const head *out, const sly_token *name, const sly_ctype *type)
{
    sly_object *const argument = add_argument(out, name, name->spelling->text, type);
    sly_symbol *const symbol = sly_declare(out->in, name, SLY_ORDINARY_NAMES, SLY_SYMBOL_OBJECT);
    symbol->object = argument;
    return symbol;
}

static const sly_ctype *element_for(const head *out, int use, const sly_ctype *type)
{
    return sly_qualified(out->in->arena, type, use == SLEY_USE_IN_ ? SLY_CONST : 0);
}

static void parse_view(head *out, const sly_token *kind, const sly_ctype *type, int use)
{
    sly_expect(out->in, ",");
    const sley_index rank = (sley_index)sly_parse_constant(out->in)->integer;
    const sley_parameter_ *const host = match(out, kind, use, type);
    if (host->rank != rank || host->record)
        refuse_mismatch(out, kind);
    add_named(out, parse_name(out), sly_view_type(out->in, kind, element_for(out, use, type), rank));
}

static void parse_records(head *out, const sly_token *kind, const sly_ctype *type)
{
    const int use = sly_is_among(kind, "each_in records_in") ? SLEY_USE_IN_ : SLEY_USE_INOUT_;
    const bool is_each = sly_is_among(kind, "each each_in");
    const sley_parameter_ *const host = match(out, kind, use, type);
    if (!host->record || host->is_each != is_each)
        refuse_mismatch(out, kind);
    add_named(
        out, parse_name(out),
        sly_handle_of_records(out->in, kind, is_each ? SLY_C_RECORD : SLY_C_RECORDS, element_for(out, use, type)));
}

static void parse_log(head *out, const sly_token *kind, const sly_ctype *type)
{
    match(out, kind, SLEY_USE_INOUT_, type);
    match(out, kind, SLEY_USE_INOUT_, sly_basic(SLY_C_LONG));
    sly_symbol *const entries = add_named(out, parse_name(out), sly_view_type(out->in, kind, type, 1));
    entries->count = add_argument(out, kind, "count", sly_view_type(out->in, kind, sly_basic(SLY_C_LONG), 0));
}

static sly_symbol add_reduction(head *out, const sly_token *kind, const sly_ctype *type)
{
    const sley_parameter_ *const host = match(out, kind, SLEY_USE_REDUCTION_, type);
    sly_symbol total = {.function = sly_define_combine(out->in, kind, out->position - 1, type)};
    sly_define_identity(out->in, kind, out->position - 1, type);
    total.object =
        add_argument(out, kind, host->name, sly_derive(out->in->arena, kind, SLY_C_POINTER, total.function->result, 0));
    total.object->is_total = true;
    return total;
}

static void parse_reduction(head *out, const sly_token *kind, const sly_ctype *type)
{
    const sly_symbol total = add_reduction(out, kind, type);
    sly_symbol *const symbol = sly_declare(out->in, parse_name(out), SLY_TOTAL_NAMES, SLY_SYMBOL_OBJECT);
    symbol->object = total.object;
    symbol->function = total.function;
}

static void parse_tile_array(head *out, const sly_token *kind, const sly_ctype *element)
{
    sly_parser *const in = out->in;
    const sly_token *const name = parse_name(out);
    const sly_ctype *const type = sly_complete(in, name, sly_parse_listed_sizes(in, element));
    const bool is_shared = sly_is(kind, "shared");
    if (!in->window || (is_shared && type->kind != SLY_C_ARRAY))
        refuse_mismatch(out, kind);
    sly_object *const object = sly_new_object(in->arena, name, name->spelling->text, type);
    sly_declare(in, name, is_shared ? SLY_ORDINARY_NAMES : SLY_OWN_NAMES, SLY_SYMBOL_OBJECT)->object = object;
    if (is_shared) {
        object->space = SLY_IN_SHARED;
        sly_add_item(in->arena, &out->shared, object);
    } else {
        object->initializer = sly_initializer_of(in, type, NULL);
        sly_add_statement(in->arena, &out->start, name, SLY_STMT_DECLARE, NULL)->object = object;
    }
}

/* parameter = kind "(" type-name "," ... ")" */
static void parse_parameter(head *out)
{
    const sly_token *const kind = sly_expect_identifier(out->in);
    sly_expect(out->in, "(");
    const sly_ctype *const type = sly_parse_type_name(out->in);
    if (sly_is(kind, "value")) {
        match(out, kind, SLEY_USE_VALUE_, type);
        add_named(out, parse_name(out), type);
    } else if (sly_is(kind, "in")) {
        parse_view(out, kind, type, SLEY_USE_IN_);
    } else if (sly_is(kind, "inout") || sly_is(kind, "out")) {
        parse_view(out, kind, type, sly_is(kind, "out") ? SLEY_USE_OUT_ : SLEY_USE_INOUT_);
    } else if (sly_is_among(kind, "each each_in records records_in")) {
        parse_records(out, kind, type);
    } else if (sly_is(kind, "log")) {
        parse_log(out, kind, type);
    } else if (sly_is_among(kind, "sum minimum maximum reduction")) {
        parse_reduction(out, kind, type);
    } else if (sly_is(kind, "shared") || sly_is(kind, "own")) {
        parse_tile_array(out, kind, type);
    } else {
        refuse_mismatch(out, kind);
    }
    sly_expect(out->in, ")");
}

/* sizes = "(" constant ("," constant)* ")"
 * The body may change its indices, so sley_position has copies. */
static void parse_tile(head *out)
{
    sly_parser *const in = out->in;
    const sly_token *const comma = sly_expect(in, ",");
    for (int axis = 0; axis < out->kernel->rank; axis++) {
        sly_expect(in, axis == 0 ? "(" : ",");
        if (out->kernel->rank > 3 ||
            sly_parse_constant(in)->integer != (uint64_t)out->kernel->tile[3 - out->kernel->rank + axis])
            refuse_mismatch(out, comma);
        in->tile_indices[axis] = sly_add_variable(in, &out->start, comma, "tile", sly_basic(SLY_C_LONG),
                                                  sly_use_of(in->arena, comma, out->body->parameters.items[axis]));
    }
    sly_expect(in, ")");
    const sly_ctype *const window = sly_window_type(in, comma);
    match(out, comma, SLEY_USE_VALUE_, window);
    in->window = add_argument(out, comma, "window", window);
}

/* kernel = ("SLEY_KERNEL" | "SLEY_TILE_KERNEL") "(" identifier "," "(" indices ")" ("," sizes)? ("," parameter)+ ")"
 *          braces */
static void parse_kernel(head *out, const sly_token *macro)
{
    sly_parser *const in = out->in;
    sly_expect(in, ",");
    sly_expect(in, "(");
    do
        add_named(out, sly_expect_identifier(in), sly_basic(SLY_C_LONG));
    while (sly_accept(in, ","));
    sly_expect(in, ")");
    if (out->body->parameters.count != out->kernel->rank ||
        sly_is(macro, "SLEY_TILE_KERNEL") != (out->kernel->tile[0] > 0))
        refuse_mismatch(out, macro);
    if (out->kernel->tile[0] > 0)
        parse_tile(out);
    while (sly_accept(in, ","))
        parse_parameter(out);
    sly_expect(in, ")");
    sly_parse_braces(in, &out->start);
    sly_check_gotos(in);
}

/* operator = "SLEY_OPERATOR" "(" identifier "," type-name "," identifier "," assignment ")"
 * It is a kernel with one reduction, and nothing in its body. */
static void parse_operator(head *out, const sly_token *macro)
{
    add_argument(out, macro, "unused", sly_basic(SLY_C_LONG));
    sly_expect(out->in, ",");
    add_reduction(out, macro, sly_parse_type_name(out->in));
    sly_expect(out->in, ")");
}

/* predicate = "SLEY_PREDICATE" "(" identifier "," type-name "," identifier "," type-name ")"
 * It is a kernel of a key, an argument and a sum, which it sets to 1 if the key passes. */
static void parse_predicate(head *out, const sly_token *macro)
{
    sly_parser *const in = out->in;
    sly_expr *values[2];
    const sly_token *test = NULL;
    add_argument(out, macro, "unused", sly_basic(SLY_C_LONG));
    for (int k = 0; k < 2; k++) {
        sly_expect(in, ",");
        const sly_ctype *const type = sly_parse_type_name(in);
        match(out, macro, SLEY_USE_VALUE_, type);
        values[k] = sly_use_of(in->arena, macro, add_argument(out, macro, k ? "argument" : "key", type));
        test = test ? test : in->at.token;
        if (sly_accept(in, ","))
            sly_skip_item(in);
    }
    const sly_ctype *const count = sly_basic(SLY_C_INT);
    match(out, macro, SLEY_USE_REDUCTION_, count);
    sly_object *const passes =
        add_argument(out, macro, "passes", sly_derive(in->arena, macro, SLY_C_POINTER, count, 0));
    in->at.token = test;
    sly_expr *const result = sly_condition_of(in, sly_parse_call_with(in, values[0], values[1]));
    sly_expr *const place = sly_dereference(in->arena, macro, sly_use_of(in->arena, macro, passes));
    sly_add_statement(in->arena, &out->start, macro, SLY_STMT_EVALUATE,
                      sly_cast(in, sly_assignment(in->arena, macro, place, result), sly_basic(SLY_C_VOID)));
}

/* These are CUDA's, and hold for every GPU. Shared arrays are aligned to 16 bytes, and reductions share 128 slots. */
static void check_limits(const head *out, const sly_token *where)
{
    sley_index values = 0, largest = 0;
    for (int k = out->kernel->tile[0] > 0; k < out->kernel->parameter_count; k++) {
        const sley_parameter_ *const parameter = &out->kernel->parameters[k];
        values += parameter->use == SLEY_USE_VALUE_ ? parameter->type.size : 0;
        largest = sly_max(largest, parameter->use == SLEY_USE_REDUCTION_ ? parameter->type.size : 0);
    }
    if (values > MOST_VALUE_KIBIBYTES * SLY_KIB)
        sly_refuse(out->in->arena, where,
                   "the kernel's values have %ld bytes in all, and the limit on a GPU is %d KiB: pass an array", values,
                   MOST_VALUE_KIBIBYTES);
    sley_index shared = 128 * largest;
    for (int k = 0; k < out->shared.count; k++)
        shared += sly_round_up(((const sly_object *)out->shared.items[k])->type->size, 16);
    if (shared > MOST_SHARED_KIBIBYTES * SLY_KIB)
        sly_refuse(out->in->arena, where, "the shared arrays of a tile%s pass the limit of %d KiB: use a smaller tile",
                   largest ? ", with 128 values of its largest reduction," : "", MOST_SHARED_KIBIBYTES);
}

static const sly_token *find_kernel(sly_arena *arena, const sly_unit *unit, const char *name)
{
    const sly_token *const lexed = sly_lex(arena, name, "");
    const sly_spelling *const spelling = lexed ? sly_find_spelling(unit->arena, lexed->spelling->text) : NULL;
    for (const sly_binding *binding = spelling ? spelling->bindings : NULL; binding; binding = binding->next)
        if (binding->kind == SLY_BINDS_KERNEL)
            return binding->first;
    sly_refuse(arena, NULL,
               "the kernel is not in device code: put it inside SLEY_CODE( ), or in a header that has SLEY_SOURCE");
}

sly_module *sly_parse_kernel(sly_arena *arena, sly_program *program, const sley_kernel_ *kernel)
{
    const sly_token *const macro = find_kernel(arena, program->own.unit, kernel->name);
    sly_module *const module = SLY_NEW(arena, sly_module);
    *module = (sly_module){arena, kernel, .where = macro};
    sly_parser in = {arena, program, module, .at = {.token = macro->next->next->next}};
    in.at.function = module->body = sly_new_function(&in, macro, "sley_body", sly_basic(SLY_C_VOID));
    module->body->is_entry = module->body->must_inline = true;

    head out = {&in, kernel, .body = module->body};
    sly_open_scope(&in);
    if (sly_is(macro, "SLEY_OPERATOR"))
        parse_operator(&out, macro);
    else if (sly_is(macro, "SLEY_PREDICATE"))
        parse_predicate(&out, macro);
    else
        parse_kernel(&out, macro);
    sly_close_scope(&in);
    if (out.position != kernel->parameter_count || module->body->parameters.count != kernel->rank + out.position)
        refuse_mismatch(&out, macro);
    check_limits(&out, macro);

    module->shared_count = out.shared.count;
    for (int k = 0; k < out.shared.count; k++)
        sly_add_item(arena, &module->body->parameters, out.shared.items[k]);
    module->body->body = out.start.first;
    sly_add_item(arena, &in.entries, module->body);
    for (int k = 0; k < in.entries.count; k++)
        sly_reach(&in, in.entries.items[k]);
    return module;
}

const sly_symbol *sly_parse_parameter_name(sly_parser *in, sly_namespace space, const char *kind)
{
    const sly_token *const name = sly_expect_identifier(in);
    const sly_symbol *const symbol = sly_look_up(in, name->spelling, space);
    if (!symbol || in->at.function != in->module->body || (space == SLY_ORDINARY_NAMES && !symbol->count))
        sly_refuse(in->arena, name, "%s is no %s parameter of this kernel", name->spelling->text, kind);
    return symbol;
}
