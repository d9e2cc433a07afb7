/* What the checking device finds in a sley_for. */
#include "findings.h"
#include "loop_kernels.h"

enum { ROWS = 3 };

typedef struct arrays {
    sley_array y, x, results, all;
} arrays;

/* Row 1 of x, whose result the tests look at, is 6 to 11. */
static arrays launch_case(int how)
{
    const arrays made = {sley_zeros(int, ROWS, COLUMNS), counting(sley_dims(ROWS, COLUMNS)), sley_create(int, ROWS),
                         sley_create(int)};
    assert_ok(use_loops(sley_dims(ROWS), made.y, made.x, made.results, how, made.all));
    return made;
}

static void assert_case_finds(int how, const char *text)
{
    const arrays used = launch_case(how);
    assert_fails(SLEY_ERROR_CHECK, text, sley_wait());
    assert_contains(sley_error(), "are not independent: ");
    assert_names("loop_kernels.h", how == IN_HELPER ? LINE_OF_SHIFT : LINE_OF_CASES + how);
    destroy_all(used.y, used.x, used.results, used.all);
}

TEST(independent_turns_are_no_finding)
{
    static const int results[] = {[OWN_ELEMENT] = 8,       [SUM] = 151,
                                  [SUM_IN_STEPS] = 21,     [SUM_BY_HELPER] = 51,
                                  [SUM_BY_ADDRESS] = 51,   [SUM_AND_MAXIMUM] = 66,
                                  [MAXIMUM_BY_IF] = 11,    [MAXIMUM_BY_HELPER] = 11,
                                  [MINIMUM_BY_CHOICE] = 6, [ANY] = 2,
                                  [SCRATCH] = 17,          [SCRATCH_ARRAY] = 21,
                                  [FILL_ARRAY] = 10,       [ONE_WRITER] = 3,
                                  [CONTINUE] = 24,         [INNER_BREAK] = 15,
                                  [ATOMICS] = 12,          [NESTED_SUM] = 110,
                                  [NESTED_ROWS] = 10,      [HELPERS_LOOP] = 19,
                                  [TWO_PASSES] = 10,       [BREAK_NOT_TAKEN] = 6,
                                  [CONTRIBUTE] = 0};
    for (int how = 0; how < LENGTH(results); how++) {
        const arrays used = launch_case(how);
        assert_ok(sley_wait());
        assert_ints(sley_slice(used.results, 0, 1, 1, 1), results[how]);
        assert_ints(used.all, how == CONTRIBUTE ? ROWS * COLUMNS : 0);
        destroy_all(used.y, used.x, used.results, used.all);
    }
}

TEST(turns_meet_in_an_element)
{
    assert_case_finds(PREFIX, ", 1) of argument y, which iteration k = 1 writes at ");
    assert_contains(sley_error(), "iteration k = 2 reads element (");
    assert_case_finds(ANTIDEPENDENCE, ", 1) of argument y, which iteration k = 1 reads at ");
    assert_contains(sley_error(), "iteration k = 2 writes element (");
    assert_case_finds(SAME_ELEMENT, ", 3) of argument y, which iteration k = 1 writes at ");
    assert_contains(sley_error(), "iteration k = 4 writes element (");
    assert_case_finds(OUTER_ELEMENT, ", 0) of argument y, which iteration k = 4 writes at ");
    assert_contains(sley_error(), "iteration k = 5 writes element (");
    assert_case_finds(IN_HELPER, "which iteration k = 1 reads at ");
}

TEST(turns_meet_in_a_variable)
{
    assert_case_finds(UNNAMED_SUM, "iteration k = 1 reads variable s, which iteration k = 0 writes at ");
    assert_contains(sley_error(), "name it in sum()");
    assert_case_finds(CARRIED, "iteration k = 1 reads variable t, which iteration k = 0 writes at ");
    assert_case_finds(READ_THEN_OVERWRITTEN, "iteration k = 1 writes variable t, which iteration k = 0 reads at ");
    assert_case_finds(LAST_VALUE, "variable t is read after the loop, and iteration k = 2 writes it at ");
    assert_contains(sley_error(), "and iteration k = 3 at ");
    assert_case_finds(LOCAL_ARRAY,
                      "iteration k = 2 reads element 1 of variable local, which iteration k = 1 writes at ");
    assert_case_finds(THROUGH_ADDRESS, "iteration k = 1 reads variable kept, which iteration k = 0 writes at ");
    assert_case_finds(INNER_UNNAMED, "iteration j = 1 reads variable s, which iteration j = 0 writes at ");
    assert_case_finds(OUTER_UNNAMED, "iteration k = 1 reads variable s, which iteration k = 0 writes at ");
    assert_case_finds(PLACE_OF_MAXIMUM, "variable t is read after the loop");
}

TEST(a_reduction_is_only_updated)
{
    for (int how = RUNNING_SUM; how <= SUM_AS_INDEX; how++)
        assert_case_finds(how, "iteration k = 0 does more with the reduction s than add to it");
    assert_case_finds(RUNNING_MAXIMUM, "does more with the reduction top than raise it");
    assert_case_finds(COUNT_OF_MAXIMA, "does more with the reduction top than raise it");
    assert_case_finds(MARK_MAXIMA, "does more with the reduction top than raise it");
    assert_case_finds(ADDED_MAXIMUM, "does more with the reduction top than raise it");
    assert_case_finds(WRONG_DIRECTION, "does more with the reduction top than lower it");
}

TEST(no_turn_decides_whether_others_run)
{
    assert_case_finds(BREAK, "iteration k = 3 leaves the loop with a break");
    assert_case_finds(RETURN, "iteration k = 4 leaves the loop with a return");
    assert_case_finds(GOTO, "iteration j = 2 leaves the loop with a goto");
    assert_case_finds(CHANGED_COUNTER, "iteration k = 1 changes k");
}

TEST(a_tiles_thread_may_have_a_loop)
{
    sley_array y = sley_zeros(int, 8, COLUMNS);
    assert_clean(loop_in_tile(sley_dims(8), y, 0));
    assert_ints(sley_project(y, 7), 1, 1, 1, 1, 1, 0);
    assert_finds("which iteration k = 0 reads at ", loop_in_tile(sley_dims(8), y, 1));
    assert_ok(sley_destroy(&y));
}

RUN_TESTS(CASE(independent_turns_are_no_finding), CASE(turns_meet_in_an_element), CASE(turns_meet_in_a_variable),
          CASE(a_reduction_is_only_updated), CASE(no_turn_decides_whether_others_run),
          CASE(a_tiles_thread_may_have_a_loop))
