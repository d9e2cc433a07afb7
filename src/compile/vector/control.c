/* Branches and loops.
 *
 * Lanes and the processor go separate ways. An *edge* takes some lanes to a label, with their variables. An *exit*
 * takes the processor to the first label at which lanes are waiting. Both are left open until that label is placed, and
 * only then is their code printed, at places that were kept for it. So assignments need no masks: values are blended
 * where lanes meet, and a variable stays uniform for as long as the lanes that share it stay together. */
#include "compile/vector/generator.h"

typedef struct edge {
    sly_label_key label;
    sly_path path;          /* before the branch */
    const sly_value *truth; /* if only the lanes go in which it is `when` */
    bool when;
    bool is_empty; /* it brings no lane, and clears the label's phis for an exit that has passed no other edge */
    bool blends;   /* other lanes may be at the label already */
    int serial, block;
    int loop_serial; /* of the outermost loop that it leaves, or 0 */
    sly_line *place;
} edge;

typedef struct sly_edges {
    edge *edge;
    const struct sly_edges *earlier;
} sly_edges;

typedef struct sly_exit {
    const sly_waiting *waiting;
    sly_line *place, *jump;
    const struct sly_available *available;
    const struct sly_exit *earlier;
} sly_exit;

static bool waits_at(const sly_waiting *waiting, sly_label_key label)
{
    while (waiting && waiting->label != label)
        waiting = waiting->next;
    return waiting != NULL;
}

static const sly_waiting *with_label(sly_generator *gen, const sly_waiting *waiting, sly_label_key label)
{
    if (waits_at(waiting, label))
        return waiting;
    sly_waiting *const more = SLY_NEW(gen->arena, sly_waiting);
    *more = (sly_waiting){label, waiting};
    return more;
}

/* Lines that are put there later come before those that follow now. */
static sly_line *keep_place(sly_generator *gen)
{
    sly_line *const place = sly_add_line(gen, NULL);
    sly_add_line(gen, NULL);
    return place;
}

static void open_edge(sly_generator *gen, edge *opened)
{
    sly_edges *const edges = SLY_NEW(gen->arena, sly_edges);
    *edges = (sly_edges){opened, gen->now.edges};
    gen->now.edges = edges;
    sly_step(gen->arena, 1);
}

static edge *add_edge(sly_generator *gen, sly_label_key label, sly_line *place, bool is_empty)
{
    edge *const added = SLY_NEW(gen->arena, edge);
    *added = (edge){label, .is_empty = is_empty, .serial = ++gen->serial, .block = gen->now.block, .place = place};
    if (!is_empty) {
        added->path = gen->now.path;
        added->path.slots = sly_copy_slots(gen, &gen->now.path);
        added->blends = waits_at(gen->now.path.waiting, label);
    }
    open_edge(gen, added);
    return added;
}

static void open_exit(sly_generator *gen, sly_exit exit)
{
    sly_exit *const opened = SLY_NEW(gen->arena, sly_exit);
    *opened = exit;
    opened->earlier = gen->now.exits;
    gen->now.exits = opened;
}

static void add_exit(sly_generator *gen, const sly_waiting *waiting)
{
    sly_line *const place = sly_add_line(gen, NULL);
    open_exit(gen, (sly_exit){waiting, place, sly_add_line(gen, NULL), .available = gen->now.available});
}

static void leave_for(sly_generator *gen, sly_label_key label)
{
    add_edge(gen, label, keep_place(gen), false);
    add_exit(gen, with_label(gen, gen->now.path.waiting, label));
}

void sly_jump(sly_generator *gen, sly_label_key label)
{
    if (!sly_is_reachable(gen))
        return;
    leave_for(gen, label);
    gen->now.path.mask = NULL;
}

void sly_require_lanes(sly_generator *gen)
{
    sly_path *const path = &gen->now.path;
    if (path->mask && path->may_be_empty && path->waiting) {
        SLY_LINE(gen, "if (!%s) {", sly_any_lane(gen, path->mask));
        add_exit(gen, path->waiting);
        gen->now.stores = NULL;
        sly_add_line(gen, "}");
    }
    path->may_be_empty = false;
}

static const sly_value *lanes_where(sly_generator *gen, const sly_value *mask, const sly_value *truth, bool when)
{
    return sly_logic(gen, SLY_OP_BIT_AND, mask, when ? truth : sly_not(gen, truth));
}

