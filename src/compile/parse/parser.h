/* What the parser's files share. */
#ifndef SLY_COMPILE_PARSER_H
#define SLY_COMPILE_PARSER_H

#include "compile/parse/outline.h"
#include "compile/parse/parse.h"
#include "compile/tree/build.h"

typedef enum sly_symbol_kind {
    SLY_SYMBOL_OBJECT,
    SLY_SYMBOL_FUNCTION,
    SLY_SYMBOL_TYPE,     /* a typedef, or a tag */
    SLY_SYMBOL_CONSTANT, /* an enumerator */
    SLY_SYMBOL_EXTERNAL, /* declared in a block, to mean what it does at file scope */
    SLY_SYMBOL_LABEL
} sly_symbol_kind;

typedef enum sly_namespace {
    SLY_ORDINARY_NAMES,
    SLY_TAGS,
    SLY_LABELS,
    SLY_TOTAL_NAMES, /* a reduction's object points to its total, and its function combines */
    SLY_OWN_NAMES,
    SLY_NAMESPACES
} sly_namespace;

typedef struct sly_symbol {
    sly_symbol_kind kind;
    sly_object *object;
    sly_object *count; /* of a log */
    sly_function *function;
    const sly_ctype *type;
    sly_expr *constant;
    sly_label *label;

    const struct sly_scope *scope;
    struct sly_symbol **slot, *hidden, *previous; /* where it is, what it hides there, and its scope's last */
} sly_symbol;

typedef struct sly_scope {
    struct sly_scope *outer;
    const struct sly_scope *outermost;
    sly_symbol *last;
} sly_scope;

/* Where the parser is. It starts afresh for each declaration at file scope, and so hides its callers' locals. */
typedef struct sly_position {
    const sly_token *token;
    sly_scope *scope;       /* NULL at file scope */
    sly_function *function; /* whose body this is */
    sly_list gotos;
    sly_stmt *phase;
    const sly_stmt *loop, *breakable; /* the innermost that `continue` and `break` mean; a phase counts as both */
    sly_stmt *selection;              /* the innermost switch */
    sly_stmts *scales; /* where the sizes of variable-length arrays are computed; NULL if there can be none */
    int unevaluated;   /* it is inside so many operands of sizeof and typeof */
} sly_position;

/* Of one translation unit. */
typedef struct sly_file_scope {
    const sly_program_unit *owner;
    struct sly_meanings *meanings;   /* for each spelling */
    const sly_ctype **defined_types; /* for each definition of a tag */
} sly_file_scope;

typedef struct sly_parser {
    sly_arena *arena;
    sly_program *program;
    sly_module *module;
    sly_position at;
    sly_list files;                       /* sly_file_scope */
    sly_list structs;                     /* the slots of defined_types whose structs other units may share */
    int comparisons;                      /* of such structs, that are under way */
    sly_object *window, *tile_indices[3]; /* of a tile kernel */
    sly_list entries;                     /* the functions that Sley's device code calls */
    int chain;                            /* how deeply it is inside expressions and `else`s */
} sly_parser;

/* In the unit that is being parsed. */
bool sly_host_has(const sly_parser *in, int flag);

/* cursor.c */

#define SLY_WHAT_A_GPU_SEES                                                                                           \
    "A GPU sees only what is inside SLEY_CODE, files that have SLEY_SOURCE or SLEY_EMBED, and macros that are named " \
    "in "                                                                                                             \
    "SLEY_IMPORT. To show it a whole file, put SLEY_EMBED(\"name\") after the #include"

const sly_token *sly_advance(sly_parser *in);
const sly_token *sly_expect(sly_parser *in, const char *text);
const sly_token *sly_expect_identifier(sly_parser *in);
_Noreturn void sly_refuse_unexpected(sly_parser *in, const char *wanted);
_Noreturn void sly_refuse_unknown(sly_parser *in, const sly_token *name);
_Noreturn void sly_refuse_function_pointer(sly_parser *in, const sly_token *where);

/* Moves to the next comma or closing bracket at this level. */
void sly_skip_item(sly_parser *in);

/* Bounds recursion that no bracket does. Each call is matched by `in->chain--`. */
void sly_lengthen_chain(sly_parser *in);

