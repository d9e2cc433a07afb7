/* The analysis of uniformity, seen in one variable. */
#include "compile/analysis/uniformity.h"
#include "compile/analysis/pointers.h"
#include "compile/driver.h"
#include "compile/transform/lower.h"
#include "text_kernel.h"

enum { Y = 1, X = 2 };

static const char helpers[] = "static long twice(long k) { return 2 * k; }"
                              "static int first_of(sley_inout(int, 2) view) { return sley_at(view, 0, 0); }"
                              "static const int table[] = {1, 2, 3};";

static void note_variable(void *context, sly_stmt *statement)
{
    if (statement->kind == SLY_STMT_DECLARE && strcmp(statement->object->name, "v") == 0)
        *(int *)context = statement->object->varies;
}

static void find_variation(sly_module *module, void *result)
{
    sly_analyse_pointers(module);
    sly_lower(module, false);
    sly_analyse_uniformity(module);
    for (int k = 0; k < module->instances.count; k++)
        sly_visit_statements(&(sly_visitor){NULL, note_variable, result},
                             ((const sly_function *)module->instances.items[k])->body);
}

TEST(a_value_varies_with_its_operands_and_its_branches)
{
    static const struct {
        int varies;
        const char *body;
    } cases[] = {
        {0, "long v = n * sley_size(a, 0) + sley_at(c, 0) + table[n];"},
        {Y, "long v = twice(y) + sley_at(c, y);"},
        {X | Y, "long v = x + y;"},
        {X | Y, "long v = sley_at(a, 0, 0);"},
        {X | Y, "long v = first_of(a);"},
        {X | Y, "long v = sley_atomic_add(&sley_at(a, 0, 0), 1);"},
        {X, "long v = 0; if (x) v = 1;"},
        {0, "if (x) { long v = 0; v += n; }"},
        {0, "if (x) return; long v = 0; v += n;"},
        {0, "long v = 0; for (int k = 0; k < n; k++) v += k;"},
        {Y, "long v = 0; for (int k = 0; k < y; k++) v++;"},
        {X, "long v = 0; for (int k = 0; k < n; k++) { v++; if (x) break; }"},
        {X, "long v = 0; for (int k = 0; k < n; k++) { if (x) continue; v++; }"},
        {0, "for (int v = 0; v < n; v++) if (x) continue;"},
        {X, "long v = 0, w = 0; for (int k = 0; k < n; k++) { v = w; w = x; }"},
        {X, "long v = 0; if (x) goto end; v = 1; end:;"},
        {Y, "long v = 0; switch (y) { case 1: v = 2; }"},
        {X, "int v[2] = {0}; v[x] = 1;"},
        {X, "sley_phase(ly, lx) { long v = ty + tx + lx; }"},
    };
    for (int k = 0; k < LENGTH(cases); k++) {
        text_kernel made;
        int varies = -1;
        make_text_kernel(&made, helpers, cases[k].body);
        assert_ok(sly_report(cases[k].body, sly_compile(&made.kernel, false, find_variation, &varies).status));
        if (varies != cases[k].varies)
            fail_msg("in %s, v varies along %d", cases[k].body, varies);
        sly_text_free(&made.text);
    }
}

RUN_TESTS(CASE(a_value_varies_with_its_operands_and_its_branches))
