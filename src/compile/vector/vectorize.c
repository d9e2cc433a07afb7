/* Chooses what the lanes are and how many, by generating the code in each way and comparing the estimates. */
#include "compile/analysis/patterns.h"
#include "compile/analysis/pointers.h"
#include "compile/analysis/rules.h"
#include "compile/analysis/traits.h"
#include "compile/analysis/uniformity.h"
#include "compile/driver.h"
#include "compile/embedded.h"
#include "compile/fused_kernel.h"
#include "compile/transform/lower.h"
#include "compile/vector/generator.h"

#include <ctype.h>

enum {
    MOST_RESTARTS = 64,
    FEWEST_TURNS = 8,            /* of a sley_for that repay its tail and its folding */
    FEWEST_GATHERING_TURNS = 16, /* the same, where a gather is no quicker than its loads */
    MOST_TAIL_OPERATIONS = 16,   /* in a turn of such a loop, whose tail is then quicker as a plain loop */
    FEWEST_CHAINS = 4,           /* each ending in a store, that keep the processor busy by themselves */
    QUICK_LINES = 3000,          /* which a C compiler takes a third of a second for */
    QUICK_OPERATIONS = 2500,     /* of the source, times the registers that each is printed for */
    FEWEST_OPERATIONS = 40       /* in a straight loop that gains by having several registers in flight */
};

static const double least_speedup = 1.3;

typedef struct job {
    sly_vector_code *code;
    const sly_vector_variant *variant;
    sly_program math_program;
    const sly_module *math;
    int lines_in_all;
} job;

/* One run of the generator. */
typedef struct attempt {
    sly_generator gen;
    sly_line *declarations, *lines;
} attempt;

static bool run_once(attempt *run)
{
    sly_generator *const gen = &run->gen;
    run->declarations = SLY_NEW(gen->arena, sly_line);
    run->lines = SLY_NEW(gen->arena, sly_line);
    gen->now = (sly_progress){run->lines, run->declarations, .path.slots = gen->now.path.slots};
    gen->serial = gen->loop_depth = gen->loop_serial = gen->gang_slots = gen->tables.count = 0;
    gen->now.path.mask = sly_known(gen, SLY_I32, 1);
    gen->lanes = 1;
    gen->where = gen->module->where;
    gen->frame = NULL;
    gen->outlined = NULL;
    gen->strip = (sly_strip){0};
    gen->reduced = NULL;
    gen->thread_rank = NULL;
    gen->refusal = NULL;
    if (setjmp(gen->retreat) != 0)
        return false;
    sly_generate_entry(gen);
    return true;
}

/* It goes on from what `earlier` has found out about the variables. The result has a refusal if it failed. */
static attempt *generate(const attempt *earlier, sly_schedule schedule)
{
    attempt *const run = SLY_NEW(earlier->gen.arena, attempt);
    run->gen = earlier->gen;
    run->gen.schedule = schedule;
    run->gen.tables = run->gen.demotions = (sly_list){0};
    for (int k = 0; schedule.shares_loops == earlier->gen.schedule.shares_loops && k < earlier->gen.demotions.count;
         k++)
        sly_add_item(run->gen.arena, &run->gen.demotions, earlier->gen.demotions.items[k]);
    run->gen.layouts = (sly_list){0};
    for (int restarts = 0; !run_once(run) && !run->gen.refusal; restarts++) {
        if (restarts == MOST_RESTARTS) {
            run->gen.refusal = "too many of its variables need addresses";
            break;
        }
    }
    return run;
}

static unsigned features_of(const attempt *run)
{
    const sly_tally *const tally = &run->gen.now.tally;
    return run->gen.refusal ? 0 : tally->features | (tally->scatters > 0 ? SLY_HAS_GATHERS : 0);
}

static bool reorders(const attempt *run)
{
    return features_of(run) & (SLY_HAS_FLOAT_TOTAL | SLY_HAS_DOUBLE_TOTAL);
}

static double speedup_of(const attempt *run)
{
    return run->gen.refusal ? 0 : run->gen.now.tally.scalar_cost / run->gen.now.tally.cost;
}

/* The turns of a sley_for make the better lanes, unless they are few, or only they need gathers, as in a sum down
 * columns, or their shuffles cost much, as in a sum over all bodies. The choice must not depend on the launch's extent,
 * as it decides the order of sums. */