static inline bool sly_sees(const sly_parser *in, const char *text)
{
    return sly_is(in->at.token, text);
}

static inline bool sly_accept(sly_parser *in, const char *text)
{
    return sly_sees(in, text) && sly_advance(in);
}

/* scopes.c */

/* That of the unit which the spelling is from. */
sly_file_scope *sly_file_scope_of(sly_parser *in, const sly_spelling *spelling);

void sly_open_scope(sly_parser *in);
void sly_close_scope(sly_parser *in);

/* In the current scope; a label in the function's. */
sly_symbol *sly_declare(sly_parser *in, const sly_token *name, sly_namespace space, sly_symbol_kind kind);

/* NULL if device code doesn't define it. */
sly_symbol *sly_look_up(sly_parser *in, const sly_spelling *name, sly_namespace space);
bool sly_is_typedef_name(sly_parser *in, const sly_token *token);

/* One of the prelude's functions, or NULL. */
sly_function *sly_find_function(sly_parser *in, const char *name);

/* Moves to a declaration at file scope, and back. */
sly_position sly_leave_for(sly_parser *in, const sly_token *token);
void sly_return_to(sly_parser *in, sly_position position);

/* specifiers.c and declarators.c */

typedef struct sly_attributes {
    int alignment;
    bool is_packed, must_inline;
} sly_attributes;

typedef struct sly_specifiers {
    const sly_ctype *type; /* NULL for __auto_type */
    bool is_typedef, is_static, is_extern;
    int qualifiers;
    sly_attributes attributes;
} sly_specifiers;

typedef struct sly_declarator {
    const sly_token *name; /* NULL if it is abstract */
    const sly_ctype *type;
    sly_attributes attributes;
    sly_object *object; /* of a parameter */
} sly_declarator;

typedef struct sly_parameters {
    sly_list list; /* sly_declarator; of the old style, without types */
    bool is_variadic;
    sly_stmts scales;
} sly_parameters;

bool sly_starts_type(sly_parser *in, const sly_token *token);
sly_specifiers sly_parse_specifiers(sly_parser *in);
void sly_parse_attributes(sly_parser *in, sly_attributes *attributes);
int sly_parse_qualifiers(sly_parser *in);
sly_declarator sly_parse_declarator(sly_parser *in, const sly_specifiers *specifiers);
const sly_ctype *sly_parse_type_name(sly_parser *in);

/* `[size]` for each item that follows a comma, up to a closing bracket. */
const sly_ctype *sly_parse_listed_sizes(sly_parser *in, const sly_ctype *element);

_Noreturn void sly_refuse_variable_length(sly_parser *in, const sly_token *where);
/* An array or a function as a parameter. */
const sly_ctype *sly_adjusted_parameter(sly_parser *in, const sly_token *where, const sly_ctype *type);

/* tags.c */

const sly_ctype *sly_parse_tag(sly_parser *in);

/* The type that a `struct`, `union`, `enum` or SLEY_RECORD at file scope defines. A struct's members are parsed only
 * when it has to be complete. */
const sly_ctype *sly_type_defined_at(sly_parser *in, const sly_token *keyword);
const sly_ctype *sly_complete(sly_parser *in, const sly_token *where, const sly_ctype *type);

/* The member that has the name or, if it is anonymous, that holds one that has; else NULL. */
const sly_member *sly_find_member(sly_parser *in, const sly_tag *tag, const sly_token *name);

/* declarations.c */

void sly_parse_local_declaration(sly_parser *in, sly_stmts *list);

/* Declares the name that it binds, unless that is a function that no device code defines. */
void sly_parse_file_declaration(sly_parser *in, const sly_spelling *name, const sly_binding *binding);

sly_function *sly_new_function(sly_parser *in, const sly_token *where, const char *name, const sly_ctype *result);
sly_object *sly_add_parameter(sly_parser *in, sly_function *function, const sly_token *where, const char *name,
                              const sly_ctype *type);
void sly_parse_body(sly_parser *in, sly_function *function);

/* Appends the declaration of a variable that the program has no name for. `value` may be NULL. */
sly_object *sly_add_variable(sly_parser *in, sly_stmts *list, const sly_token *where, const char *name,
                             const sly_ctype *type, sly_expr *value);

