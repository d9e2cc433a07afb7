/* The types of views and records, and the operations on views. */
#include "compile/parse/parser.h"

const sly_ctype *sly_view_type(sly_parser *in, const sly_token *where, const sly_ctype *element, sley_index rank)
{
    if (rank < 0 || rank > SLEY_MAX_RANK)
        sly_refuse(in->arena, where, "a view has rank 0 to %d", SLEY_MAX_RANK);
    return sly_derive(in->arena, where, SLY_C_VIEW, sly_complete(in, where, element), rank);
}

/* handle-type = ("sley_in" | "sley_inout") "(" type-name "," constant ")"
 *             | ("sley_ref" | "sley_const_ref" | "sley_records" | "sley_const_records") "(" type-name ")"
 *             | "sley_bundle" "(" identifier ")" */
const sly_ctype *sly_parse_handle_type(sly_parser *in)
{
    const sly_token *const keyword = sly_advance(in);
    const bool is_const = sly_is_among(keyword, "sley_in sley_const_ref sley_const_records");
    sly_expect(in, "(");
    if (sly_is(keyword, "sley_bundle")) {
        const sly_ctype *const bundle = sly_parse_bundle_name(in);
        sly_expect(in, ")");
        return bundle;
    }
    const sly_ctype *type = sly_qualified(in->arena, sly_parse_type_name(in), is_const ? SLY_CONST : 0);
    if (sly_is_among(keyword, "sley_in sley_inout")) {
        sly_expect(in, ",");
        type = sly_view_type(in, keyword, type, (sley_index)sly_parse_constant(in)->integer);
    } else {
        const bool is_one = sly_is_among(keyword, "sley_ref sley_const_ref");
        type = sly_handle_of_records(in, keyword, is_one ? SLY_C_RECORD : SLY_C_RECORDS, type);
    }
    sly_expect(in, ")");
    return type;
}

static sly_expr *parse_view(sly_parser *in, const sly_token *name)
{
    sly_expr *const view = sly_parse_assignment(in);
    if (view->type->kind != SLY_C_VIEW && (view->type->kind != SLY_C_RECORDS || !sly_is(name, "sley_size")))
        sly_refuse(in->arena, view->where, "%s takes a view, not %s", name->spelling->text,
                   sly_spell_type(in->arena, view->type));
    return view;
}

static sly_expr *row_of(sly_parser *in, const sly_token *where, sly_expr *view, sly_expr *index)
{
    if (view->type->length == 0)
        sly_refuse(in->arena, where, "this has more indices than the view has axes");
    return sly_builtin_call(in->arena, where, sly_builtin_of(SLY_BUILTIN_ROW),
                            sly_view_type(in, where, view->type->base, view->type->length - 1), 2,
                            (sly_expr *[]){view, index});
}

sly_expr *sly_element_at(sly_parser *in, const sly_token *where, sly_expr *view, sly_expr *index)
{
    if (index)
        view = row_of(in, where, view, index);
    if (view->type->length > 0)
        sly_refuse(in->arena, where, "sley_at needs one index for each axis");
    return sly_new_expr(in->arena, where, SLY_EXPR_ELEMENT, view->type->base, 1, &view);
}

/* view ("," index)* */
sly_expr *sly_parse_at(sly_parser *in, const sly_token *name)
{
    sly_expr *view = parse_view(in, name);
    while (sly_accept(in, ","))
        view = row_of(in, name, view, sly_parse_index(in));
    return sly_element_at(in, name, view, NULL);
}

/* view "," index */
sly_expr *sly_parse_row(sly_parser *in, const sly_token *name)
{
    sly_expr *const view = parse_view(in, name);
    sly_expect(in, ",");
    return row_of(in, name, view, sly_parse_index(in));
}

sly_expr *sly_size_along(sly_parser *in, const sly_token *where, sly_expr *view, sly_expr *axis)
{
    const sley_index rank = view->type->kind == SLY_C_VIEW ? view->type->length : 1;
    if (sly_is_constant(axis) && axis->integer >= (uint64_t)rank)
        sly_refuse_everywhere(in->arena, where, "this view has rank %jd, and so no axis %jd", rank,
                              (sley_index)axis->integer);
    return sly_builtin_call(in->arena, where, sly_builtin_of(SLY_BUILTIN_SIZE), sly_basic(SLY_C_INT64), 2,
                            (sly_expr *[]){view, axis});
}

/* view "," axis */
sly_expr *sly_parse_size(sly_parser *in, const sly_token *name)
{
    sly_expr *const view = parse_view(in, name);
    sly_expect(in, ",");
    return sly_size_along(in, name, view, sly_parse_index(in));
}

/* view "," constant "," start "," count */
sly_expr *sly_parse_narrow(sly_parser *in, const sly_token *name)
{
    sly_expr *operands[4] = {parse_view(in, name)};
    for (int k = 1; k < 4; k++) {
        sly_expect(in, ",");
        operands[k] = sly_parse_index(in);
    }
    if (!sly_is_constant(operands[1]) || operands[1]->integer >= (uint64_t)operands[0]->type->length)
        sly_refuse(in->arena, operands[1]->where, "this must be one of the view's axes, and a constant");
    return sly_builtin_call(in->arena, name, sly_builtin_of(SLY_BUILTIN_NARROW), operands[0]->type, 4, operands);
}