void sly_branch(sly_generator *gen, const sly_value *truth, bool when, sly_label_key label)
{
    sly_path *const path = &gen->now.path;
    truth = sly_truth(gen, truth);
    if (truth->shape == SLY_KNOWN) {
        if (truth->constant == when)
            sly_jump(gen, label);
    } else if (truth->shape == SLY_UNIFORM) {
        sly_require_lanes(gen);
        SLY_LINE(gen, "if (%s%s) {", when ? "" : "!", sly_scalar(gen, truth));
        leave_for(gen, label);
        gen->now.stores = NULL;
        sly_add_line(gen, "}");
    } else {
        edge *const taken = add_edge(gen, label, keep_place(gen), false);
        taken->truth = truth;
        taken->when = when;
        if (!path->may_be_empty)
            gen->now.operations_since = gen->now.tally.operations;
        path->waiting = with_label(gen, path->waiting, label);
        path->mask = lanes_where(gen, path->mask, truth, !when);
        path->may_be_empty = true;
    }
}

sly_origin sly_origin_here(sly_generator *gen)
{
    return (sly_origin){gen->now.path.mask, gen->now.path.may_be_empty, ++gen->serial};
}

bool sly_has_edges_since(const sly_generator *gen, int serial)
{
    for (const sly_edges *open = gen->now.edges; open; open = open->earlier)
        if (open->edge->serial > serial && !open->edge->is_empty)
            return true;
    return false;
}

void sly_end_scope(sly_generator *gen, int slot_count)
{
    gen->now.path.slot_count = slot_count;
    for (const sly_edges *open = gen->now.edges; open; open = open->earlier)
        open->edge->path.slot_count = (int)sly_min(open->edge->path.slot_count, slot_count);
}

/* The edges to one label, in the order in which they were made. */
typedef struct meeting {
    sly_list edges;
    bool blends, has_empty;
    bool is_straight; /* the processor surely passed each, once, and no other */
} meeting;

static void take_edges(sly_generator *gen, meeting *all, sly_label_key label, const sly_edges *open)
{
    if (!open) {
        gen->now.edges = NULL;
        return;
    }
    take_edges(gen, all, label, open->earlier);
    if (open->edge->label != label) {
        open_edge(gen, open->edge);
        return;
    }
    sly_add_item(gen->arena, &all->edges, open->edge);
    all->blends |= open->edge->blends;
    all->has_empty |= open->edge->is_empty;
    all->is_straight &= !open->edge->is_empty && open->edge->block == gen->now.block && !open->edge->loop_serial;
}

/* Points the exits that wait for the label at it. Returns whether the only one is the line before. */
static bool take_exits(sly_generator *gen, sly_label_key label)
{
    const sly_exit *const exits = gen->now.exits;
    const sly_waiting *waiting = NULL;
    const int number = ++gen->serial;
    bool is_named = false, is_first = true;
    for (const sly_exit *exit = exits; exit; exit = exit->earlier)
        for (const sly_waiting *other = exit->waiting; other && waits_at(exit->waiting, label); other = other->next)
            waiting = other->label == label ? waiting : with_label(gen, waiting, other->label);

    gen->now.exits = NULL;
    for (const sly_exit *exit = exits; exit; exit = exit->earlier) {
        if (!waits_at(exit->waiting, label)) {
            open_exit(gen, *exit);
            continue;
        }
        gen->now.available = is_first ? exit->available : sly_available_in_both(gen->now.available, exit->available);
        is_first = false;
        for (const sly_waiting *other = waiting; other; other = other->next)
            if (!waits_at(exit->waiting, other->label))
                add_edge(gen, other->label, exit->place, true);
        if (exit->jump != gen->now.line) {
            exit->jump->text = SLY_TEXT(gen, "goto label%d;", number);
            is_named = true;
        }
    }
    if (is_named) {
        SLY_LINE(gen, "label%d:;", number);
        gen->now.block = number;
        gen->now.stores = NULL;
    }
    gen->now.path.waiting = waiting;
    return !is_named;
}

static const sly_value *slot_at(const edge *from, int slot)
{
    return slot < from->path.slot_count ? from->path.slots[slot] : NULL;
}

/* Lanes that leave a loop at different times take different values of its variables with them. */
static bool differs_in_time(const edge *from, const sly_value *value)
{
    return from->blends && from->loop_serial && value->serial > from->loop_serial;
}

/* The mask may have lanes that don't take the edge: if they come later, they bring their own value. */
static void assign_on(sly_generator *gen, const edge *from, const sly_value *phi, const sly_value *value)
{
    sly_line *const line = gen->now.line;
    gen->now.line = from->place;
    if (value || !from->blends)
        sly_assign_phi(gen, phi, value, from->blends ? from->path.mask : NULL);
    gen->now.line = line;
}

