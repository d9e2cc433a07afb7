/* SLEY_RECORD, and the operations on records. */
#include "compile/parse/parser.h"

/* field = ("field" | "nested") "(" type-name "," identifier ("," constant)* ")" */
static sly_member *parse_field_declaration(sly_parser *in)
{
    sly_member *const member = SLY_NEW(in->arena, sly_member);
    const sly_token *const kind = sly_expect_identifier(in);
    sly_expect(in, "(");
    const sly_ctype *const type = sly_complete(in, kind, sly_parse_type_name(in));
    if (!sly_is_arithmetic(type) && !(type->tag && type->tag->record_width))
        sly_refuse(in->arena, kind, "a field holds numbers or records");
    sly_expect(in, ",");
    member->where = sly_expect_identifier(in);
    member->name = member->where->spelling->text;
    member->type = sly_parse_listed_sizes(in, type);
    sly_expect(in, ")");
    return member;
}

/* record = "SLEY_RECORD" "(" identifier "," constant ("," field)+ ")" */
void sly_parse_record_fields(sly_parser *in, sly_tag *tag)
{
    const sly_token *const keyword = sly_advance(in);
    sly_expect(in, "(");
    sly_expect_identifier(in);
    sly_expect(in, ",");
    const uint64_t width = sly_parse_constant(in)->integer;
    if (width < 1 || width > 1024)
        sly_refuse(in->arena, keyword, "a record's width is from 1 to 1024");
    while (sly_accept(in, ","))
        sly_add_item(in->arena, &tag->members, parse_field_declaration(in));
    sly_expect(in, ")");
    sly_lay_out(in->arena, tag, keyword->packing, 0);
    tag->record_width = (int)width;
}

const sly_ctype *sly_handle_of_records(sly_parser *in, const sly_token *where, sly_ctype_kind kind,
                                       const sly_ctype *record)
{
    if (!record->tag || !sly_complete(in, where, record)->tag->record_width)
        sly_refuse(in->arena, where, "%s is no SLEY_RECORD", sly_spell_type(in->arena, record));
    return sly_derive(in->arena, where, kind, record, 0);
}

static sly_expr *parse_handle(sly_parser *in, const sly_token *name, sly_ctype_kind kind)
{
    sly_expr *const handle = sly_parse_assignment(in);
    if (handle->type->kind != kind)
        sly_refuse(in->arena, handle->where, "%s can't take %s", name->spelling->text,
                   sly_spell_type(in->arena, handle->type));
    return handle;
}

/* A number, or a reference to a nested record. */
static sly_expr *part_of(sly_parser *in, const sly_token *where, sly_expr *record, sly_expr *offset,
                         const sly_ctype *type)
{
    sly_expr *const operands[] = {record, offset};
    if (sly_is_arithmetic(type))
        return sly_new_expr(in->arena, where, SLY_EXPR_FIELD, type, 2, operands);
    return sly_builtin_call(in->arena, where, sly_builtin_of(SLY_BUILTIN_NESTED),
                            sly_handle_of_records(in, where, SLY_C_RECORD, type), 2, operands);
}

/* record "," member-path */
sly_expr *sly_parse_field(sly_parser *in, const sly_token *name)
{
    sly_expr *const record = parse_handle(in, name, SLY_C_RECORD);
    const sly_ctype *type = record->type->base;
    sly_expect(in, ",");
    sly_expr *const offset = sly_parse_member_path(in, &type);
    if (sly_is(name, "sley_field") != sly_is_arithmetic(type))
        sly_refuse(in->arena, name, "sley_field reaches one number, and sley_nested one record");
    return part_of(in, name, record, offset, type);
}

/* records "," index */
sly_expr *sly_parse_record_at(sly_parser *in, const sly_token *name)
{
    sly_expr *const records = parse_handle(in, name, SLY_C_RECORDS);
    sly_expect(in, ",");
    sly_expr *const operands[] = {records, sly_parse_index(in)};
    return sly_builtin_call(in->arena, name, sly_builtin_of(SLY_BUILTIN_RECORD),
                            sly_handle_of_records(in, name, SLY_C_RECORD, records->type->base), 2, operands);
}

/* The function that moves a whole record from its block to a plain struct, or back, as it is being written. */
typedef struct mover {
    sly_parser *in;
    const sly_token *where;
    bool writes;
    sly_object *record;
} mover;

static sly_function *mover_of(sly_parser *in, const sly_token *where, const sly_ctype *type, bool writes);

