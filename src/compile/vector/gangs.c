/* Going from code that runs once to code that runs in lanes, and a tile's phases, which do so for its threads. */
#include "compile/vector/generator.h"

enum { MOST_UNROLLED_GANGS = 8, FEWEST_LOOPED_NODES = 48 };

sly_gang sly_begin_gang(sly_generator *gen, int lanes, double share)
{
    const sly_gang outside = {gen->lanes, gen->gang_slots, gen->loop_depth, gen->serial, gen->weight};
    sly_forget_memory(gen);
    gen->lanes = lanes;
    gen->gang_slots = gen->now.path.slot_count;
    gen->loop_depth = 0;
    gen->weight *= share;
    return outside;
}

void sly_end_gang(sly_generator *gen, const sly_gang *outside)
{
    if (sly_has_edges_since(gen, outside->serial) || !sly_is_reachable(gen))
        sly_give_up(gen, "a jump leaves code that runs in lanes");
    sly_forget_memory(gen);
    gen->lanes = outside->lanes;
    gen->gang_slots = outside->gang_slots;
    gen->loop_depth = outside->loop_depth;
    gen->weight = outside->weight;
    gen->now.path.mask = sly_known(gen, SLY_I32, 1);
    gen->now.path.may_be_empty = false;
}

void sly_keep_first_lanes(sly_generator *gen, const sly_value *count)
{
    gen->now.path.mask =
        sly_logic(gen, SLY_OP_BIT_AND, gen->now.path.mask, sly_compare(gen, SLY_OP_LESS, sly_lane_numbers(gen), count));
}

const sly_value *sly_open_counting(sly_generator *gen, const sly_value *first, const sly_value *end, int step)
{
    const sly_limits limits = {first->limits.low, sly_max(first->limits.low, sly_max(end->limits.high, 1) - 1)};
    sly_value *const counter = sly_new_value(gen, SLY_UNIFORM, SLY_I64, limits);
    counter->variable = counter->serial;
    sly_forget_memory(gen);
    const char *const name = sly_scalar(gen, counter);
    SLY_LINE(gen, "for (i64 %s = %s; %s < %s; %s += %d) {", name, sly_scalar(gen, first), name, sly_scalar(gen, end),
             name, step);
    return counter;
}

typedef struct literals {
    sly_generator *gen;
    sly_local *const *outside;
} literals;

static void declare_literal(void *context, sly_expr *expr)
{
    const literals *const found = context;
    sly_generator *const gen = found->gen;
    if (expr->kind != SLY_EXPR_OBJECT || !expr->object->is_literal)
        return;
    sly_local **const local = &gen->frame->locals[expr->object->number];
    if (*local == found->outside[expr->object->number])
        *local = sly_new_local(gen, expr->object, expr->object->type);
}

/* A compound literal has been declared outside the gang, and each lane needs its own. */
void sly_run_gang_body(sly_generator *gen, sly_stmt *body, sly_label_key to_break)
{
    const int slot_count = gen->now.path.slot_count, count = gen->frame->function->object_count;
    sly_local **const outside = gen->frame->locals;
    gen->frame->locals = SLY_NEW_ARRAY(gen->arena, sly_local *, count);
    memcpy(gen->frame->locals, outside, (size_t)count * sizeof(sly_local *));
    sly_visit_statements(&(sly_visitor){declare_literal, NULL, &(literals){gen, outside}}, body);
    sly_run_body(gen, body, to_break);
    gen->frame->locals = outside;
    sly_end_scope(gen, slot_count);
}

/* Gangs lie along the tile's last axis. They divide it if they can. */
static int lanes_for_tile(const sly_generator *gen, int width)
{
    const int even = (int)sly_min(width & -width, gen->schedule.lanes);
    return even == width || even >= gen->schedule.tail_lanes ? even : gen->schedule.tail_lanes;
}

static const sly_value *open_range(sly_generator *gen, int end, int step)
{
    if (end > step)
        return sly_open_counting(gen, sly_known(gen, SLY_I64, 0), sly_known(gen, SLY_I64, end - step + 1), step);
    sly_add_line(gen, "{");
    return sly_known(gen, SLY_I64, 0);
}

/* The own variables that a phase uses. It works on copies in registers, if it can. */
typedef struct owned {
    sly_generator *gen;
    sly_list homes, values; /* each one's sly_local, and what it held at the start */
} owned;