static const sly_value *merge_slot(sly_generator *gen, const meeting *all, int slot)
{
    const sly_value *first = NULL, *form = NULL, *blended = NULL;
    for (int k = 0; k < all->edges.count; k++) {
        const edge *const from = all->edges.items[k];
        const sly_value *const value = slot_at(from, slot);
        if (!value)
            continue;
        first = first ? first : value;
        if (all->is_straight && !value->local)
            blended = blended ? sly_select(gen, from->path.mask, value, blended) : value;
        if (form || !sly_are_same_values(first, value) || differs_in_time(from, value))
            form = sly_join(gen, form ? form : first, value, all->blends);
    }
    if (!form)
        return first;
    if (blended)
        return blended;
    const sly_value *const phi = sly_new_phi(gen, form);
    for (int k = 0; k < all->edges.count; k++)
        assign_on(gen, all->edges.items[k], phi, slot_at(all->edges.items[k], slot));
    return phi;
}

static const sly_value *lanes_of(sly_generator *gen, const edge *from)
{
    return from->truth ? lanes_where(gen, from->path.mask, from->truth, from->when) : from->path.mask;
}

static const sly_value *merge_masks_in_phi(sly_generator *gen, const meeting *all)
{
    const sly_value *const full = sly_known(gen, SLY_I32, 1), *form = full;
    for (int k = 0; k < all->edges.count; k++) {
        const edge *const from = all->edges.items[k];
        if (from->truth || (from->path.mask && from->path.mask->shape == SLY_MASK))
            form = sly_join(gen, form, from->truth ? from->truth : from->path.mask, true);
    }
    const sly_value *const phi = sly_new_phi(gen, sly_join(gen, form, sly_known(gen, SLY_I32, 0), true));
    sly_line *const line = gen->now.line;
    for (int k = 0; k < all->edges.count; k++) {
        const edge *const from = all->edges.items[k];
        gen->now.line = from->place;
        const sly_value *const lanes = from->is_empty ? NULL : lanes_of(gen, from);
        sly_assign_phi(gen, phi, from->blends ? full : lanes, from->blends ? lanes : NULL);
    }
    gen->now.line = line;
    return phi;
}

static const sly_value *merge_masks(sly_generator *gen, const meeting *all)
{
    SLY_ASSUME(all->edges.count > 0 && all->edges.items);
    const edge *const first = all->edges.items[0];
    bool are_same = !all->blends && !all->has_empty;
    for (int k = 1; are_same && k < all->edges.count; k++) {
        const edge *const from = all->edges.items[k];
        are_same = !first->truth && !from->truth && sly_are_same_values(first->path.mask, from->path.mask);
    }
    if (!are_same && !all->is_straight)
        return merge_masks_in_phi(gen, all);
    const sly_value *mask = lanes_of(gen, first);
    for (int k = 1; !are_same && k < all->edges.count; k++)
        mask = sly_logic(gen, SLY_OP_BIT_OR, mask, lanes_of(gen, all->edges.items[k]));
    return mask;
}

void sly_place_label(sly_generator *gen, sly_label_key label, const sly_origin *origin)
{
    sly_path *const path = &gen->now.path;
    bool is_wanted = false;
    for (const sly_edges *open = gen->now.edges; open; open = open->earlier) {
        is_wanted |= open->edge->label == label;
        if (open->edge->label == label && open->edge->serial < gen->loop_serial)
            sly_give_up(gen, "a jump leads into a loop");
    }
    if (!is_wanted)
        return;
    sly_jump(gen, label);
    meeting all = {.is_straight = take_exits(gen, label)};
    take_edges(gen, &all, label, gen->now.edges);

    if (origin && !sly_has_edges_since(gen, origin->serial)) {
        path->mask = origin->mask;
        path->may_be_empty = origin->may_be_empty;
    } else {
        path->mask = merge_masks(gen, &all);
        path->may_be_empty = path->waiting != NULL;
        gen->now.operations_since = gen->now.tally.operations;
    }
    for (int slot = 0; slot < path->slot_count; slot++)
        path->slots[slot] = merge_slot(gen, &all, slot);
}

/* What a loop is taken to change. The mask counts as the slot after the last. */
typedef struct header {
    int count;
    const sly_value **entry, **forms, **phis, **current;
    const sly_waiting *waiting;
    bool pauses;
} header;

static const sly_value **slot_in(sly_generator *gen, const header *loop, int slot)
{
    return slot == loop->count ? &gen->now.path.mask : &gen->now.path.slots[slot];
}