void sly_make_static(sly_parser *in, sly_object *object);

/* initializers.c: completes `*type` if it is an array of unknown length. */
sly_initializer *sly_parse_initializer(sly_parser *in, const sly_ctype **type);

/* Without a value it is all zeros. */
sly_initializer *sly_initializer_of(sly_parser *in, const sly_ctype *type, sly_expr *value);

/* statements.c */

/* Parses `{ ... }` in the current scope. */
void sly_parse_braces(sly_parser *in, sly_stmts *list);
sly_stmt *sly_parse_substatement(sly_parser *in);
void sly_parse_loop_body(sly_parser *in, sly_stmt *loop);
void sly_check_gotos(sly_parser *in);

/* parallel_loops.c */
void sly_parse_parallel_loop(sly_parser *in, sly_stmts *list);

/* expressions.c: these give lvalues as they are. */
sly_expr *sly_parse_expression(sly_parser *in);
sly_expr *sly_parse_assignment(sly_parser *in);
sly_expr *sly_parse_constant(sly_parser *in); /* an integer */

/* A value that is converted to a long. */
sly_expr *sly_parse_index(sly_parser *in);

/* `a.b[k]`, after a struct, which is evaluated no further. Gives the offset, and the type that is there. */
sly_expr *sly_parse_member_path(sly_parser *in, const sly_ctype **type);

/* literals.c */
sly_expr *sly_parse_number(sly_parser *in);
sly_expr *sly_parse_literal(sly_parser *in);
sly_expr *sly_string_of(sly_parser *in, const sly_token *where, const char *text);

/* operators.c */

/* What an lvalue holds, or the pointer that an array decays to. */
sly_expr *sly_value_of(sly_parser *in, sly_expr *expr);
sly_expr *sly_promoted(sly_parser *in, sly_expr *expr);
sly_expr *sly_condition_of(sly_parser *in, sly_expr *expr);
sly_expr *sly_as_if_assigned(sly_parser *in, sly_expr *expr, const sly_ctype *type);
sly_expr *sly_cast(sly_parser *in, sly_expr *expr, const sly_ctype *type);
sly_expr *sly_apply_unary(sly_parser *in, const sly_token *token, sly_expr *operand);
sly_expr *sly_apply_binary(sly_parser *in, const sly_token *where, sly_operation operation, sly_expr *left,
                           sly_expr *right);
sly_expr *sly_apply_assignment(sly_parser *in, const sly_token *where, sly_operation operation, sly_expr *place,
                               sly_expr *value, bool is_postfix);
sly_expr *sly_apply_choice(sly_parser *in, const sly_token *where, sly_expr *condition, sly_expr *yes, sly_expr *no);
sly_expr *sly_apply_subscript(sly_parser *in, const sly_token *where, sly_expr *base, sly_expr *index);
sly_expr *sly_apply_member(sly_parser *in, sly_expr *whole, const sly_token *name);

/* The statements, and then the value, which may be NULL. */
sly_expr *sly_after_statements(sly_parser *in, const sly_token *where, sly_stmts statements, sly_expr *value);

/* calls.c: the name has been read, and an opening bracket follows. */
sly_expr *sly_parse_call(sly_parser *in, const sly_token *name, sly_function *function);
sly_expr *sly_parse_builtin(sly_parser *in, const sly_token *name);
sly_expr *sly_apply_call(sly_parser *in, const sly_token *where, sly_function *function, sly_expr **arguments,
                         int count);
sly_expr *sly_apply_builtin(sly_parser *in, const sly_token *where, const char *name, sly_expr **arguments, int count);

sly_expr *sly_call_prelude(sly_parser *in, const sly_token *where, const char *name, sly_expr **arguments, int count);
/* Parses a comma and the name of an operator, a predicate or a comparison, and calls that with two or more arguments.
 */
sly_expr *sly_parse_call_with(sly_parser *in, sly_expr **arguments, int count);

/* The function of that name for the type of a short vector: sley_vadd_float3_. */
sly_function *sly_vector_function(sly_parser *in, const sly_token *where, const char *name, const sly_ctype *type);

