/* Static tables. */
#ifndef TESTS_CORPUS_TABLES_H
#define TESTS_CORPUS_TABLES_H
#pragma GCC system_header
#include "corpus.h"
SLEY_SOURCE(corpus_tables)

/* clang-format off */
#define TEN(f, k) f(k##0), f(k##1), f(k##2), f(k##3), f(k##4), f(k##5), f(k##6), f(k##7), f(k##8), f(k##9)
#define HASHED(k) (k * 2654435761u >> 7)
#define TENS(k) TEN(HASHED, k)
static const unsigned hashes[] = {TENS(1), TENS(2), TENS(3), TENS(4)};
static const double sparse[40000] = {[0] = 1, [7000] = 2, [14000] = 3, [21000] = 4, [35000] = 6, [39999] = 7};
static const float dense[300][100] = {[0 ... 299] = {1, 2, 3, [99] = 4}, [120] = {9}};
static inline double first_of(const double *list) { return *list; }
FUNCTION(large_tables) { const double own = 0.5; return hashes[7 * n] + sparse[7000 * n] + first_of(n % 2 ? &sparse[39999] : &own) + dense[60 * n % 300][0] + dense[n][99] + sizeof sparse; }
static const int evens[] = {0, 2, 4}, odds[] = {1, 3, 5};
static const int *const lists[] = {evens, odds + 1, &evens[2], NULL, &odds[0], evens};
static const struct metal { const char *name; const int *const *list; point where; } metals[] = {{"iron", lists}, {"tin" + 1, &lists[1], {1, 2}}};
FUNCTION(tables_of_pointers) { const struct metal m = metals[n % 2]; return (lists[n] ? *lists[n] : -1) + m.name[1] + **m.list + (lists[n] == evens) + m.where.y; }
static const struct { int kind; union { const char *text; long number; const int *list; }; } variants[] = {{0, {"abc"}}, {1, .number = 42}, {2, .list = odds}};
FUNCTION(pointers_in_unions) { const int k = n % 3; return k == 0 ? variants[k].text[n / 3] : k == 1 ? variants[k].number : variants[k].list[2]; }
static const float odd_reals[] = {INFINITY, -INFINITY, -0.0f, 1e-45f, FLT_MAX, NAN};
static const double derived[] = {1 / 3.0, M_PI / 4, 1e308 * 10, (float)0.1, sizeof(box), 'a' << 2};
FUNCTION(odd_values) { return fpclassify(odd_reals[n]) + 10 * (signbit(odd_reals[n]) != 0) + (n == 2 ? isinf(derived[n]) != 0 : derived[n]); }
static const struct reading { const char *name; float low; double high; } readings[] = {{"a", NAN, -NAN}, {"bc", -NAN, NAN}, {"def", -INFINITY, -2.5}};
static const struct reading *const last_reading = &readings[2];
static const float missing = -NAN;
FUNCTION(signs_of_nans) { const struct reading *r = &readings[n % 3]; return length_of(r->name) + 10 * !signbit(r->low) + 100 * !signbit(r->high) + 1000 * !signbit(missing) + last_reading->high; }
static inline const int *squares(void) { static const int table[] = {0, 1, 4, 9, 16, 25}; return table; }
static inline int from_local(int n) { const int table[] = {5, 4, 3, 2, 1, 0}; return total_of(table, n); }
FUNCTION(tables_in_helpers) { const int *kept = squares(); return from_local(n) + kept[n] + (kept == squares()); }
FUNCTION(unwritten_statics) { static int days[] = {31, 28, 31, 30, 31, 30}; static const char *names[] = {"one", "three"}; static float scale = 0.5f; static const volatile int one = 1; static int nothing; return total_of(days, n) + length_of(names[n % 2]) * scale + nothing + one; }
static inline int in_frame(int n) { int big[6000]; for (int k = 0; k < 6000; k++) big[k] = k ^ n; for (int k = 0; k < 50; k++) big[big[k * 100] % 6000]++; return big[100 * n + n] + big[5999]; }
FUNCTION(large_locals) { return in_frame(n); }

#define TABLES(X) \
    X(large_tables) X(tables_of_pointers) X(pointers_in_unions) X(odd_values) \
    X(tables_in_helpers) X(unwritten_statics) X(large_locals) X(signs_of_nans)
/* clang-format on */

TOPIC(run_tables, TABLES)

#endif
