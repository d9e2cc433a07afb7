#include "compile/print/group_code.h"

#include "base/util.h"
#include "compile/embedded.h"

static void define_loop(sly_text *source, const sly_variant *variant, int n)
{
    const sly_loop_variant *const loop = &variant->loops[n];
    const int unroll = loop->rounds ? loop->rounds : loop->unroll;
    sly_text_format(source, "#define SLEY_WIDTH_%d %d\n#define SLEY_ROUNDS_%d %d\n#define SLEY_IS_EVEN_%d %d\n", n,
                    (int)sly_max(loop->width, 1), n, loop->rounds, n, loop->is_even);
    sly_text_format(source,
                    "#define SLEY_FOR_%d SLEY_FOR_%s\n#define SLEY_BATCH_%d %d\n#define SLEY_LAST_BATCH_%d %d\n", n,
                    loop->last_batch ? "RAGGED" : "EVEN", n, unroll, n, loop->last_batch);
    sly_text_format(source, unroll ? "#define SLEY_UNROLL_%d _Pragma(\"unroll %d\")\n" : "#define SLEY_UNROLL_%d\n", n,
                    unroll);
}

/* NaN wins a minimum or a maximum, as a thread's total becomes NaN only if the program's own update lets it. But if the
 * variable was NaN before the loop, a thread that still has NaN has only found nothing to replace it. */
static void add_reducer(sly_text *source, int number)
{
    static const char *const types[] = {"int", "unsigned", "long", "unsigned long", "float", "double"};
    static const char *const joins[] = {"(a) + (b)", "(b) < (a) || (was_nan ? (a) != (a) : (b) != (b)) ? (b) : (a)",
                                        "(b) > (a) || (was_nan ? (a) != (a) : (b) != (b)) ? (b) : (a)"};
    sly_text_format(source,
                    "#define SLEY_TOTAL %s\n#define SLEY_JOIN(a, b) (%s)\n#define SLEY_REDUCER(name) name##_loop_%d\n"
                    "#define SLEY_CONTEXT bool was_nan,\n#define SLEY_PASS was_nan,\n#define SLEY_REDUCES_GROUPS\n",
                    types[number % SLY_TOTAL_TYPES], joins[number / SLY_TOTAL_TYPES], number);
    sly_add_file(source, "reduce.h", sly_reduce_h);
}

static int exchanged_totals(const sly_translation *translation, const sly_variant *variant)
{
    const bool has_one_for_each_thread =
        translation->dialect.language != SLY_CUDA || variant->interleaved || variant->has_teams;
    return (int)sly_max(has_one_for_each_thread ? variant->threads : variant->threads / SLY_WARP, 1);
}

void sly_add_group_code(sly_text *source, const sly_translation *translation, const sly_variant *variant)
{
    sly_text_format(
        source,
        "#define SLEY_LANES %d\n#define SLEY_SHARED_LOOPS %d\n#define SLEY_DEFERS %d\n#define SLEY_PATIENCE %d\n"
        "#define SLEY_ORDERS_WRITES %d\n#define SLEY_ORDERS_READS %d\n#define SLEY_EXCHANGE %d\n"
        "#define SLEY_MOST_TEAM_BLOCKS %d\n",
        (int)sly_max(variant->lanes, 1), variant->shared_loops, variant->patience > 0, variant->patience,
        variant->orders_writes, variant->orders_reads, exchanged_totals(translation, variant), SLY_MOST_TEAM_BLOCKS);
    sly_text_format(source, "#define SLEY_INTERLEAVED %d\n", (int)sly_max(variant->interleaved, 1));
    sley_index registers = 1;
    for (int n = 0; n < translation->patterns.loop_count; n++) {
        define_loop(source, variant, n);
        registers = sly_max(registers,
                            (sley_index)variant->loops[n].width * (variant->keeps_rows ? variant->loops[n].rounds : 1));
    }
    sly_text_format(source, "#define SLEY_STAGES_ROWS %d\n#define SLEY_KEEPS_ROWS %d\n#define SLEY_STAGED %jd\n",
                    variant->stages_rows, variant->keeps_rows, registers);
    sly_add_file(source, "groups.h", sly_groups_h);
    for (int number = 0; number < SLY_REDUCTION_KINDS * SLY_TOTAL_TYPES; number++)
        if (translation->group.reducers >> number & 1)
            add_reducer(source, number);
}
