/* Loops whose iterations run in order, in each lane. */
#include "compile/vector/generator.h"

/* A loop with a known number of iterations is unrolled within these, or the larger ones if it has sley_unroll. */
enum { MOST_TRIPS = 32, MOST_OPERATIONS = 400, MOST_ASKED_TRIPS = 256, MOST_ASKED_OPERATIONS = 1200 };

/* Unrolling gains little where lanes may leave, or where the body has a loop. */
enum { MOST_BRANCHING_TRIPS = 8, MOST_PEELED_OPERATIONS = 200 };

/* gcc's scheduler would mix many long iterations, and run out of registers. */
enum { FEWEST_FENCED_OPERATIONS = 20 };

typedef struct running {
    const sly_stmt *loop;
    char end, rest; /* labels */
} running;

static void run_test(sly_generator *gen, const running *at)
{
    if (at->loop->value)
        sly_branch_on(gen, at->loop->value, false, &at->end);
    sly_require_lanes(gen);
}

static void run_body_and_step(sly_generator *gen, const running *at)
{
    sly_run_body(gen, at->loop->body, &at->end);
    if (sly_is_reachable(gen))
        sly_run_statements(gen, at->loop->other);
}

static void run_iteration(sly_generator *gen, const void *context)
{
    const running *const at = context;
    if (!at->loop->tests_last)
        run_test(gen, at);
    run_body_and_step(gen, at);
    if (at->loop->tests_last)
        run_test(gen, at);
}

/* Returns whether all lanes surely go on, or all surely leave. */
static bool run_known_test(sly_generator *gen, const running *at)
{
    const int serial = gen->serial;
    sly_branch_on(gen, at->loop->value, false, &at->end);
    return !sly_is_reachable(gen) || !sly_has_edges_since(gen, serial);
}

/* If it returns false, the caller rewinds. */
static bool try_unrolling(sly_generator *gen, const running *at)
{
    const sly_stmt *const loop = at->loop;
    const int serial = gen->serial, operations = gen->now.tally.operations, loops = gen->now.tally.loops;
    for (int trips = 0; loop->value; trips++) {
        if ((trips > 0 || !loop->tests_last) && !run_known_test(gen, at))
            return false;
        if (!sly_is_reachable(gen))
            return true;
        const bool branches = sly_has_edges_since(gen, serial) || gen->now.tally.loops > loops;
        if (trips >= (loop->unrolls ? MOST_ASKED_TRIPS : MOST_TRIPS) ||
            (branches && !loop->unrolls && trips >= MOST_BRANCHING_TRIPS) ||
            gen->now.tally.operations - operations > (loop->unrolls ? MOST_ASKED_OPERATIONS : MOST_OPERATIONS))
            return false;
        const int before = gen->now.tally.operations;
        run_body_and_step(gen, at);
        if (loop->unrolls && gen->now.tally.operations - before >= FEWEST_FENCED_OPERATIONS)
            sly_add_line(gen, "keep_order();");
    }
    return false;
}

static const sly_value *test_lanes(sly_generator *gen, const sly_stmt *loop, bool in_all)
{
    const bool compares = loop->value && loop->value->kind == SLY_EXPR_BINARY && sly_compares(loop->value->operation);
    return compares && !loop->tests_last ? sly_test_lanes(gen, sly_run_expression(gen, loop->value), in_all) : NULL;
}

static void run_full_iteration(sly_generator *gen, const void *context)
{
    const running *const at = context;
    const sly_value *const all = test_lanes(gen, at->loop, true);
    sly_branch(gen, all ? all : sly_known(gen, SLY_I32, 0), false, &at->rest);
    run_body_and_step(gen, at);
}

/* For `for (k = thread; k < n; k += threads)`: the iterations that every lane has come first, and need no mask. */
static bool try_peeling(sly_generator *gen, const running *at, double trips)
{
    const int operations = gen->now.tally.operations, serial = gen->serial;
    if (gen->lanes == 1 || gen->weight == 0 || !sly_is_full(gen) || !test_lanes(gen, at->loop, true))
        return false;
    sly_repeat(gen, run_full_iteration, at, trips);
    sly_place_label(gen, &at->rest, NULL);
    const int added = gen->now.tally.operations - operations;
    if (sly_has_edges_since(gen, serial) || added <= 2 || added > MOST_PEELED_OPERATIONS || !sly_is_reachable(gen))
        return false;
    const sly_value *const has_more = test_lanes(gen, at->loop, false);
    if (has_more)
        sly_branch(gen, has_more, false, &at->end);
    return true;
}

void sly_run_loop_in_order(sly_generator *gen, const sly_stmt *loop, double trips)
{
    const running at = {.loop = loop};
    const sly_origin origin = sly_origin_here(gen);
    const sly_progress start = sly_checkpoint(gen);
    if (!try_unrolling(gen, &at)) {
        sly_rewind(gen, &start);
        if (try_peeling(gen, &at, trips))
            trips = 1;
        else
            sly_rewind(gen, &start);
        sly_repeat(gen, run_iteration, &at, trips);
        gen->now.tally.loops++;
    }
    sly_place_label(gen, &at.end, &origin);
}

static double guess_trips(const sly_stmt *loop)
{
    enum { MOST_GUESSED = 1 << 16 };
    const sly_expr *const test = loop->value;
    if (!test || test->operation != SLY_OP_LESS || !sly_is_constant(test->operands[1]) ||
        !sly_is_integer(test->operands[1]->type))
        return SLY_USUAL_TRIPS;
    return (double)sly_max(1, sly_min((sley_index)test->operands[1]->integer, MOST_GUESSED));
}

void sly_run_loop(sly_generator *gen, const sly_stmt *loop)
{
    const sly_parallel_loop *const parallel = loop->parallel;
    if (parallel && parallel->obstacle) {
        gen->where = parallel->obstacle_at ? parallel->obstacle_at : gen->where;
        sly_add_note(gen, SLY_TEXT(gen, "a sley_for runs in order, as this line %s", parallel->obstacle));
    } else if (parallel) {
        const bool may_share = gen->schedule.shares_loops && gen->lanes == 1;
        if (sly_split_loop(gen, loop) || (may_share && sly_share_loop(gen, loop)))
            return;
    }
    sly_run_loop_in_order(gen, loop, guess_trips(loop));
}