static attempt *choose_axis(const attempt *start, bool predicts)
{
    const sly_module *const module = start->gen.module;
    const int lanes = start->gen.variant->vector_bytes / 4;
    sly_schedule schedule = {.predicts = predicts, .lanes = lanes, .tail_lanes = lanes, .fewest_turns = FEWEST_TURNS};
    if (module->parallel_loop_count == 0 || module->kernel->tile[0] > 0)
        return generate(start, schedule);
    schedule.shares_loops = true;
    attempt *const along = generate(start, schedule);
    schedule.shares_loops = false;
    const unsigned features = features_of(along);
    if ((features & (SLY_HAS_LONG_LOOP | SLY_HAS_GATHERS | SLY_HAS_SHUFFLES)) == SLY_HAS_LONG_LOOP)
        return along;
    attempt *const across = generate(along, schedule);
    if ((features & SLY_HAS_LONG_LOOP) && (features & SLY_HAS_SHUFFLES))
        return speedup_of(across) > speedup_of(along) ? across : along;
    const bool is_across_worse = across->gen.refusal || (features_of(across) & SLY_HAS_GATHERS);
    return (features & SLY_HAS_SHARED_LOOP) && is_across_worse ? along : across;
}

/* Whether an access goes to a neighbouring element when the index before the last does. */
static bool has_neighbours_down(const sly_generator *gen, const sly_patterns *patterns)
{
    const sley_kernel_ *const kernel = gen->module->kernel;
    bool has = false;
    for (int k = 0; k < patterns->access_count; k++) {
        const int parameter = patterns->accesses[k].parameter, rank = kernel->parameters[parameter].rank;
        const sly_motion motion = patterns->accesses[k].motions[kernel->rank - 2];
        const sly_view_facts facts = gen->variant->views[parameter];
        const int stride = motion.axis == rank - 1 ? facts.last_stride : motion.axis == rank - 2 ? facts.row_stride : 0;
        has |= rank > 1 && motion.step * stride == 1;
    }
    return has;
}

/* Loop interchange, for transposed views, or a kernel that names its indices in the other order. */
static attempt *choose_direction(attempt *across, const sly_patterns *patterns)
{
    const sly_generator *const gen = &across->gen;
    if (!gen->variant->may_go_down || gen->schedule.shares_loops || !(features_of(across) & SLY_HAS_GATHERS) ||
        !has_neighbours_down(gen, patterns))
        return across;
    sly_schedule schedule = gen->schedule;
    schedule.goes_down = true;
    attempt *const down = generate(across, schedule);
    return speedup_of(down) > least_speedup * speedup_of(across) ? down : across;
}

/* The size that most operations have, or a narrower one that many have. */
static int usual_lane_size(const sly_tally *tally)
{
    double all = 0, narrower = 0;
    if (tally->features & (SLY_HAS_FLOAT_TOTAL | SLY_HAS_DOUBLE_TOTAL))
        return tally->features & SLY_HAS_FLOAT_TOTAL ? 4 : 8; /* the order of the sum depends on nothing else */
    for (int size = 1; size <= 8; size *= 2)
        all += tally->by_lane_size[size];
    for (int size = 1; size < 8; size *= 2)
        if ((narrower += tally->by_lane_size[size]) > all / 3)
            return size;
    return 8;
}

/* Several registers of lanes hide the latency of a chain of dependent operations, while there are registers for them,
 * and time to compile them. */
static int registers_in_flight(const attempt *narrow)
{
    const sly_generator *const gen = &narrow->gen;
    const bool has_few = gen->variant->instructions == SLY_AVX2;
    const unsigned features = features_of(narrow);
    const int operations = gen->now.tally.operations;
    const bool has_masked_loop = (features & SLY_HAS_LOOP) && (features & SLY_HAS_DIVERGENCE);
    const bool has_many_chains = features == 0 && gen->now.tally.stores >= FEWEST_CHAINS;
    int registers = (features & (SLY_HAS_LOOP | SLY_HAS_MATH)) || operations > FEWEST_OPERATIONS ? 4 : 2;
    if (gen->module->kernel->tile[0] > 0)
        registers =
            has_few && !(features & SLY_HAS_MATH) ? 8 : 4; /* threads that stride through a row take fewer passes */
    else if (has_few && ((has_masked_loop && !gen->schedule.shares_loops) || has_many_chains))
        registers = 2;
    while (registers > 1 && operations * (1 + registers) > QUICK_OPERATIONS)
        registers /= 2;
    return registers;
}

/* One light pass in order is bound by memory, and is best left to the processor's own prefetcher. */
static int prefetching_pass(const sly_generator *gen)
{
    enum { MOST_LIGHT_OPERATIONS = 6 }; /* in a turn */
    if (gen->now.passes.count > 1)
        return 2;
    const bool is_light = gen->now.tally.scalar_cost <= MOST_LIGHT_OPERATIONS * SLY_USUAL_TURNS;
    return gen->schedule.shares_loops && is_light ? 0 : 1;
}

