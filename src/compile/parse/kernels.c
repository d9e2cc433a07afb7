/* Kernels, operators, predicates and comparisons: their parameters are held against what the host compiler made of
 * them. */
#include "base/util.h"
#include "compile/parse/parser.h"

enum {
    MOST_VALUE_KIBIBYTES = 24,
    MOST_ARGUMENT_KIBIBYTES = 31, /* CUDA passes 32,764 bytes, of which the launch itself takes under 1 KiB */
    MOST_SHARED_KIBIBYTES = 48
};

typedef struct head {
    sly_parser *in;
    const sley_kernel_ *kernel;
    sly_function *body;
    int position; /* among the host's parameters */
    sly_list shared, bundles;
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

static sly_symbol *declare_object(const head *out, const sly_token *name, sly_object *object)
{
    sly_symbol *const symbol = sly_declare(out->in, name, SLY_ORDINARY_NAMES, SLY_SYMBOL_OBJECT);
    symbol->object = object;
    return symbol;
}

static sly_symbol *add_named(const head *out, const sly_token *name, const sly_ctype *type)
{
    return declare_object(out, name, add_argument(out, name, name->spelling->text, type));
}

/* The type of a view, or of records, doesn't tell `out` from `inout`. */
static void match_handle(head *out, const sly_token *where, const sly_ctype *type, bool is_pointer)
{
    int use = type->base->qualifiers & SLY_CONST ? SLEY_USE_IN_ : SLEY_USE_INOUT_;
    if (out->position < out->kernel->parameter_count && out->kernel->parameters[out->position].use == SLEY_USE_OUT_ &&
        (use == SLEY_USE_INOUT_ || !is_pointer))
        use = SLEY_USE_OUT_;
    const sley_parameter_ *const host = match(out, where, use, type->base);
    const bool is_view = type->kind == SLY_C_VIEW;
    if (host->is_pointer != is_pointer || host->is_each != (type->kind == SLY_C_RECORD) ||
        (host->record == NULL) != is_view || (is_view && host->rank != type->length))
        refuse_mismatch(out, where);
}

/* The argument is a view of rank 1, and the pointer a variable that starts at its element 0. As on the host, a pointer
 * to rows of up to two axes has a view of their numbers. */
static sly_object *add_pointer(head *out, const sly_token *where, const char *name, const sly_ctype *type)
{
    sly_parser *const in = out->in;
    const sly_ctype *element = type->base;
    for (int axis = 0; axis < 2 && element->kind == SLY_C_ARRAY; axis++)
        element = element->base;
    const sly_ctype *const view_type = sly_view_type(in, where, element, 1);
    match_handle(out, where, view_type, true);
    sly_object *const view = add_argument(out, where, sly_format_in(in->arena, "%s_view", name), view_type);
    sly_expr *const start =
        sly_element_at(in, where, sly_use_of(in->arena, where, view), sly_long(in->arena, where, 0));
    start->is_array_start = true;
    return sly_add_variable(in, &out->start, where, name, type,
                            sly_converted(in->arena, sly_address_of(in->arena, where, start), type));
}

/* Takes the host's next parameter, and returns what the body sees of it. */
static sly_object *add_leaf(head *out, const sly_token *where, const char *name, const sly_ctype *type)
{
    const bool is_pointer = out->position < out->kernel->parameter_count &&
                            out->kernel->parameters[out->position].is_pointer && sly_is_pointer(type);
    if (is_pointer)
        return add_pointer(out, where, name, type);
    if (sly_is_handle(type))
        match_handle(out, where, type, false);
    else
        match(out, where, SLEY_USE_VALUE_, type);
    return add_argument(out, where, name, type);
}

/* The host has a parameter for each leaf. */
static sly_initializer *add_leaves(head *out, const sly_token *where, const char *path, const sly_ctype *type)
{
    sly_parser *const in = out->in;
    if (!sly_is_bundle(type))
        return sly_initializer_of(in, type, sly_use_of(in->arena, where, add_leaf(out, where, path, type)));
    sly_initializer *const whole = sly_initializer_of(in, type, NULL);
    for (int k = 0; k < type->tag->members.count; k++) {
        const sly_member *const member = type->tag->members.items[k];
        sly_initializer *const part =
            add_leaves(out, member->where, sly_format_in(in->arena, "%s_%s", path, member->name), member->type);
        part->whole = whole;
        part->position = k;
        sly_add_item(in->arena, &whole->parts, part);
    }
    return whole;
}

static sly_object *add_bundle(head *out, const sly_token *name, const sly_ctype *type)
{
    sly_kernel_bundle *const bundle = SLY_NEW(out->in->arena, sly_kernel_bundle);
    bundle->first_parameter = out->position;
    sly_initializer *const leaves = add_leaves(out, name, name->spelling->text, type);
    sly_object *const object = sly_add_variable(out->in, &out->start, name, name->spelling->text, type, NULL);
    object->initializer = leaves;
    bundle->object = object;
    sly_add_item(out->in->arena, &out->bundles, bundle);
    return object;
}

static void parse_argument(head *out, const sly_token *kind)
{
    const sly_ctype *const type = sly_parse_argument_type(out->in, kind);
    const sly_token *const name = parse_name(out);
    declare_object(out, name,
                   sly_is(kind, "bundle") ? add_bundle(out, name, type)
                                          : add_leaf(out, kind, name->spelling->text, type));
}

static void parse_each(head *out, const sly_token *kind, const sly_ctype *record)
{
    const sly_ctype *const element = sly_qualified(out->in->arena, record, sly_is(kind, "each_in") ? SLY_CONST : 0);
    const sly_ctype *const type = sly_handle_of_records(out->in, kind, SLY_C_RECORD, element);
    match_handle(out, kind, type, false);
    add_named(out, parse_name(out), type);
}

static void parse_log(head *out, const sly_token *kind, const sly_ctype *type)
{
    match(out, kind, SLEY_USE_INOUT_, type);
    match(out, kind, SLEY_USE_INOUT_, sly_basic(SLY_C_INT64));
    sly_symbol *const entries = add_named(out, parse_name(out), sly_view_type(out->in, kind, type, 1));
    entries->count = add_argument(out, kind, "count", sly_view_type(out->in, kind, sly_basic(SLY_C_INT64), 0));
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
        object->is_own = true;
        object->initializer = sly_initializer_of(in, type, NULL);
        sly_add_statement(in->arena, &out->start, name, SLY_STMT_DECLARE, NULL)->object = object;
    }
}