static void take_own(void *context, sly_expr *expr)
{
    owned *const all = context;
    sly_generator *const gen = all->gen;
    if (expr->kind != SLY_EXPR_OBJECT || !expr->object->is_own)
        return;
    sly_local **const local = &gen->frame->locals[expr->object->number];
    if (!(*local)->is_own || !sly_leaves_of(gen, expr->type) ||
        sly_storage_for(gen, expr->object, SLY_IN_REGISTERS) != SLY_IN_REGISTERS)
        return;
    const sly_value *const value = sly_read_object(gen, sly_pointer_to(gen, *local), expr->type);
    sly_add_item(gen->arena, &all->homes, *local);
    sly_add_item(gen->arena, &all->values, sly_copy_value(gen, value));
    *local = sly_new_local(gen, expr->object, expr->type);
    sly_write_object(gen, sly_pointer_to(gen, *local), expr->type, value);
}

static void put_back_own(sly_generator *gen, sly_local *home, const sly_value *before)
{
    sly_local **const local = &gen->frame->locals[home->object->number];
    const sly_leaves *const leaves = sly_leaves_of(gen, home->type);
    for (int k = 0; k < leaves->count; k++) {
        const sly_value *const old = before->shape == SLY_PARTS ? before->parts[k] : before;
        const sly_value *const value = gen->now.path.slots[(*local)->first_slot + k];
        if (old && !sly_are_same_values(old, value))
            sly_write_number(gen, sly_add_bytes(gen, sly_pointer_to(gen, home), leaves->leaves[k].offset), value);
    }
    *local = home;
}

static void run_threads(sly_generator *gen, const sly_stmt *phase, const sly_value *row, const sly_value *column)
{
    const int *const tile = gen->module->kernel->tile;
    const int slot_count = gen->now.path.slot_count;
    owned all = {.gen = gen};
    gen->now.path.mask = sly_known(gen, SLY_I32, 1);
    if (tile[2] % gen->lanes != 0)
        sly_keep_first_lanes(gen, sly_operate(gen, SLY_OP_SUBTRACT, sly_known(gen, SLY_I64, tile[2]), column));
    gen->thread[0] = tile[0] == 1 ? sly_known(gen, SLY_I64, 0) : sly_operate_with(gen, SLY_OP_DIVIDE, row, tile[1]);
    gen->thread[1] = tile[0] == 1 ? row : sly_operate_with(gen, SLY_OP_REMAINDER, row, tile[1]);
    gen->thread[2] = sly_operate(gen, SLY_OP_ADD, column, sly_lane_numbers(gen));
    gen->thread_rank =
        sly_operate(gen, SLY_OP_ADD, sly_operate_with(gen, SLY_OP_MULTIPLY, row, tile[2]), gen->thread[2]);
    sly_visit_statements(&(sly_visitor){take_own, NULL, &all}, phase->body);
    sly_run_gang_body(gen, phase->body, NULL);
    for (int k = 0; k < all.homes.count && sly_is_reachable(gen); k++)
        put_back_own(gen, all.homes.items[k], all.values.items[k]);
    sly_end_scope(gen, slot_count);
    gen->thread_rank = NULL;
}

static void count_operation(void *context, sly_expr *expr)
{
    *(int *)context += expr->kind == SLY_EXPR_CALL ? FEWEST_LOOPED_NODES : 1;
}

static void count_loop(void *context, sly_stmt *statement)
{
    *(int *)context += statement->kind == SLY_STMT_LOOP ? FEWEST_LOOPED_NODES : 0;
}

/* In a short phase, such as a step of a tree, each gang's code knows its threads, and so most tests of them. */
static bool is_unrolled(const sly_stmt *phase, int gangs)
{
    int nodes = 0;
    sly_visit_statements(&(sly_visitor){count_operation, count_loop, &nodes}, phase->body);
    return gangs <= MOST_UNROLLED_GANGS && nodes < FEWEST_LOOPED_NODES;
}

void sly_run_phase(sly_generator *gen, const sly_stmt *phase)
{
    const int *const tile = gen->module->kernel->tile;
    const int rows = tile[0] * tile[1], lanes = lanes_for_tile(gen, tile[2]);
    const int gangs = (int)sly_divide_up(tile[2], lanes), copies = is_unrolled(phase, gangs) ? gangs : 1;
    const sly_gang outside = sly_begin_gang(gen, lanes, (double)rows * gangs / copies);
    const sly_value *const row = open_range(gen, rows, 1);
    const sly_value *const column = open_range(gen, gangs / copies * lanes, lanes);
    for (int copy = 0; copy < copies; copy++)
        run_threads(gen, phase, row, sly_operate_with(gen, SLY_OP_ADD, column, (int64_t)copy * lanes));
    sly_close_brace(gen);
    sly_close_brace(gen);
    sly_end_gang(gen, &outside);
}
