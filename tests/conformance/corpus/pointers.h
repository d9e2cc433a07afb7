/* Pointers to locals and tables, through helpers and structs. */
#ifndef TESTS_CORPUS_POINTERS_H
#define TESTS_CORPUS_POINTERS_H
#pragma GCC system_header
#include "corpus.h"
SLEY_SOURCE(corpus_pointers)

/* clang-format off */
typedef double matrix[2][2];
static inline double determinant(matrix m) { return m[0][0] * m[1][1] - m[0][1] * m[1][0]; }
FUNCTION(matrices) { matrix m = {1, n, 3, 4}; double (*row)[2] = m + 1; (*row)[0] += 1; return determinant(m) + **m; }
FUNCTION(pointers) { int a[6] = {1, 2, 3, 4, 5, 6}, *p = a + n, *q = &a[5], **pp = &p, *none = NULL; **pp += 10; return (q - p) + *p + 2[a] + (p < q) + !none + (none == 0) + q[-1]; }
static inline void *advance(void *start, size_t bytes) { return (char *)start + bytes; }
static inline int first_int(const void *restrict data) { const int *numbers = data; return data != NULL && numbers ? *numbers : -1; }
FUNCTION(void_pointers) { int a[6] = {9, 8, 7, 6, 5, 4}; int *p = advance(a, n * sizeof *a); void *nothing = NULL; return *p + first_int(a) + first_int(nothing) + !nothing + *(int *)(void *)&n; }
static inline int weigh(int count, const int list[count], int scale[static restrict 1]) { return list[count - 1] * scale[0]; }
static inline int counted(int count, const int list[static count++]) { return count * list[0]; }
FUNCTION(array_parameters) { const int list[] = {2, 3, 5, 7, 11, 13}; return counted(1, list) + weigh(n + 1, list, &n); }
FUNCTION(memory) { float f = n; uint32_t bits; point ps[2]; memcpy(&bits, &f, sizeof bits); memset(ps, 0, sizeof ps); memcpy(&ps[1].y, &n, sizeof n); return (bits >> 16) + ps[0].x + ps[1].y; }
static inline void swap(int *a, int *b) { const int t = *a; *a = *b; *b = t; }
FUNCTION(sorting) { int a[] = {5, n, 9, -2, 3}; for (size_t i = 1; i < sizeof a / sizeof a[0]; ++i) for (size_t j = i; j > 0 && a[j - 1] > a[j]; --j) swap(a + j, a + j - 1); return a[1] * 100 + a[2] * 10 + a[3]; }
FUNCTION(qualifiers) { register int r = n; auto int a = 2; volatile int v = 3; int const *const restrict p = &a; signed s = -1; long int unsigned u = 4; return r + *p + v + s + u; }

