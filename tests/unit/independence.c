/* Which sley_for loops threads may share. */
#include "compile/analysis/pointers.h"
#include "compile/driver.h"
#include "compile/transform/lower.h"
#include "text_kernel.h"

static const char helpers[] = "static long larger(long a, long b) { return a > b ? a : b; }"
                              "static void set(long *to, long value) { *to = value; }";

static void note_obstacle(void *context, sly_stmt *statement)
{
    if (statement->parallel && statement->parallel->number == 0)
        sly_text_add(context, statement->parallel->obstacle ? statement->parallel->obstacle : "none");
}

static void find_obstacle(sly_module *module, void *result)
{
    sly_analyse_pointers(module);
    sly_lower(module, false);
    sly_visit_statements(&(sly_visitor){NULL, note_obstacle, result}, sly_lowered_body(module)->body);
}

TEST(a_loop_is_shared_unless_its_turns_meet_in_a_local_variable_or_a_jump)
{
    static const struct {
        const char *obstacle, *body;
    } cases[] = {
        {"none", "sley_for(k, 0, n) sley_at(a, y, k) = k;"},
        {"none", "long s = 0; sley_for(k, 0, n, sum(s)) s += k;"},
        {"none", "short s = 0; sley_for(k, 0, n, sum(s)) if (k % 2) s = k + s - 1; else s++;"},
        {"none", "float s = 0; sley_for(k, 0, n, sum(s)) s = fmaf(k, k, s);"},
        {"none", "long s = 0; sley_for(k, 0, n, sum(s)) s += sley_at(a, y, k) = k;"},
        {"none", "long s = 0; sley_for(k, 0, n, sum(s)) sley_for(j, 0, k, sum(s)) s += j;"},
        {"none", "long s = 0; sley_for(k, 0, n, sum(s)) s = k % 2 ? s + 1 : s;"},
        {"none", "float s = 0; sley_for(k, 0, n, sum(s)) { double t = s; t -= k; s = t; }"},
        {"none", "long m = 0; sley_for(k, 0, n, maximum(m)) m = larger(m, k);"},
        {"none", "long m = 0; sley_for(k, 0, n, minimum(m)) if (k < m) m = k;"},
        {"none", "sley_for(k, 0, n) { if (k == 2) continue; for (;;) break; assert(k < 9); }"},
        {"none", "sley_for(k, 0, n) { long own; set(&own, k); sley_at(a, y, k) = own; }"},
        {"none", "long v[2] = {1, 2}; int *row = &sley_at(a, y, 0); sley_for(k, 0, n) row[k] = v[k % 2];"},
        {"assigns to s", "long s = 0; sley_for(k, 0, n) s += k;"},
        {"assigns to v", "long v[4]; sley_for(k, 0, 4) v[k] = k;"},
        {"assigns to k", "sley_for(k, 0, n) k++;"},
        {"assigns to at", "long m = 0, at; sley_for(k, 0, n, maximum(m)) if (k > m) at = k, m = k;"},
        {"more with s than add", "long s = 0; sley_for(k, 0, n, sum(s)) sley_at(a, y, k) = s += k;"},
        {"more with s than add", "long s = 0; sley_for(k, 0, n, sum(s)) s = 2 * s + k;"},
        {"more with s than add", "long s = 0; sley_for(k, 0, n, sum(s)) s += s;"},
        {"more with s than add", "long s = 0; sley_for(k, 0, n, sum(s)) s = k;"},
        {"more with s than add", "long s = 0; sley_for(k, 0, n, sum(s)) if (s < 9) s += k;"},
        {"more with s than add", "long s = 0; sley_for(k, 0, n, sum(s)) { const long t = s; s = k - t; }"},
        {"more with s than add", "long s = 0; sley_for(k, 0, n, sum(s)) s = k % 2 ? s + 1 : 0;"},
        {"more with s than add", "long s = 0; sley_for(k, 0, n, sum(s)) { long t = s; if (k % 2) t = 0; s = t + 1; }"},
        {"more with s than add", "long s = 0; sley_for(k, 0, n, sum(s)) { long t = s; t += s; s = t; }"},
        {"more with s than add", "int s = 0; sley_for(k, 0, n, sum(s)) s += 0.5 * k;"},
        {"more with s than add", "long s = 0; sley_for(k, 0, n, sum(s)) s = (unsigned char)(s + k);"},
        {"more with s than add", "_Bool s = 0; sley_for(k, 0, n, sum(s)) s -= 1;"},
        {"more with m than raise", "long m = 0; sley_for(k, 0, n, maximum(m)) if (k > m) sley_at(a, y, k) = m = k;"},
        {"more with m than raise", "long m = 0, s = 0; sley_for(k, 0, n, maximum(m), sum(s)) s += m = larger(m, k);"},
        {"address is taken", "long s = 0, *p = &s; sley_for(k, 0, n, sum(s)) s += *p;"},
        {"may write through v", "long v[4]; sley_for(k, 0, 4) set(&v[k], k);"},
        {"may write through p", "long v[4], *p = v; sley_for(k, 0, 4) p[k] = k;"},
        {"one pointer", "int v, *p = x ? &v : &sley_at(a, y, x); *p = 1; sley_for(k, 0, n) sley_at(a, y, k) = v;"},
        {"has a break", "sley_for(k, 0, n) if (k == x) break;"},
        {"has a break", "sley_for(k, 0, n) if (k == x) return;"},
        {"has a break", "sley_for(k, 0, n) if (k == x) goto end; end:;"},
    };
    for (int k = 0; k < LENGTH(cases); k++) {
        text_kernel made;
        sly_text found = {0};
        make_text_kernel(&made, helpers, cases[k].body);
        assert_ok(sly_report(cases[k].body, sly_compile(&made.kernel, false, find_obstacle, &found).status));
        if (!strstr(found.data, cases[k].obstacle))
            fail_msg("in %s, the obstacle is: %s", cases[k].body, found.data);
        sly_text_free(&found);
        sly_text_free(&made.text);
    }
}

RUN_TESTS(CASE(a_loop_is_shared_unless_its_turns_meet_in_a_local_variable_or_a_jump))