static attempt *widen(attempt *narrow)
{
    const sly_vector_variant *const variant = narrow->gen.variant;
    const int lane_size = usual_lane_size(&narrow->gen.now.tally);
    sly_schedule schedule = narrow->gen.schedule;
    schedule.tail_lanes = variant->vector_bytes / lane_size;
    schedule.lanes = (int)sly_min(schedule.tail_lanes * registers_in_flight(narrow), SLY_MOST_LANES);
    schedule.prefetching_pass = prefetching_pass(&narrow->gen);
    schedule.least_lane_size = (int)sly_min(lane_size, 4);
    if (variant->instructions != SLY_AVX512 && schedule.shares_loops && (features_of(narrow) & SLY_HAS_GATHERS)) {
        schedule.fewest_turns = FEWEST_GATHERING_TURNS;
        schedule.has_scalar_tail = narrow->gen.now.tally.scalar_cost <= MOST_TAIL_OPERATIONS * SLY_USUAL_TURNS;
        schedule.lanes = schedule.has_scalar_tail ? schedule.tail_lanes : schedule.lanes;
    }
    for (; schedule.lanes >= schedule.tail_lanes; schedule.lanes /= 2) {
        attempt *const wide = generate(narrow, schedule);
        const bool is_last = schedule.lanes == schedule.tail_lanes || reorders(wide);
        if (!wide->gen.refusal && (wide->gen.now.tally.lines <= QUICK_LINES || is_last))
            return wide;
    }
    return narrow;
}

/* Gangs that took turns would share any variables that are in memory, and fail their assertions in another order. */
static attempt *interleave(attempt *plain, sly_walks walks)
{
    const sly_generator *const gen = &plain->gen;
    sly_schedule schedule = gen->schedule;
    schedule.turns_in_period = sly_turns_in_period(gen, walks);
    if (schedule.turns_in_period == 0 || schedule.shares_loops || schedule.goes_down ||
        !(features_of(plain) & SLY_HAS_WHOLE_LOOP) || gen->now.tally.stack_bytes > 0 ||
        sly_traits_of(gen->module).asserts)
        return plain;
    attempt *const tiled = generate(plain, schedule);
    return features_of(tiled) & SLY_HAS_PAUSE ? tiled : plain;
}

/* NULL if it is worth compiling. clang's loops may call helpers that gcc's would have inlined. */
static const char *reason_against(const attempt *run)
{
    const sly_generator *const gen = &run->gen;
    const sly_tally *const tally = &gen->now.tally;
    const sley_kernel_ *const kernel = gen->module->kernel;
    if (gen->refusal || gen->variant->is_forced || (tally->features & (SLY_HAS_SHARED_LOOP | SLY_HAS_SPLIT_LOOP)))
        return gen->refusal;
    const bool may_call = !(kernel->flags & SLEY_KERNEL_IS_GCC_) && sly_lowered_body(gen->module)->callees.count > 0;
    if (tally->scalar_cost < (may_call ? 1 / least_speedup : least_speedup) * tally->cost)
        return "vectors would gain little";
    const bool is_plain = features_of(run) == 0 && gen->variant->columns == 0 && !gen->schedule.goes_down &&
                          kernel->tile[0] == 0 && !sly_fused_form_of(kernel) && !may_call &&
                          !sly_traits_of(gen->module).needs_scalar_loop;
    return is_plain && tally->scalar_cost < FEWEST_OPERATIONS ? "it is short, straight and contiguous" : NULL;
}

/* Profilers show the function's name. */
static void print_code(sly_vector_code *code, const attempt *run)
{
    const sly_generator *const gen = &run->gen;
    code->index_lanes = gen->schedule.shares_loops || gen->module->kernel->tile[0] > 0 ? 0 : gen->schedule.lanes;
    sly_text_add(&code->entry, "sley_vector_loop_of_");
    for (const char *letter = gen->module->kernel->name; *letter; letter++)
        sly_text_add_bytes(&code->entry, isalnum((unsigned char)*letter) ? letter : "_", 1);
    sly_text_format(&code->source, "#define VECTOR_BYTES %d\n%s%s\n", gen->variant->vector_bytes, sly_unaligned_moves_h,
                    sly_simd_h);
    sly_print_imports(gen, &code->source);
    sly_print_tables(gen, &code->source);
    sly_erase_merged_stores(gen);
    sly_print_outlined(gen, &code->source);
    sly_text_format(&code->source, "\nvoid %s(const i64 *frame, const i64 *box)\n{\n",
                    code->entry.failed ? "" : code->entry.data);
    sly_print_lines(&code->source, run->declarations);
    sly_print_lines(&code->source, run->lines);
    sly_text_add(&code->source, "}\n");
}

