/* Loop tiling, for a kernel whose loops walk down the columns of an array. One gang would read a line or two of each
 * row, which no prefetcher follows. So the gangs of a strip take turns, as coroutines: each runs a few iterations,
 * saves its variables, and yields to its neighbour. Every lane still does the same things in the same order. */
#include "compile/vector/generator.h"

enum { STRIP_LANES = 2048, FEWEST_GANGS = 4, FINISHED = -1 };

/* A loop that yields. Lines that save and restore its variables go at the two places once those are known. */
typedef struct sly_pause {
    int number; /* a serial: the variables from before the loop's head have lower ones */
    sly_list variables;
    sly_line *restoring, *saving;
    struct sly_pause *earlier;
} sly_pause;

static int gangs_in_strip(const sly_generator *gen)
{
    return STRIP_LANES / gen->schedule.lanes;
}

/* The C variable `column` is where the strip starts, and `first` where the current gang does. */
void sly_begin_strip(sly_generator *gen, const char *end)
{
    const int lanes = gen->schedule.lanes, most = gangs_in_strip(gen);
    SLY_LINE(gen, "for (i64 gangs; column <= %s - %d; column += gangs * %d) {", end, lanes, lanes);
    SLY_LINE(gen, "gangs = %s - column < %d ? (%s - column) / %d : %d;", end, STRIP_LANES, end, lanes, most);
    SLY_LINE(gen, "i32 paused_at[%d] = {0};", most);
    SLY_LINE(gen, "const i64 period = gangs < %d ? -1 : %d;", FEWEST_GANGS, gen->schedule.turns_in_period);
    sly_add_line(gen, "for (i64 gang = 0, left = gangs; left > 0; gang = gang + 1 < gangs ? gang + 1 : 0) {");
    SLY_LINE(gen, "i64 first = column + gang * %d, turns;", lanes);
    SLY_LINE(gen, "if (paused_at[gang] == %d) continue;", FINISHED);
    gen->strip = (sly_strip){sly_add_line(gen, NULL), gen->serial};
    sly_add_line(gen, NULL);
}

/* Phis that are assigned on an open edge are not known yet, so a loop within a branch does not yield. */
bool sly_open_pause(sly_generator *gen)
{
    if (!gen->strip.dispatch || gen->loop_depth > 1 || gen->outlined || gen->now.edges)
        return false;
    sly_pause *const pause = SLY_NEW(gen->arena, sly_pause);
    *pause = (sly_pause){++gen->serial, .earlier = gen->now.pauses};
    gen->now.pauses = pause;
    sly_add_line(gen, "if (0) {");
    pause->restoring = SLY_LINE(gen, "resume%d:;", pause->number);
    sly_add_line(gen, "}");
    sly_add_line(gen, "turns = period;");
    gen->now.tally.features |= SLY_HAS_PAUSE;
    return true;
}

void sly_close_pause(sly_generator *gen)
{
    sly_pause *const pause = gen->now.pauses;
    sly_add_line(gen, "if (unlikely(--turns == 0)) {");
    pause->saving = SLY_LINE(gen, "paused_at[gang] = %d;", pause->number);
    sly_add_line(gen, "continue;");
    sly_add_line(gen, "}");
}

void sly_keep_across_pauses(sly_generator *gen, int variable, const char *type, const char *name)
{
    for (sly_pause *pause = gen->now.pauses; pause && variable > gen->strip.serial; pause = pause->earlier)
        if (variable < pause->number)
            sly_list_variable(gen, &pause->variables, type, name);
}

static void finish_pause(sly_generator *gen, const sly_pause *pause)
{
    const char *members = "char none;";
    for (int k = 0; k < pause->variables.count; k++) {
        const sly_variable_name *const kept = pause->variables.items[k];
        members = SLY_TEXT(gen, "%s %s %s;", members, kept->type, kept->name);
        gen->now.line = pause->saving;
        SLY_LINE(gen, "saved%d[gang].%s = %s;", pause->number, kept->name, kept->name);
        gen->now.line = pause->restoring;
        SLY_LINE(gen, "%s = saved%d[gang].%s;", kept->name, pause->number, kept->name);
    }
    sly_reserve_stack(gen, (sley_index)gangs_in_strip(gen) * pause->variables.count * gen->variant->vector_bytes);
    sly_add_declaration(gen, SLY_TEXT(gen, "struct { %s } saved%d[%d];", members, pause->number, gangs_in_strip(gen)));
    gen->now.line = gen->strip.dispatch;
    SLY_LINE(gen, "if (paused_at[gang] == %d) goto resume%d;", pause->number, pause->number);
}

void sly_end_strip(sly_generator *gen)
{
    sly_line *const line = gen->now.line;
    for (const sly_pause *pause = gen->now.pauses; pause; pause = pause->earlier)
        if (pause->saving)
            finish_pause(gen, pause);
    gen->now.line = line;
    gen->now.pauses = NULL;
    gen->strip = (sly_strip){0};
    SLY_LINE(gen, "paused_at[gang] = %d;", FINISHED);
    sly_add_line(gen, "left--;");
    sly_close_brace(gen);
    sly_close_brace(gen);
}

/* Neighbouring indices have neighbouring elements, and a loop's iterations have rows that no other index reads next. */
static bool walks_down(const sly_generator *gen, const sly_access_pattern *access)
{
    const int rank = gen->module->kernel->rank, last = gen->module->kernel->parameters[access->parameter].rank - 1;
    const sly_motion across = access->motions[rank - 1];
    if (across.axis != last || across.step * gen->variant->views[access->parameter].last_stride != 1)
        return false;
    for (int loop = SLY_FIRST_LOOP_VARIABLE; loop < SLY_VARIABLES; loop++) {
        const sly_motion down = access->motions[loop];
        bool walks = down.step != 0 && (down.axis != last || down.step == SLY_WIDE_STEP);
        for (int axis = 0; axis < rank - 1; axis++)
            walks &= access->motions[axis].step == 0 || access->motions[axis].axis != down.axis;
        if (walks)
            return true;
    }
    return false;
}

sly_walks sly_find_walks(const sly_generator *gen, const sly_patterns *patterns)
{
    sly_walks found = {0};
    for (int k = 0; k < patterns->access_count; k++) {
        const sly_access_pattern *const access = &patterns->accesses[k];
        if (!walks_down(gen, access))
            continue;
        found.views |= (uint64_t)1 << access->parameter;
        found.writes |= access->writes > 0;
    }
    return found;
}

/* A processor's prefetcher follows only so many rows at once. */
int sly_turns_in_period(const sly_generator *gen, sly_walks walks)
{
    enum { ROWS = 16, FEWEST_TURNS = 4 };
    if (walks.views == 0 || gen->variant->tiling < (walks.writes ? SLY_TILE_ALL : SLY_TILE_READERS))
        return 0;
    return (int)sly_max(ROWS / __builtin_popcountll(walks.views), FEWEST_TURNS);
}
