/* Structs of different units are compatible if their tags and their members agree (C11 6.2.7). Such structs share one
 * type here, so no later stage knows of units. */
#include "compile/parse/parser.h"

static bool have_same_text(const char *a, const char *b)
{
    return a && b ? strcmp(a, b) == 0 : a == b;
}

static bool is_from_macro(const sly_tag *tag)
{
    return sly_is_among(tag->where, "SLEY_RECORD SLEY_BUNDLE");
}

/* As it was written: a typedef also gives an untagged struct a name. */
static const char *tag_name(const sly_tag *tag)
{
    const sly_token *const name = is_from_macro(tag) ? tag->where->next->next : sly_skip_attributes(tag->where->next);
    return sly_is_identifier(name) ? name->spelling->text : NULL;
}

static const sly_token *body_of(const sly_tag *tag)
{
    const sly_token *const token = sly_skip_attributes(tag->where->next);
    return tag_name(tag) ? token->next : token;
}

/* The token after the body, which in a typedef is the name. */
static const sly_token *declarator_of(const sly_tag *tag)
{
    return sly_skip_attributes(sly_after(body_of(tag)));
}

static const sly_token *next_member_name(sly_parser *in, const sly_token *token)
{
    for (; !sly_is(token, "}"); token = sly_after(token)) {
        sly_step(in->arena, 1);
        if (sly_is_identifier(token) && sly_is_among(sly_skip_attributes(token->next), "; , [ :"))
            break;
    }
    return token;
}

/* This parses nothing, so a struct that no kernel looks into may keep members that device code can't have. */
static bool may_be_compatible(sly_parser *in, const sly_tag *a, const sly_tag *b)
{
    if (a->where->spelling->arena == b->where->spelling->arena || !sly_is(a->where, b->where->spelling->text) ||
        !have_same_text(tag_name(a), tag_name(b)))
        return false;
    if (is_from_macro(a))
        return true;
    const sly_token *mine = body_of(a), *theirs = body_of(b);
    do {
        mine = next_member_name(in, mine->next);
        theirs = next_member_name(in, theirs->next);
    } while (sly_is(mine, theirs->spelling->text) && !sly_is(mine, "}"));
    return sly_is(mine, theirs->spelling->text);
}

static bool have_same_members(sly_parser *in, const sly_tag *a, const sly_tag *b);

bool sly_agree_across_units(sly_parser *in, const sly_ctype *a, const sly_ctype *b)
{
    sly_step(in->arena, 1);
    if (sly_is_integer(a) && sly_is_integer(b))
        return sly_are_alike(a, b);
    if (a->kind != b->kind)
        return false;
    if (a->tag && a->tag != b->tag) {
        const bool is_opaque = !a->tag->where->definition || !b->tag->where->definition;
        if (!have_same_text(tag_name(a->tag), tag_name(b->tag)))
            return false;
        return is_opaque || (!tag_name(a->tag) && have_same_members(in, sly_complete(in, a->tag->where, a)->tag,
                                                                    sly_complete(in, b->tag->where, b)->tag));
    }
    if (a->length != b->length && a->length >= 0 && b->length >= 0)
        return false;
    return !a->base || sly_agree_across_units(in, a->base, b->base);
}

static bool have_same_members(sly_parser *in, const sly_tag *a, const sly_tag *b)
{
    bool same = a->size == b->size && a->alignment == b->alignment && a->is_union == b->is_union &&
                a->record_width == b->record_width && a->members.count == b->members.count;
    sly_nest(in->arena, a->where, SLY_TYPES);
    for (int k = 0; same && k < a->members.count; k++) {
        const sly_member *const mine = a->members.items[k], *const theirs = b->members.items[k];
        same = have_same_text(mine->name, theirs->name) && mine->offset == theirs->offset &&
               mine->width == theirs->width && mine->first_bit == theirs->first_bit &&
               sly_agree_across_units(in, mine->type, theirs->type);
    }
    sly_unnest(in->arena, SLY_TYPES);
    return same;
}

/* Its members may point to it, and must then mean the shared type. So that is assumed while they are parsed. */
static bool try_sharing(sly_parser *in, const sly_ctype **slot, const sly_ctype *other)
{
    const sly_ctype *const own = *slot;
    const sly_token *const where = own->tag->where;
    *slot = other;
    in->comparisons++;
    const bool same = have_same_members(in, sly_complete(in, where, other)->tag, sly_complete(in, where, own)->tag);
    in->comparisons--;
    if (!same && own->tag->pointer && tag_name(own->tag))
        sly_refuse(in->arena, where, "struct %s has members of other types at %s:%d: rename one of the two",
                   tag_name(own->tag), other->tag->where->file, other->tag->where->line);
    *slot = same ? other : own;
    return same;
}

void sly_share_struct(sly_parser *in, const sly_ctype **slot)
{
    const sly_tag *const own = (*slot)->tag;
    const bool has_tag = tag_name(own) != NULL;
    if (!has_tag && sly_is(declarator_of(own), ";")) /* an anonymous member */
        return;
    for (int pass = has_tag; in->files.count > 1 && pass < 2; pass++) { /* the first is for typedefs of one name */
        sly_step(in->arena, (size_t)in->structs.count);
        for (int k = 0; k < in->structs.count; k++) {
            const sly_ctype *const other = *(const sly_ctype **)in->structs.items[k];
            const bool is_ready = other->tag->is_complete || !other->tag->is_being_completed;
            if (is_ready && may_be_compatible(in, own, other->tag) &&
                (pass > 0 || sly_is(declarator_of(own), declarator_of(other->tag)->spelling->text)) &&
                try_sharing(in, slot, other))
                return;
        }
    }
    sly_add_item(in->arena, &in->structs, slot);
}