static const int primes[] = {2, 3, 5, 7, 11, 13};
static inline const int *larger_of(const int *a, const int *b) { return *a > *b ? a : b; }
FUNCTION(either_space) { int own[] = {6, 6, 6}; const int *p = larger_of(own, primes + n), *q = n % 2 ? primes : own; q += 2; return *p + total_of(q - 2, 3) + (p == own) + 10 * (q - (n % 2 ? primes : own)) + (p != NULL) + q[-1]; }
typedef struct { const int *start; int count; } span;
static inline span rest_of(span s) { return (span){s.start + 1, s.count - 1}; }
FUNCTION(spans) { int own[] = {n, 4, 9}; span all[] = {{own, 3}, {primes, 6}, {0}}; const span s = rest_of(all[n % 2]); return total_of(s.start, s.count) + total_of(rest_of((span){primes, 3}).start, 2) + !all[2].start; }
typedef struct node { struct node *next; int value; } node;
static inline void push_node(node **head, node *added) { added->next = *head; *head = added; }
FUNCTION(linked_lists) { node pool[6], *head = NULL; int sum = 0; for (int k = 0; k <= n; k++) { pool[k].value = k; push_node(&head, &pool[k]); } for (const node *at = head; at; at = at->next) sum = 3 * sum + at->value; return sum; }
static inline void skip_spaces(const char **at) { while (**at == ' ') ++*at; }
FUNCTION(cursors) { char own[] = "  b"; const char *at = n % 2 ? own : "    a", *fixed = " c"; skip_spaces(&at); skip_spaces(&fixed); return *at * 256 + *fixed; }
#define container_of(pointer, T, member) ((T *)((char *)(pointer) - offsetof(T, member)))
FUNCTION(containers) { box b = {{1, 2}, {3, n}}; point *high = &b.high; return container_of(high, box, high)->low.y + container_of(&high->y, point, y)->x + (size_t)&((box *)0)->name; }
FUNCTION(integers_and_back) { char room[40] = {0}; char *aligned = (char *)(((uintptr_t)room + 15) & ~(uintptr_t)15); const uintptr_t table = (uintptr_t)primes; aligned[n] = 3; return aligned[2] + ((const int *)(table + 4))[n % 4] + ((uintptr_t)&room[n] - (uintptr_t)room); }
FUNCTION(one_past_the_end) { int a[4] = {1, 2, 3, n}, sum = 0, (*whole)[4] = &a; for (int *p = a; p != &a[4]; p++) sum += *p; for (const int *p = primes + 6; p > primes;) sum += *--p; return sum + ((int *)(whole + 1))[-1] + (*whole)[1]; }
FUNCTION(bytes_of_objects) { const double d = 1.5 * n; point p; const unsigned char *from = n % 2 ? (const void *)&d : (const void *)primes; unsigned char *to = (void *)&p; for (size_t k = 0; k < sizeof p; k++) to[k] = from[k]; int copy[2]; memcpy(copy, from, sizeof copy); void *v = copy; return p.y + *(int *)(v + 4); }
static inline int maybe_clear(char *text, bool clears) { if (clears) { *text = 0; memset(text, 0, 2); } return *text; }
FUNCTION(unwritten_strings) { char own[] = "own"; return maybe_clear("literal", n > 9) + maybe_clear(own, n % 2); }
static inline int if_given(const int *p, int *result) { if (result) *result = 4; return p ? *p : -1; }
FUNCTION(null_arguments) { int r = 0; const int a = if_given(NULL, NULL), b = if_given(n ? primes : NULL, n % 2 ? &r : 0); return a + b + r; }
static inline double trace(int rows, int columns, double a[rows][columns]) { double sum = 0; for (int k = 0; k < rows && k < columns; k++) sum += a[k][k]; return sum + sizeof *a; }
static inline void fill_cube(size_t x, size_t y, int (*cube)[x][y + 1][2]) { y = 0; for (size_t k = 0; k < sizeof *cube / sizeof(int); k++) (&cube[1][0][0][0])[k] = (int)k; cube[0][x - 1][1][1] = 77; }
FUNCTION(variable_rows) { double flat[24]; for (int k = 0; k < 24; k++) flat[k] = k * k; int width = n + 1; double (*rows)[width] = (double (*)[width])flat, (*next)[width] = rows; width = 99; next += 2; next--; ++next; return trace(4, n + 1, rows) + (*next)[0] + (next - rows) + (1 + rows)[1][n] + (&rows[3] - next); }
FUNCTION(variable_types) { int flat[100] = {0}, size = n % 3 + 1; typedef int plane[size][3][2]; fill_cube(size++, 2, (void *)flat); plane *p = (void *)flat; return p[1][size - 2][2][1] + p[0][size - 2][1][1] + sizeof(plane) + sizeof(char[size][n + 1]) + sizeof p[0][0]; }

#define POINTERS(X) \
    X(matrices) X(pointers) X(void_pointers) X(array_parameters) X(memory) X(sorting) X(qualifiers) X(either_space) \
    X(spans) X(linked_lists) X(cursors) X(containers) X(integers_and_back) X(one_past_the_end) X(bytes_of_objects) \
    X(unwritten_strings) X(null_arguments) X(variable_rows) X(variable_types)
/* clang-format on */

TOPIC(run_pointers, POINTERS)

#endif