static void move_scalar(const mover *out, sly_stmts *list, sly_expr *plain, sly_expr *offset)
{
    sly_parser *const in = out->in;
    const sly_token *const where = out->where;
    const sly_ctype *const type = sly_unqualified(in->arena, plain->type);
    sly_expr *part = part_of(in, where, sly_use_of(in->arena, where, out->record), offset, type), *moved;
    if (type->tag)
        part = sly_call_of(in->arena, where, mover_of(in, where, type, out->writes), (sly_expr *[]){part, plain});
    if (out->writes)
        moved = type->tag ? part : sly_assignment(in->arena, where, part, plain);
    else
        moved = sly_assignment(in->arena, where, plain, part);
    sly_add_statement(in->arena, list, where, SLY_STMT_EVALUATE, sly_cast(in, moved, sly_basic(SLY_C_VOID)));
}

static void move_part(const mover *out, sly_stmts *list, sly_expr *plain, sly_expr *offset)
{
    sly_parser *const in = out->in;
    sly_arena *const arena = in->arena;
    const sly_token *const where = out->where;
    if (plain->type->kind != SLY_C_ARRAY) {
        move_scalar(out, list, plain, offset);
        return;
    }
    sly_object *const counter =
        sly_add_variable(in, list, where, "k", sly_basic(SLY_C_INT64), sly_long(arena, where, 0));
    sly_expr *const k = sly_use_of(arena, where, counter);
    sly_stmt *const loop =
        sly_add_statement(arena, list, where, SLY_STMT_LOOP,
                          sly_binary(arena, where, SLY_OP_LESS, k, sly_long(arena, where, plain->type->length)));
    sly_stmts body = {0}, step = {0};
    sly_expr *const size = sly_long(arena, where, sly_size_of(plain->type->base));
    move_part(out, &body, sly_subscript(arena, plain, k),
              sly_binary(arena, where, SLY_OP_ADD, offset, sly_binary(arena, where, SLY_OP_MULTIPLY, k, size)));
    sly_expr *const increment = sly_apply_assignment(in, where, SLY_OP_ADD, k, sly_long(arena, where, 1), false);
    sly_add_statement(arena, &step, where, SLY_STMT_EVALUATE, sly_cast(in, increment, sly_basic(SLY_C_VOID)));
    loop->body = body.first;
    loop->other = step.first;
    loop->unrolls = true;
}

static sly_function *mover_of(sly_parser *in, const sly_token *where, const sly_ctype *type, bool writes)
{
    sly_tag *const tag = type->tag;
    sly_function **const slot = writes ? &tag->writer : &tag->reader;
    if (*slot)
        return *slot;
    const sly_position position = sly_leave_for(in, where);
    const char *const name = sly_format_in(in->arena, "sley_%s_%s", writes ? "write" : "read", tag->name);
    sly_function *const function = sly_new_function(in, tag->where, name, writes ? sly_basic(SLY_C_VOID) : type);
    const sly_ctype *const handle =
        sly_handle_of_records(in, where, SLY_C_RECORD, sly_qualified(in->arena, type, writes ? 0 : SLY_CONST));
    const mover out = {in, tag->where, writes, sly_add_parameter(in, function, tag->where, "record", handle)};
    sly_stmts body = {0};
    sly_expr *const whole = sly_use_of(in->arena, tag->where,
                                       writes ? sly_add_parameter(in, function, tag->where, "whole", type)
                                              : sly_add_variable(in, &body, tag->where, "whole", type, NULL));
    for (int k = 0; k < tag->members.count; k++) {
        const sly_member *const member = tag->members.items[k];
        move_part(&out, &body, sly_member_of(in->arena, tag->where, whole, member),
                  sly_long(in->arena, where, member->offset));
    }
    if (!writes)
        sly_add_statement(in->arena, &body, tag->where, SLY_STMT_RETURN, whole);
    function->body = body.first;
    function->must_inline = true;
    sly_return_to(in, position);
    return *slot = function;
}

/* type-name "," record ("," assignment)? */
static sly_expr *parse_move(sly_parser *in, const sly_token *name, bool writes)
{
    const sly_ctype *const type = sly_unqualified(in->arena, sly_parse_type_name(in));
    sly_expr *arguments[2] = {0};
    (void)sly_handle_of_records(in, name, SLY_C_RECORD, type);
    for (int k = 0; k <= writes; k++) {
        sly_expect(in, ",");
        arguments[k] = sly_parse_assignment(in);
    }
    return sly_apply_call(in, name, mover_of(in, name, type, writes), arguments, 1 + writes);
}

sly_expr *sly_parse_read(sly_parser *in, const sly_token *name)
{
    return parse_move(in, name, false);
}

sly_expr *sly_parse_write(sly_parser *in, const sly_token *name)
{
    return parse_move(in, name, true);
}
