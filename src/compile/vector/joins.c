/* The variables in which values from several edges meet. */
#include "compile/vector/generator.h"

/* The lanes of a mask that is only known to be full or empty. */
enum { USUAL_MASK_SIZE = 4 };

static bool has_same_pattern(const sly_generator *gen, const sly_value *a, const sly_value *b)
{
    if (a->shape == SLY_SCALED && b->shape == SLY_SCALED)
        return a->index == b->index && a->scale == b->scale;
    return a->shape == SLY_LINEAR && b->shape == SLY_LINEAR &&
           memcmp(a->pattern, b->pattern, (size_t)gen->lanes * sizeof *a->pattern) == 0;
}

sly_value *sly_join(sly_generator *gen, const sly_value *a, const sly_value *b, bool blends)
{
    if (a->shape == SLY_HANDLE)
        sly_give_up(gen, "it chooses between views");
    if (a->local != b->local) {
        sly_need_address(gen, a);
        sly_need_address(gen, b);
    }
    sly_value *const form = sly_new_value(gen, SLY_VARYING, a->type, sly_either(a->limits, b->limits));
    form->local = a->local;
    form->lane_size = (int)sly_max(a->lane_size, b->lane_size);
    if (!blends && sly_is_uniform(a) && sly_is_uniform(b)) {
        form->shape = SLY_UNIFORM;
    } else if (!blends && has_same_pattern(gen, a, b)) {
        form->shape = a->shape;
        form->pattern = a->pattern;
        form->index = a->index;
        form->scale = a->scale;
    } else if (sly_is_truth_value(form)) {
        form->shape = SLY_MASK;
        form->lane_size = form->lane_size ? form->lane_size : USUAL_MASK_SIZE;
    } else {
        form->lane_size = (int)sly_max(sly_max(form->lane_size, sly_lane_size_for(form->limits)), USUAL_MASK_SIZE);
        form->lane_size = (int)sly_min(form->lane_size, form->type.size);
    }
    return form;
}

bool sly_form_holds(const sly_generator *gen, const sly_value *form, const sly_value *value)
{
    if (form->local != value->local || !sly_lies_within(value->limits, form->limits))
        return false;
    if (form->shape == SLY_UNIFORM)
        return sly_is_uniform(value);
    return form->shape == SLY_VARYING || form->shape == SLY_MASK || has_same_pattern(gen, form, value);
}

const sly_value *sly_new_phi(sly_generator *gen, const sly_value *form)
{
    sly_value *const phi = sly_copy_value(gen, form);
    phi->serial = ++gen->serial;
    if (form->shape == SLY_LINEAR || form->shape == SLY_SCALED) {
        phi->base = sly_new_phi(gen, sly_new_value(gen, SLY_UNIFORM, SLY_I64, sly_limits_of(SLY_I64)));
        return phi;
    }
    phi->variable = phi->serial;
    if (form->shape == SLY_UNIFORM) {
        sly_add_declaration(gen, SLY_TEXT(gen, "%s %s;", sly_type_name(phi->type), sly_scalar(gen, phi)));
        return phi;
    }
    const char *names = sly_register(gen, phi, 0);
    for (int k = 1; k < sly_register_count(gen, phi->lane_size); k++)
        names = SLY_TEXT(gen, "%s, %s", names, sly_register(gen, phi, k));
    sly_add_declaration(gen, SLY_TEXT(gen, "%s %s;", sly_register_type(phi), names));
    return phi;
}

void sly_assign_phi(sly_generator *gen, const sly_value *phi, const sly_value *value, const sly_value *mask)
{
    if (phi->shape == SLY_LINEAR || phi->shape == SLY_SCALED) {
        sly_assign_phi(gen, phi->base, value ? value->base : NULL, NULL);
        return;
    }
    sly_value *const plain = sly_copy_value(gen, value ? value : sly_known(gen, phi->type, 0));
    plain->local = NULL;
    if (phi->shape == SLY_UNIFORM) {
        SLY_LINE(gen, "%s = %s;", sly_scalar(gen, phi), sly_scalar(gen, plain));
        return;
    }
    const int size = phi->lane_size;
    value = phi->shape == SLY_MASK ? sly_as_mask(gen, plain, size) : sly_in_lanes(gen, plain, size);
    mask = mask && !sly_is_known_as(mask, 1) ? sly_as_mask(gen, mask, size) : NULL;
    for (int k = 0; k < sly_register_count(gen, size); k++) {
        const char *const to = sly_register(gen, phi, k), *const from = sly_register(gen, value, k);
        if (mask)
            SLY_LINE(gen, "%s = (%s)%s(%s, %s, %s);", to, sly_register_type(phi),
                     phi->shape == SLY_MASK ? "merge" : "select", sly_register(gen, mask, k), from, to);
        else
            SLY_LINE(gen, "%s = %s;", to, from);
    }
}
