/* Initialisers and compound literals. */
#ifndef TESTS_CORPUS_INITIALIZERS_H
#define TESTS_CORPUS_INITIALIZERS_H
#pragma GCC system_header
#include "corpus.h"
SLEY_SOURCE(corpus_initializers)

/* clang-format off */
FUNCTION(members) { point p = {.y = n, .x = 2}; box b = {.high.y = 7, .low = {1, n}, .weights[1] = 0.5f, .name = "ab", .high.x = p.y}, c = {.low = p, .weights = {[2] = 3}, .high = {.y = 9},}; return p.x + b.high.y * b.low.y + b.weights[1] + b.weights[2] + b.name[1] + b.high.x + c.low.y + c.weights[2] + c.high.y + c.high.x; }
FUNCTION(elements) { int a[] = {[4] = n, 8, [BUSY - 3] = 5}, grid[3][2] = {[2][1] = 6, [0] = {1, 2}, [2][0] = n}; point ps[3] = {[1].y = 4, [2] = {.x = n}, [1].x = 3}; return sizeof a + a[n] + 10 * a[5] + grid[2][n % 2] + grid[0][1] + grid[1][1] + ps[1].x * ps[1].y + ps[2].x + ps[0].y; }
FUNCTION(designated_tables) { static const point corners[] = {{.y = 1}, {.x = 2}}; return rules[n].gain + rules[n].codes[1] + corners[n % 2].x + sizeof rules / sizeof *rules; }
static inline point mirrored(point p) { return (point){.x = p.y, .y = p.x}; }
FUNCTION(literals) { return area(&(point){n, 3}) + total_of((const int[]){1, 2, n}, 3) + mirrored((point){n, 1}).y + (int[]){5, 6, 7, 8, 9, 10}[n] + (float){n} / 2 + (struct rule){.gain = n}.gain; }
FUNCTION(literal_lifetime) { int *list = (int[3]){n}; point *p = &(point){.y = 2}; for (int k = 0; k < 3; k++) list[k] += total_of((int[]){k, k}, 2); p->x = list[2]; return total_of(list, 3) + area(p); }
FUNCTION(late_literals) { int sum = 0; if (n < 2) { sum = 1; } else if (area(&(point){n, 2}) < 8) sum = length_of((const char[]){"abc"}); do { sum++; } while (sum < area(&(point){n, 1})); return sum; }
enum { FIRST_SLOT = 1, NEXT_SLOT = FIRST_SLOT + 1 };
FUNCTION(hidden_enumerators) { enum { FIRST_SLOT = 3, LAST_SLOT = FIRST_SLOT + 2 }; int a[6] = {[FIRST_SLOT] = 7, [NEXT_SLOT] = 8, [LAST_SLOT] = 9}; return a[n]; }
FUNCTION(enumerators_again) { static const struct row { int gain; } rows[] = {{1}, {2}}; int a[6] = {[FIRST_SLOT] = 7}; return a[n] + rows[n % 2].gain; }

FUNCTION(elided_braces) { box b = {1, 2, n, 4, 0.5f, 1.5f, 2.5f, "xy"}; point ps[] = {1, 2, 3, n, 5}; int m[2][3] = {1, 2, 3, {4}}; return b.high.x + b.weights[2] + b.name[1] + sizeof ps + ps[1].y + ps[2].y + m[1][0] + m[1][1]; }
FUNCTION(after_a_designator) { box b = {.low.y = 1, 2, n, 4}; int m[2][2] = {[0][1] = 5, 6, n}; point ps[3] = {[1] = 7, 8, 9}; return b.high.x + 10 * b.high.y + 100 * b.weights[0] + m[1][0] * m[1][1] + ps[1].y * ps[2].x; }
FUNCTION(overriding) { int a[4] = {1, 2, 3, [0] = n, 9}; box b = {.low = {1, 2}, .low.y = n, .high.x = 5, .high = {.y = 6}}; union { int i; char c[4]; } u = {.i = -1, .c[1] = 1}; return a[0] + a[1] + a[2] + b.low.x * 10 + b.low.y + b.high.x + u.c[1] + u.c[0]; }
FUNCTION(ranges) { int a[8] = {[1 ... 4] = 3, [3] = n, 7}; point ps[3] = {[0 ... 2].y = 4}; static const char classes[128] = {['0' ... '9'] = 1, ['a' ... 'f'] = 2}; return a[n] + a[4] + ps[n % 3].y + classes['7' + n] + classes['c' + n]; }
FUNCTION(scalars_in_braces) { int a = {n}, b = {3,}; double *p = {0}; point q = {{n}, {2}}; int none[3] = {}; return a + b + !p + q.x * q.y + none[n % 3]; }
FUNCTION(struct_values) { point p = {n, 2}, ps[] = {p, {3, 4}, p}; box b = {p, ps[1]}; struct { box first; int last; } deep = {p, p, 1, 2, 3, "", 9}; return ps[2].x + b.high.y + deep.first.high.x + deep.first.weights[1] + deep.last; }
FUNCTION(anonymous_parts) { struct { int tag; union { struct { short low, high; }; int both; }; int last; } v = {.high = n, 7}, w = {1, 2, 3, 4}; return v.both + v.last + w.high + w.last; }
FUNCTION(large_zeros) { struct { int head; double body[70]; point tail[3]; } big = {n, {[60] = 2}, {[1].y = 3}}; for (int k = 0; k < 2; k++) { int fresh[100] = {k}; big.head += fresh[0] + fresh[90 + n]; fresh[90 + n] = 5; } return big.head + big.body[55 + n] + big.tail[n % 3].y; }
FUNCTION(swapping_literal) { point p = {n, 7}; p = (point){p.y, p.x}; for (int k = 0; k < 3; k++) { int *fresh = (int[2]){k}; fresh[1] += p.x; p.y += fresh[1]; } return p.x * 100 + p.y + ++(int){n} + sizeof(int[]){1, 2, 3}; }
static const point *const origin = &(const point){4, 5};
static const int *const odd_numbers = (const int[]){1, 3, 5, 7, 9, 11};
FUNCTION(static_literals) { return origin->y + odd_numbers[n]; }
FUNCTION(own_size) { struct { size_t size; void *self; } s = {sizeof s, &s}; int a[] = {sizeof a[0], n}; return s.size + (s.self == &s) + a[0] + a[1]; }

#define INITIALIZERS(X) \
    X(members) X(elements) X(designated_tables) X(literals) X(literal_lifetime) X(late_literals) \
    X(hidden_enumerators) X(enumerators_again) X(elided_braces) X(after_a_designator) X(overriding) X(ranges) \
    X(scalars_in_braces) X(struct_values) X(anonymous_parts) X(large_zeros) X(swapping_literal) X(static_literals) \
    X(own_size)
/* clang-format on */

TOPIC(run_initializers, INITIALIZERS)

#endif