/* Each phi is copied, so that the back edge can assign them in any order. */
static void start_iteration(sly_generator *gen, header *loop, int number)
{
    for (const sly_waiting *waiting = loop->waiting; waiting; waiting = waiting->next)
        if (!waits_at(gen->now.path.waiting, waiting->label))
            add_edge(gen, waiting->label, keep_place(gen), true);
    gen->now.path.waiting = loop->waiting;
    for (int slot = 0; slot <= loop->count; slot++)
        if (loop->forms[slot])
            sly_assign_phi(gen, loop->phis[slot] = sly_new_phi(gen, loop->forms[slot]), loop->entry[slot], NULL);
    loop->pauses = sly_open_pause(gen);
    SLY_LINE(gen, "loop%d:;", number);
    sly_forget_memory(gen);
    gen->now.block = number;
    for (int slot = 0; slot <= loop->count; slot++) {
        loop->current[slot] = loop->forms[slot] ? sly_new_phi(gen, loop->forms[slot]) : loop->entry[slot];
        if (loop->forms[slot])
            sly_assign_phi(gen, loop->current[slot], loop->phis[slot], NULL);
        *slot_in(gen, loop, slot) = loop->current[slot];
    }
}

static const sly_value *widened(sly_generator *gen, const sly_value *before, const sly_value *after)
{
    sly_value *const form = sly_join(gen, before ? before : after, after, false);
    if (form->shape == SLY_MASK && after->shape == SLY_MASK)
        return form;
    form->shape = form->shape == SLY_MASK ? SLY_VARYING : form->shape;
    form->limits = sly_limits_of(form->type);
    form->lane_size = form->shape == SLY_VARYING ? form->type.size : 0;
    return form;
}

/* Returns whether the iteration has kept to what was taken for granted at its start. */
static bool has_settled(sly_generator *gen, header *loop)
{
    bool has = true;
    for (const sly_waiting *waiting = gen->now.path.waiting; waiting; waiting = waiting->next) {
        has &= waits_at(loop->waiting, waiting->label);
        loop->waiting = with_label(gen, loop->waiting, waiting->label);
    }
    for (int slot = 0; slot <= loop->count; slot++) {
        const sly_value *const value = *slot_in(gen, loop, slot), *const form = loop->forms[slot];
        if (!value || (form ? sly_form_holds(gen, form, value)
                            : loop->entry[slot] && sly_are_same_values(loop->entry[slot], value)))
            continue;
        loop->forms[slot] = widened(gen, form ? form : loop->entry[slot], value);
        has = false;
    }
    return has;
}

static header new_header(sly_generator *gen)
{
    const int count = gen->now.path.slot_count;
    header loop = {count, sly_copy_slots(gen, &gen->now.path), .waiting = gen->now.path.waiting};
    loop.entry[count] = gen->now.path.mask;
    loop.forms = SLY_NEW_ARRAY(gen->arena, const sly_value *, count + 1);
    loop.phis = SLY_NEW_ARRAY(gen->arena, const sly_value *, count + 1);
    loop.current = SLY_NEW_ARRAY(gen->arena, const sly_value *, count + 1);
    return loop;
}

/* It first takes every variable to be unchanged, and generates the loop anew until its assumptions hold. */
void sly_repeat(sly_generator *gen, sly_iteration *iteration, const void *context, double trips)
{
    if (!sly_is_reachable(gen))
        return;
    sly_require_lanes(gen);
    const sly_progress start = sly_checkpoint(gen);
    const double weight = gen->weight;
    const int number = ++gen->serial, outer_loop = gen->loop_serial;
    header loop = new_header(gen);
    gen->loop_serial = number;
    gen->weight *= trips;
    gen->loop_depth++;
    do {
        sly_rewind(gen, &start);
        start_iteration(gen, &loop, number);
        iteration(gen, context);
        sly_require_lanes(gen);
    } while (sly_is_reachable(gen) && !has_settled(gen, &loop));
    gen->loop_depth--;
    gen->loop_serial = outer_loop;
    gen->weight = weight;

    for (int slot = 0; sly_is_reachable(gen) && slot <= loop.count; slot++)
        if (loop.forms[slot])
            sly_assign_phi(gen, loop.phis[slot], *slot_in(gen, &loop, slot), NULL);
    if (sly_is_reachable(gen) && loop.pauses)
        sly_close_pause(gen);
    if (sly_is_reachable(gen))
        SLY_LINE(gen, "goto loop%d;", number);
    gen->now.path.mask = NULL;
    for (const sly_edges *open = gen->now.edges; open; open = open->earlier)
        if (open->edge->serial > number)
            open->edge->loop_serial = number;
    if (weight > 0)
        gen->now.tally.features |= SLY_HAS_LOOP | (loop.forms[loop.count] ? SLY_HAS_DIVERGENCE : 0);
    if (weight > 0 && trips > 0 && !gen->outlined)
        gen->now.tally.features |= SLY_HAS_WHOLE_LOOP;
    if (weight > 0 && !loop.forms[loop.count] && trips == SLY_USUAL_TRIPS)
        gen->now.tally.features |= SLY_HAS_OPEN_LOOP;
}
