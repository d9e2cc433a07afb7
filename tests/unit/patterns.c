/* How accesses move, and the interior of a launch. */
#include "compile/analysis/patterns.h"
#include "backend/interior.h"
#include "compile/analysis/pointers.h"
#include "compile/analysis/uniformity.h"
#include "compile/driver.h"
#include "compile/transform/lower.h"
#include "text_kernel.h"

static const char helpers[] = "static long clamp(long i, long n) { if (i < 0) return 0; return i >= n ? n - 1 : i; }"
                              "static const int shifts[] = {0, -2, 1}, ones[] = {1, 1};";

static void find_patterns(sly_module *module, void *result)
{
    sly_analyse_pointers(module);
    sly_lower(module, false);
    sly_analyse_uniformity(module);
    sly_find_patterns(module, result);
}

static sly_patterns patterns_of(text_kernel *made, const char *body)
{
    sly_patterns found;
    make_text_kernel(made, helpers, body);
    assert_ok(sly_report(body, sly_compile(&made->kernel, false, find_patterns, &found).status));
    sly_text_free(&made->text);
    return found;
}

enum { Y, X, LOOP = SLY_FIRST_LOOP_VARIABLE, PLAIN = SLY_PLAIN_LOOP_VARIABLE };

TEST(an_access_moves_along_an_axis_with_each_variable)
{
    static const struct {
        int variable, axis, step, lowest, highest;
        const char *body;
    } cases[] = {
        {X, 1, 1, 0, 0, "sley_at(a, y, x) = 0;"},
        {X, 0, 1, 0, 0, "sley_at(a, x, y) = 0;"},
        {X, 1, -2, 0, 0, "sley_at(a, y, n - 2 * x) = 0;"},
        {Y, 0, 1, -1, 2, "sley_at(a, y - 1, x) = sley_at(a, 2 + y, x);"},
        {Y, 0, 1, -3, 3, "for (int k = 0; k < 49; k++) sley_at(a, clamp(y + k / 7 - 3, n), x) = 0;"},
        {X, 1, 1, -2, 1, "for (int k = 0; k < 3; k++) sley_at(a, y, (x + n + shifts[k]) % n) = 0;"},
        {Y, 1, SLY_WIDE_STEP, 1, 1, "int *p = &sley_at(a, 0, 0); p[(y + 1) * n + x] = 0;"},
        {X, 1, 3, 0, 0, "int (*p)[3] = (void *)&sley_at(a, 0, 0); p[x][1] = 0;"},
        {X, 1, SLY_IRREGULAR_STEP, 0, 0, "sley_at(a, y, x * x) = 0;"},
        {PLAIN, 1, 1, 0, 0, "for (int k = 0; k < n; k++) sley_at(a, x, k) = 0;"},
        {LOOP, 0, 1, 0, 0, "sley_for(k, 0, n) sley_at(a, k, x) = 0;"},
    };
    for (int k = 0; k < LENGTH(cases); k++) {
        text_kernel made;
        sly_patterns found = patterns_of(&made, cases[k].body);
        const int variable = cases[k].variable;
        assert_int_equal(found.access_count, 1);
        const sly_motion motion = found.accesses->motions[variable];
        if (motion.axis != cases[k].axis || motion.step != cases[k].step)
            fail_msg("in %s, the step is %d along axis %d", cases[k].body, motion.step, motion.axis);
        if (variable <= X && (found.accesses->lowest[variable] != cases[k].lowest ||
                              found.accesses->highest[variable] != cases[k].highest))
            fail_msg("in %s, it reaches from %d to %d", cases[k].body, found.accesses->lowest[variable],
                     found.accesses->highest[variable]);
        sly_free_patterns(&found);
    }
}

