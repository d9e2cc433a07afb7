/* _Generic, old-style definitions, and gcc's forms. */
#ifndef TESTS_CORPUS_EXTENSIONS_H
#define TESTS_CORPUS_EXTENSIONS_H
#pragma GCC system_header
#include "corpus.h"
SLEY_SOURCE(corpus_extensions)

/* clang-format off */
#define KIND(x) _Generic((x), bool: 1, char: 2, signed char: 3, int: 4, unsigned: 5, long: 6, long long: 7, float: 8, double: 9, char *: 10, const char *: 11, point: 12, long double: 13, default: 0)
FUNCTION(generic_types) { const char c = n; const point p = {0}; char a[2]; const int kinds[] = {KIND(c), KIND(+c), KIND('a'), KIND(1 + 1L), KIND(1LL + 1u), KIND(1.f * n), KIND(&*a), KIND(&c), KIND(p), KIND(a), KIND(n < 1), KIND((job_state)n), KIND((bool)n), KIND((short)n), KIND(n ? 1 : 1.0), KIND((int8_t)n), KIND(1.0L), KIND(n++)}; return kinds[n] + 16 * kinds[n + 6] + 256 * kinds[n + 12]; }
static inline int twice_int(int x) { return 2 * x; }
static inline double twice_real(double x) { return 2 * x + 0.5; }
#define TWICE(x) _Generic(x, int: twice_int, default: twice_real)(x)
#define ROOT(x) (_Generic(x, float: sqrtf, double: sqrt, long double: sqrtl))(x)
FUNCTION(generic_calls) { int a = 1; double b = 2; _Generic(n, int: a, default: b) = n; return TWICE(a) + TWICE(b * n) + ROOT(4.0f * n * n) + (twice_int)(n) + (*twice_int)(1) + (&twice_int)(2) + _Generic(b, int: (twice_int), double: ((twice_real)))(0.25) + _Generic(a, int: _Generic(b, double: (fabs)))(-1.5); }
static int old_style(a, b, c, list) char a; float b; int list[]; { return a + b * 2 + c + list[1]; }
static int old_result(x) register x; { return x + 1; }
FUNCTION(old_definitions) { int list[] = {1, n}; const implied = 2; return old_style(300 + n, 1.25, 3, list) + old_result(n) + implied; }
#define SWAP(a, b) do { __typeof__(a) kept = a; a = b; b = kept; } while (0)
FUNCTION(type_of) { point p = {1, n}, q = {3, 4}; short s[3]; SWAP(p, q); __typeof__(s) t = {n, 70000}; __typeof__(&q) to = &q; __typeof__(int *) x = &p.x, y = &p.y; __auto_type half = n / 2.0f; __typeof__(twice_real(1)) d = 0.5; return to->y + sizeof t + t[1] + *x * *y + half + sizeof half + d; }
#define LARGER(a, b) ({ const __auto_type a_ = (a); const __auto_type b_ = (b); a_ > b_ ? a_ : b_; })
FUNCTION(statement_expressions) { int k = n, sum = 0; sum += LARGER(k++, 2.5); for (int j = 0; j < 5; j++) sum += ({ if (j == n) continue; if (j == 4) break; j * 10; }); sum += ({ __label__ out; int r = 1; if (k > 3) goto out; r = 2; out: r; }) + ({ point p = {k, 1}; p; }).x; ({ if (n == 5) return -sum; }); return sum + (n && ({ k = 9; k; })) * 1000; }
FUNCTION(builtin_forms) { int k = n; return (k++ ?: 7) + __builtin_expect(n > 2, 0) + __builtin_choose_expr(__builtin_types_compatible_p(const int, int), 10, (void)0) + __extension__ 100; }
static inline __attribute__((const, noinline)) int attributed(int x __attribute__((unused)), int y) { switch (y) { case 0: y++; __attribute__((fallthrough)); default: return y; } }
FUNCTION(attributes) { extern int twice_int(int); return attributed(0, n) + twice_int(n); }

#define EXTENSIONS(X) \
    X(generic_types) X(generic_calls) X(old_definitions) X(type_of) X(statement_expressions) X(builtin_forms) \
    X(attributes)
/* clang-format on */

TOPIC(run_extensions, EXTENSIONS)

#endif