static void describe(sly_text *text, const sly_generator *gen)
{
    const char *lanes = "neighbouring indices";
    if (gen->module->kernel->tile[0] > 0)
        lanes = "threads of a tile";
    else if (gen->schedule.shares_loops)
        lanes = "iterations of a sley_for";
    else if (gen->schedule.goes_down)
        lanes = "indices down a column";
    else if (gen->variant->columns > 0)
        lanes = "indices of several short rows";
    sly_text_format(text, "generated code runs up to %d %s at once, in %d-bit vectors\n", gen->schedule.lanes, lanes,
                    8 * gen->variant->vector_bytes);
    if (gen->now.tally.features & SLY_HAS_SPLIT_LOOP)
        sly_text_add(text, "a long sley_for runs in chunks, which threads share if the indices are few\n");
    if (gen->now.tally.features & SLY_HAS_PAUSE)
        sly_text_format(text, "loops down columns are tiled, %d rows at a time\n", gen->schedule.turns_in_period);
    if (gen->schedule.predicts)
        sly_text_add(
            text, "it runs in the interior, with no tests for the border; the host compiler's loop takes the rest\n");
}

static void vectorize(sly_module *module, void *result)
{
    job *const work = result;
    sly_vector_code *const code = work->code;
    sly_analyse_pointers(module);
    sly_check_phases(module);
    sly_check_order(module);
    sly_lower(module, false);
    sly_analyse_uniformity(module);
    sly_find_patterns(module, &code->patterns);

    attempt start = {
        .gen = {module->arena, module, work->variant, .math_program = &work->math_program, .math = &work->math}};
    start.gen.lines_in_all = &work->lines_in_all;
    start.gen.now.path.slots = SLY_NEW_ARRAY(module->arena, const sly_value *, SLY_MOST_SLOTS);
    attempt *run = choose_direction(choose_axis(&start, false), &code->patterns);

    /* The host's loop takes the border, so it must give the same bits. */
    if (code->patterns.border_count > 0 && work->variant->has_interior && !reorders(run)) {
        attempt *const inside = choose_direction(choose_axis(&start, true), &code->patterns);
        run = (features_of(inside) & SLY_HAS_PREDICTIONS) && !reorders(inside) ? inside : run;
    }
    if (!run->gen.schedule.predicts)
        code->patterns.border_count = 0;
    const sly_walks walks = sly_find_walks(&run->gen, &code->patterns);
    run = run->gen.refusal ? run : interleave(widen(run), walks);
    const char *const reason = reason_against(run);
    if (reason) {
        sly_text_format(&code->explanation, SLY_HOST_LOOP_RUNS "%s\n", reason);
    } else {
        print_code(code, run);
        describe(&code->explanation, &run->gen);
        code->operations = run->gen.now.tally.scalar_cost;
        code->goes_down = run->gen.schedule.goes_down;
        code->tiles_loops = features_of(run) & SLY_HAS_PAUSE;
        code->has_open_loops = (features_of(run) & SLY_HAS_OPEN_LOOP) || (walks.views && code->patterns.has_open_loop);
        code->splits_loops = features_of(run) & SLY_HAS_SPLIT_LOOP;
        code->has_whole_loops = features_of(run) & SLY_HAS_WHOLE_LOOP;
        code->reorders = reorders(run);
    }
    if (!run->gen.refusal)
        sly_print_notes(&run->gen, &code->explanation);
}

sley_status sly_vectorize(sly_vector_code *code, const sley_kernel_ *kernel, const sly_vector_variant *variant,
                          bool locate)
{
    job work = {code, .variant = variant};
    *code = (sly_vector_code){0};
    const sley_status status = sly_compile(kernel, locate, vectorize, &work).status;
    sly_close_program(&work.math_program);
    if (status == SLEY_ERROR_MEMORY)
        return status;
    if (status != SLEY_OK) {
        sly_free_vector_code(code);
        sly_text_format(&code->explanation, SLY_HOST_LOOP_RUNS "%s\n", sly_cause());
    }
    return code->source.failed || code->entry.failed || code->explanation.failed ? sly_out_of_memory() : SLEY_OK;
}

void sly_free_vector_code(sly_vector_code *code)
{
    sly_text_free(&code->source);
    sly_text_free(&code->entry);
    sly_text_free(&code->explanation);
    sly_free_patterns(&code->patterns);
    *code = (sly_vector_code){0};
}