/* The kinds that only a kernel has. */
static void parse_own_parameter(head *out, const sly_token *kind)
{
    const sly_ctype *const type = sly_parse_type_name(out->in);
    if (sly_is_among(kind, "each each_in")) {
        parse_each(out, kind, type);
    } else if (sly_is(kind, "log")) {
        parse_log(out, kind, type);
    } else if (sly_is_among(kind, "sum minimum maximum reduction")) {
        parse_reduction(out, kind, type);
    } else if (sly_is(kind, "shared") || sly_is(kind, "own")) {
        parse_tile_array(out, kind, type);
    } else {
        refuse_mismatch(out, kind);
    }
}

/* parameter = kind "(" type-name "," ... ")" */
static void parse_parameter(head *out)
{
    const sly_token *const kind = sly_expect_identifier(out->in);
    sly_expect(out->in, "(");
    if (sly_is_among(kind, SLY_ARGUMENT_KINDS))
        parse_argument(out, kind);
    else
        parse_own_parameter(out, kind);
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
        in->tile_indices[axis] = sly_add_variable(in, &out->start, comma, "tile", sly_basic(SLY_C_INT64),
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
        add_named(out, sly_expect_identifier(in), sly_basic(SLY_C_INT64));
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
    add_argument(out, macro, "unused", sly_basic(SLY_C_INT64));
    sly_expect(out->in, ",");
    add_reduction(out, macro, sly_parse_type_name(out->in));
    sly_expect(out->in, ")");
}

static sly_expr *add_value(head *out, const sly_token *macro, const char *name, const sly_ctype *type)
{
    match(out, macro, SLEY_USE_VALUE_, type);
    return sly_use_of(out->in->arena, macro, add_argument(out, macro, name, type));
}

/* Skips a comma and a function's name, which can be parsed only once its arguments are there, and returns the comma. */
static const sly_token *skip_test(sly_parser *in)
{
    const sly_token *const comma = sly_expect(in, ",");
    sly_skip_item(in);
    return comma;
}

/* The kernel's last parameter is a sum, which it sets to 1 if the values pass the test. */
static void add_test(head *out, const sly_token *macro, const sly_token *test, sly_expr **values, int value_count)
{
    sly_parser *const in = out->in;
    const sly_ctype *const count = sly_basic(SLY_C_INT);
    match(out, macro, SLEY_USE_REDUCTION_, count);
    sly_object *const passes =
        add_argument(out, macro, "passes", sly_derive(in->arena, macro, SLY_C_POINTER, count, 0));
    in->at.token = test;
    sly_expr *const result = sly_condition_of(in, sly_parse_call_with(in, values, value_count));
    sly_expr *const place = sly_dereference(in->arena, macro, sly_use_of(in->arena, macro, passes));
    sly_add_statement(in->arena, &out->start, macro, SLY_STMT_EVALUATE,
                      sly_cast(in, sly_assignment(in->arena, macro, place, result), sly_basic(SLY_C_VOID)));
}

/* predicate = "SLEY_PREDICATE" "(" identifier "," type-name "," identifier "," type-name ")"
 * It is a kernel of a key and an argument. */
static void parse_predicate(head *out, const sly_token *macro)
{
    sly_parser *const in = out->in;
    add_argument(out, macro, "unused", sly_basic(SLY_C_INT64));
    sly_expect(in, ",");
    sly_expr *const key = add_value(out, macro, "key", sly_parse_type_name(in));
    const sly_token *const test = skip_test(in);
    sly_expect(in, ",");
    sly_expr *const argument = add_value(out, macro, "argument", sly_parse_type_name(in));
    add_test(out, macro, test, (sly_expr *[]){key, argument}, 2);
}

/* comparison = "SLEY_COMPARISON" "(" identifier "," type-name "," identifier ("," type-name)? ")"
 * It is a kernel of two keys and an argument, which is an unused int if the comparison has none. */
static void parse_comparison(head *out, const sly_token *macro)
{
    sly_parser *const in = out->in;
    add_argument(out, macro, "unused", sly_basic(SLY_C_INT64));
    sly_expect(in, ",");
    const sly_ctype *const type = sly_parse_type_name(in);
    sly_expr *const first = add_value(out, macro, "first", type), *const second = add_value(out, macro, "second", type);
    const sly_token *const test = skip_test(in);
    const bool has_argument = sly_accept(in, ",");
    sly_expr *const argument =
        add_value(out, macro, "argument", has_argument ? sly_parse_type_name(in) : sly_basic(SLY_C_INT));
    add_test(out, macro, test, (sly_expr *[]){first, second, argument}, has_argument ? 3 : 2);
}

/* These are CUDA's, and hold for every GPU. Shared arrays are aligned to 16 bytes, and reductions share 128 slots. */
static void check_limits(const head *out, const sly_token *where)
{
    sley_index values = 0, views = 0, largest = 0;
    for (int k = out->kernel->tile[0] > 0; k < out->kernel->parameter_count; k++) {
        const sley_parameter_ *const parameter = &out->kernel->parameters[k];
        values += parameter->use == SLEY_USE_VALUE_ ? parameter->type.size : 0;
        views += parameter->use == SLEY_USE_VALUE_
                     ? 0
                     : SLEY_VIEW_SLOTS_(parameter->rank) * (sley_index)sizeof(sley_argument_slot_);
        largest = sly_max(largest, parameter->use == SLEY_USE_REDUCTION_ ? parameter->type.size : 0);
    }
    if (values > MOST_VALUE_KIBIBYTES * SLY_KIB)
        sly_refuse(out->in->arena, where,
                   "the kernel's values have %jd bytes in all, and the limit on a GPU is %d KiB: pass an array", values,
                   MOST_VALUE_KIBIBYTES);
    if (values + views > MOST_ARGUMENT_KIBIBYTES * SLY_KIB)
        sly_refuse(out->in->arena, where,
                   "the kernel's values and its views' sizes and strides have %jd bytes in all, and the limit on a GPU "
                   "is %d KiB: pass an array",
                   values + views, MOST_ARGUMENT_KIBIBYTES);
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
    else if (sly_is(macro, "SLEY_COMPARISON"))
        parse_comparison(&out, macro);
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
    sly_split_bundles(module, &out.bundles);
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
