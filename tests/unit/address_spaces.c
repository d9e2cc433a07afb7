/* The inference of address spaces, seen in the instances of one helper. */
#include "compile/analysis/pointers.h"
#include "compile/driver.h"
#include "compile/transform/lower.h"
#include "text_kernel.h"

static const char helpers[] = "static const int table[] = {1, 2}, huge[20000] = {1}, *const tables[] = {table};"
                              "static int probe(const int *p) { return *p; }"
                              "static const int *same(const int *p) { return p; }"
                              "static void point(const int **to, const int *p) { *to = p; }"
                              "typedef struct node { const struct node *next; const int *data; } node;";

/* A letter for each space of each instance's parameter: constant, global, shared or private. */
static void list_instances(sly_module *module, void *result)
{
    sly_place_tables(module);
    sly_analyse_pointers(module);
    sly_lower(module, true);
    for (int k = 0; k < module->instances.count; k++) {
        const sly_function *const instance = module->instances.items[k];
        if (strcmp(instance->name, "probe") != 0)
            continue;
        for (int space = 0; space < 4; space++)
            if (((const sly_object *)instance->parameters.items[0])->spaces >> space & 1)
                sly_text_add_bytes(result, &"cgsp"[space], 1);
        sly_text_add(result, " ");
    }
}

TEST(a_helper_has_an_instance_for_each_space_that_it_is_given)
{
    static const char *const cases[][2] = {
        {"probe(&n);", "p "},
        {"probe(&sley_at(c, x)); probe(&sley_at(a, y, x));", "g "},
        {"probe(table); probe(&n); probe(table + 1); probe(huge);", "c p g "},
        {"sley_phase(ly, lx) probe(s[ly]);", "s "},
        {"probe(tables[0]);", "c "},
        {"probe(same(table)); probe(same(&n));", "c p "},
        {"const int *p, *q; point(&p, table); point(&q, &n); probe(p); probe(q);", "c p "},
        {"const void *p = &sley_at(c, 0); probe(p);", "g "},
        {"probe((const int *)((uintptr_t)&sley_at(c, 0) + 4));", "g "},
        {"const int *p = table, *q; memcpy(&q, &p, sizeof p); probe(q);", "c "},
        {"probe(NULL);", "p "},
        {"probe(n ? table : &sley_at(c, 0));", "cg "},
        {"const node last = {0, &sley_at(c, 0)}, first = {&last, 0}; probe(first.next->data);", "g "},
        {"const node last = {0}, first = {&last, &sley_at(c, 0)}; probe(first.data);", "gp "},
    };
    for (int k = 0; k < LENGTH(cases); k++) {
        text_kernel made;
        sly_text found = {0}, body = {0};
        for (const char *at = cases[k][0]; *at; at++) /* so that each call is of use */
            sly_text_format(&body, "%s%c", sly_starts_with(at, "probe") ? "sley_at(b, 0, 0) = " : "", *at);
        make_text_kernel(&made, helpers, body.data);
        assert_ok(sly_report(cases[k][0], sly_compile(&made.kernel, false, list_instances, &found).status));
        if (strcmp(found.data, cases[k][1]) != 0)
            fail_msg("%s gives '%s'", cases[k][0], found.data);
        sly_text_free(&found);
        sly_text_free(&body);
        sly_text_free(&made.text);
    }
}

RUN_TESTS(CASE(a_helper_has_an_instance_for_each_space_that_it_is_given))