/* Each of these parses what stands between the brackets after the name. */
typedef sly_expr *sly_form_parser(sly_parser *in, const sly_token *name);
sly_form_parser sly_parse_printf;                                                      /* format.c */
sly_form_parser sly_parse_at, sly_parse_size, sly_parse_row, sly_parse_narrow;         /* views.c */
sly_form_parser sly_parse_contribute, sly_parse_push;                                  /* reductions.c, logs.c */
sly_form_parser sly_parse_field, sly_parse_record_at, sly_parse_read, sly_parse_write; /* records.c */
sly_form_parser sly_parse_mine, sly_parse_position, sly_parse_inside;                  /* tiles.c */

/* views.c */
const sly_ctype *sly_view_type(sly_parser *in, const sly_token *where, const sly_ctype *element, sley_index rank);
const sly_ctype *sly_parse_handle_type(sly_parser *in);
sly_expr *sly_element_at(sly_parser *in, const sly_token *where, sly_expr *view, sly_expr *index); /* NULL at rank 0 */
sly_expr *sly_size_along(sly_parser *in, const sly_token *where, sly_expr *view, sly_expr *axis);

/* bundles.c: the kinds that a bundle's members can have, and the type that the body sees for one of them.
 * argument-type = bundle-name | type-name ("," rank)? */
#define SLY_ARGUMENT_KINDS "value in inout out pointer records records_in bundle"
const sly_ctype *sly_parse_argument_type(sly_parser *in, const sly_token *kind);
const sly_ctype *sly_parse_bundle_name(sly_parser *in);
void sly_parse_bundle_members(sly_parser *in, sly_tag *tag);

/* split_bundles.c. A kernel's bundle is a variable, whose initialiser names an object for each leaf. */
typedef struct sly_kernel_bundle {
    const sly_object *object;
    int first_parameter;
} sly_kernel_bundle;

/* Once all functions are reached. */
void sly_split_bundles(sly_module *module, const sly_list *kernel_bundles);

/* records.c */
const sly_ctype *sly_handle_of_records(sly_parser *in, const sly_token *where, sly_ctype_kind kind,
                                       const sly_ctype *record);
void sly_parse_record_fields(sly_parser *in, sly_tag *tag);

/* tiles.c */
void sly_parse_phase(sly_parser *in, sly_stmts *list);
const sly_ctype *sly_window_type(sly_parser *in, const sly_token *where);

/* reductions.c: sley_combine_k and sley_identity_k. `kind` is the parameter's; for the program's own operator, these
 * parse a comma and the next item. */
sly_function *sly_define_combine(sly_parser *in, const sly_token *kind, int parameter, const sly_ctype *type);
sly_function *sly_define_identity(sly_parser *in, const sly_token *kind, int parameter, const sly_ctype *type);

/* kernels.c: a reduction, a log or an `own`. */
const sly_symbol *sly_parse_parameter_name(sly_parser *in, sly_namespace space, const char *kind);

/* link.c */

/* What another unit defines for a name that its own only declares, or NULL. */
const sly_symbol *sly_link(sly_parser *in, const sly_token *use, const sly_spelling *name);

/* What replaces a weak definition, or NULL. `sley check` has no linker, so there it also refuses a doubled one. */
const sly_symbol *sly_find_override(sly_parser *in, const sly_token *use, const sly_spelling *name);

/* Where another unit defines a name that device code here does not declare, or NULL. */
const sly_token *sly_find_undeclared(sly_parser *in, const char *name);

_Noreturn void sly_refuse_undefined(sly_parser *in, const sly_token *use, const char *name);
_Noreturn void sly_refuse_doubled(sly_parser *in, const sly_token *use, const char *name, const sly_binding *first,
                                  const sly_binding *second);

/* link_types.c */

/* Replaces a new struct at file scope by a compatible one of another unit, if there is one. */
void sly_share_struct(sly_parser *in, const sly_ctype **slot);

/* Qualifiers aside. */
bool sly_agree_across_units(sly_parser *in, const sly_ctype *a, const sly_ctype *b);

/* reach.c: parses all that the function calls, and adds them, it and their tables to the module. */
void sly_reach(sly_parser *in, sly_function *function);

#endif