/* Over 200 by 300 indices, with views of that size, and n of 300. An end of 0 stands for no interior. */
TEST(the_interior_is_where_every_border_test_has_one_outcome)
{
    static const struct {
        sley_index top, bottom, left, right;
        const char *body;
    } cases[] = {
        {0, 200, 1, 299, "if (x == 0 || x == n - 1) return;"},
        {2, 198, 0, 300, "if (y > 1 && y < sley_size(a, 0) - 2) sley_at(a, y, x) = 0;"},
        {3, 197, 3, 297,
         "for (int k = 0; k < 49; k++) sley_at(a, clamp(y + k / 7 - 3, 200), clamp(x + k % 7 - 3, n)) = 0;"},
        {0, 200, 2, 299, "for (int k = 0; k < 3; k++) sley_at(a, y, (x + n + shifts[k]) % n) = 0;"},
        {0, 200, 1, 300, "int left = x - 1; if (left < 0) left = 0; sley_at(a, y, left) = 0;"},
        {0, 200, 1, 299, "for (long k = x - 1; k <= x + 1; k++) if (k >= 0 && k < n) sley_at(a, y, k) = 0;"},
        {0, 200, 0, 250, "if (2 * x + 1 <= 500) sley_at(a, y, x) = 0;"},
        {0, 0, 0, 0, "if (x < 100) sley_at(a, y, x) = 0;"},
        {0, 0, 0, 0, "if (x < y) sley_at(a, y, x) = 0;"},
        {0, 0, 0, 0, "if ((unsigned char)x < 1) sley_at(a, y, x) = 0;"},
        {0, 0, 0, 0, "x = sley_at(c, x); if (x < 1) return;"},
        {0, 0, 0, 0, "for (int k = 0; k < n; k++) { if (x < 1) return; x--; }"},
        {0, 0, 0, 0, "again: if (x < 1) return; x--; goto again;"},
        {0, 0, 0, 0, "long v = -1; if (x % 2) goto in; v = x; while (n--) { if (v < 1) return; in:; }"},
        {0, 0, 0, 0, "long v = -1; switch (x % 2) { case 0: v = x; while (n--) { if (v < 1) return; case 1:; } }"},
        {0, 200, 0, 299, "if (x >= ones[x % 2] * n - 1) return;"},
        {0, 0, 0, 0, "long *p = &x; *p = 0; if (x < 1) return;"},
    };
    static const sley_index origin[2], size[] = {200, 300};
    static const int n = 300;
    for (int k = 0; k < LENGTH(cases); k++) {
        text_kernel made;
        sly_patterns found = patterns_of(&made, cases[k].body);
        const sly_launch launch = {
            &made.kernel, NULL,  origin,
            size,         60000, .arguments = {{.size = size}, {.size = size}, {.size = size}, {.value = &n}}};
        sly_interior box;
        if (!sly_find_interior(&box, &found, &launch))
            box = (sly_interior){0};
        if (box.begin[Y] != cases[k].top || box.end[Y] != cases[k].bottom || box.begin[X] != cases[k].left ||
            box.end[X] != cases[k].right)
            fail_msg("in %s, it is %ld to %ld by %ld to %ld", cases[k].body, box.begin[Y], box.end[Y], box.begin[X],
                     box.end[X]);
        sly_free_patterns(&found);
    }
}

TEST(the_bounds_of_a_loop_are_exact_only_if_every_index_has_them)
{
    static const struct {
        bool is_exact;
        const char *body;
    } cases[] = {
        {true, "if (x > 0) sley_for(k, 1, n) sley_at(a, y, k) = 0;"},
        {true, "if (x == 0) sley_for(k, 1, n) sley_at(a, y, k) = 0;"},
        {false, "sley_for(k, x, n) sley_at(a, y, k) = 0;"},
        {false, "sley_for(k, 0, x < 3 ? x : n) sley_at(a, y, k) = 0;"},
        {false, "sley_for(k, y == 0, n) sley_at(a, y, k) = 0;"},
    };
    for (int k = 0; k < LENGTH(cases); k++) {
        text_kernel made;
        sly_patterns found = patterns_of(&made, cases[k].body);
        if (found.loops->is_exact != cases[k].is_exact)
            fail_msg("in %s, the bounds are taken to be %s", cases[k].body, cases[k].is_exact ? "inexact" : "exact");
        sly_free_patterns(&found);
    }
}

RUN_TESTS(CASE(an_access_moves_along_an_axis_with_each_variable),
          CASE(the_bounds_of_a_loop_are_exact_only_if_every_index_has_them),
          CASE(the_interior_is_where_every_border_test_has_one_outcome))
