/* Statements, jumps, and the order of side effects. */
#ifndef TESTS_CORPUS_CONTROL_H
#define TESTS_CORPUS_CONTROL_H
#pragma GCC system_header
#include "corpus.h"
SLEY_SOURCE(corpus_control)

/* clang-format off */
FUNCTION(control) { int sum = 0; for (int a = 0, b = 9; a < b; a++, b--) { if (a == n) continue; else if (a == 4) break; do sum += b; while (sum % 3); } switch (n) { case 0: sum++; /* fall through */ case 1: sum *= 2; break; default: sum = -sum; } return sum; }
FUNCTION(jumps) { int k = 0; again: if (++k < n) goto again; if (n == 3) goto end; int late = 5; k += late; end: return k; }
FUNCTION(duff) { int count = n + 1, sum = 0, turns = (count + 1) / 2; switch (count % 2) { case 0: do { sum += 2; /* fall through */ case 1: sum += 3; } while (--turns > 0); } return sum; }
FUNCTION(commas) { int a = n, b = (a++, a * 2), c = a > 2 ? b++, 7 : 8; c += a && b++; a = b = c; a <<= 1; a %= 5; return a * 100 + b * 10 + c; }
FUNCTION(scopes) { typedef short number; number sum = n; { struct rule { char only; } r = {2}; sum += r.only + sizeof r; } for (int k = 0; k < 2; k++) { static const int step_of[] = {10, 20}; sum += step_of[k]; } return sum; }

FUNCTION(switches) { int r = 0; switch (n) { int late; default: late = 9; r = late; /* fall through */ case 1: r++; break; case 2 ... 3: switch (n * 3L) { case 6: r = 60; break; case 1LL << 40: r = -1; } r++; break; case 4: if (r) { case 5: r += 50; } else r = 40; } switch ((unsigned char)(254 + n)) case 0: r += 1000; switch (n) {} return r; }
FUNCTION(odd_ranges) { switch (n++ * 1000 - 2000) { case INT_MIN ... -1001: return 7; case 1 ... 1999: return n; } switch (n - 3UL) { case -1 ... 0: return 1; case 4 ... 3: return 2; default: return 3; } }
FUNCTION(jumps_inward) { int k = 0, sum = 0; if (n % 2) goto inside; for (; k < 3; k++) { int fresh[2] = {k, 1}; sum += fresh[0]; inside: sum += 10; if (sum > 25 + n) goto done; } sum = -sum; done: { point p = {sum, k}; return p.x * 10 + p.y; } }
static inline int draw(int *state) { return *state = *state * 5 % 17 + 1; }
FUNCTION(effects_in_loop_heads) { int s = n, turns = 0, k; for (k = 0; draw(&s) % 4; k++, draw(&s)) { if (s % 2) continue; if (++turns > 5) break; } do { if (s % 3 == 0) continue; turns += 10; } while (draw(&s) > 6 && turns < 90); while (k--) switch (k) { case 1: continue; default: turns += 100; } return turns * 20 + s; }
static inline int digits(int a, int b, int c) { return a * 400 + b * 20 + c; }
static inline double mixed(double a, int b, point c, long d) { return a * 8000 + b * 400 + c.x * 20 + d; }
FUNCTION(argument_order) { int s = n; const int first = digits(draw(&s), draw(&s), draw(&s)), second = digits(s, draw(&s), s + 1); return first + 1e4 * second + 1e8 * digits(draw(&s), digits(0, draw(&s), draw(&s)) % 20, 1); }
FUNCTION(mixed_argument_order) { int s = n; return mixed(draw(&s), draw(&s), (point){draw(&s)}, draw(&s)); }
FUNCTION(initializer_order) { int s = n; const int a[] = {draw(&s), draw(&s), s}; const point p = {.y = draw(&s), .x = draw(&s)}; return digits(a[0], a[1], a[2]) * 400 + p.x * 20 + p.y; }
FUNCTION(ordered_effects) { int s = n, a[20] = {0}, k = 0; s += draw(&s); s %= 17; a[k++] = draw(&s); a[k++] += 2; const int t = draw(&s) > 8 || draw(&s) > 8 ? draw(&s) : -s; n ? (void)draw(&s) : (void)0; (void)sizeof(k++); return t * 400 + s * 20 + a[0] + k; }
typedef struct { int items[8], top; } stack;
static inline void push(stack *s, int v) { s->items[s->top++] = v; }
static inline int pop(stack *s) { return s->items[--s->top]; }
FUNCTION(stacks) { stack s = {0}; char from[] = "copy", to[5], *p = to, *q = from; for (int k = 0; k <= n; k++) push(&s, k * k); push(&s, pop(&s) + 1); while ((*p++ = *q++)); return pop(&s) + to[n % 5]; }
static inline int checked(int n) { assert(n >= 0 && "not negative"); static_assert(sizeof n == 4, ""); return n + 1; }
FUNCTION(passing_assertions) { int s = 0; assert(checked(n) > 0); for (int k = 0; checked(k) < n; k++) s += checked(s); return s; }
static inline int no_result(int n, int *out) { if (n > 2) return *out = 1; *out = 2; }
FUNCTION(unused_results) { int r; no_result(n, &r); return r; }

#define CONTROL(X) \
    X(control) X(jumps) X(duff) X(commas) X(scopes) X(switches) X(odd_ranges) X(jumps_inward) \
    X(effects_in_loop_heads) X(argument_order) X(mixed_argument_order) X(initializer_order) X(ordered_effects) \
    X(stacks) X(passing_assertions) X(unused_results)
/* clang-format on */

TOPIC(run_control, CONTROL)

#endif
