/* Small functions in ordinary C, each of one number. They are written as programs are, not as a linter would have them.
 */
#ifndef TESTS_CORPUS_H
#define TESTS_CORPUS_H
#include <sley/sley.h>
SLEY_SOURCE(corpus)

#include <float.h>
#include <iso646.h>
#include <limits.h>
#include <math.h>
#include <stdalign.h>
#include <stddef.h>
#include <stdlib.h>
#include <string.h>

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wconversion"
#pragma GCC diagnostic ignored "-Wsign-conversion"
#pragma GCC diagnostic ignored "-Wsign-compare"
#pragma GCC diagnostic ignored "-Wfloat-conversion"
#pragma GCC diagnostic ignored "-Wint-in-bool-context"
#pragma GCC diagnostic ignored "-Wvla"
#pragma GCC diagnostic ignored "-Wshadow"
#pragma GCC diagnostic ignored "-Wmissing-braces"
#pragma GCC diagnostic ignored "-Wmissing-field-initializers"
#pragma GCC diagnostic ignored "-Wtype-limits"

/* clang-format off */
/* NOLINTBEGIN */
#define CORPUS(X)                                                                                                     \
    X(promotions) X(unsigned_wrap) X(division) X(shifts) X(long_longs) X(conversions) X(booleans) X(characters)       \
    X(sizes) X(enums) X(enum_signs) X(local_enums) X(members) X(elements) X(designated_tables) X(literals)            \
    X(literal_lifetime) X(unions) X(nested_tags) X(anonymous) X(struct_copies) X(matrices) X(pointers) X(void_pointers) \
    X(array_parameters) X(strings) X(memory) X(offsets) X(control) X(jumps) X(duff) X(commas) X(constants)            \
    X(reserved_names) X(integer_types) X(alignment) X(spelled_operators) X(scopes) X(float_rules) X(bit_tricks)       \
    X(sorting) X(qualifiers) X(hidden_enumerators) X(enumerators_again) X(local_tags) X(late_literals)

#define FUNCTION(name) static inline double name(int n)

FUNCTION(promotions) { uint8_t a = 200 + n, b = 100; int8_t c = a; short s = -3; return (a + b) * 1000 + (uint8_t)(a + b) + c * s + ~a; }
FUNCTION(unsigned_wrap) { unsigned u = n; return (u - 5) / 2 + (-1 < u) + (double)(-u >> 28) + (n - 3L < u); }
FUNCTION(division) { return (n - 7) / 2 * 100 + (n - 7) % 3 * 10 + abs(n - 9) + labs(-n * 3L) + 7 / 2 * 2.0; }
FUNCTION(shifts) { return (double)(1ULL << (40 + n) >> 39) + (-64 >> n) + (double)((uint32_t)0x80000001 << n) + ((uint8_t)255 << 4); }
FUNCTION(long_longs) { long long a = 1LL << 40; unsigned long long int b = ~0ULL; long unsigned long c = n; return (double)(a * n + (long long)(b >> 60) + (long long)c) + sizeof a + (LLONG_MAX > a); }
FUNCTION(conversions) { float f = 16777217 + n; double d = -2.7 * n; int i = d; unsigned char c = 3.9 * n; return f + (double)i + c + (long)1e10 / 7; }
FUNCTION(booleans) { bool a = n * 256, b = 0.25 * n; _Bool c = !n; a += b; return a + 2 * b + 4 * c + 8 * (a == true) + (a ? sizeof a : 9); }
FUNCTION(characters) { char c = 'a' + n, high = (char)200; return c - '0' + '\n' + '\x41' + '\101' + '\'' + high + (CHAR_MIN < 0) + (c >= 'c' ? 'y' : 'n'); }
FUNCTION(sizes) { char c = n; short list[5]; (void)list; return sizeof('a') + 10 * sizeof(c < 1) + 100 * sizeof(!c) + sizeof c + sizeof(c + c) + sizeof list + sizeof("abc") + sizeof(1 ? 1 : 2.0) + sizeof((c && c)); }

typedef enum { IDLE, BUSY = 4, DONE } job_state;
enum direction { BACK = -1, STILL, AHEAD, };
enum { FLAG_A = 1 << 0, FLAG_B = 1 << 3 };
static inline job_state after(job_state s) { return s + 1; }
FUNCTION(enums) { job_state s = n, all[3] = {0}; s++; s |= FLAG_B; all[1] = after(BUSY); for (enum direction d = BACK; d <= AHEAD; d++) s += d + 2; return s + all[1] + sizeof s + sizeof DONE; }
FUNCTION(enum_signs) { job_state s = n; enum direction d = n; return (s - 9 < 0) + 2 * (d - 9 < 0) + 4 * (IDLE - 1 < 0) + (s - 9) / 2; }
FUNCTION(local_enums) { enum side { LEFT, RIGHT } side = n % 2; struct { enum { UP = 5, DOWN } way; } step = {DOWN}; switch (side) { case LEFT: return UP; case RIGHT: break; } return step.way; }

typedef struct { int x, y; } point;
typedef struct { point low, high; float weights[3]; char name[4]; } box;
FUNCTION(members) { point p = {.y = n, .x = 2}; box b = {.high.y = 7, .low = {1, n}, .weights[1] = 0.5f, .name = "ab", .high.x = p.y}, c = {.low = p, .weights = {[2] = 3}, .high = {.y = 9},}; return p.x + b.high.y * b.low.y + b.weights[1] + b.weights[2] + b.name[1] + b.high.x + c.low.y + c.weights[2] + c.high.y + c.high.x; }
FUNCTION(elements) { int a[] = {[4] = n, 8, [BUSY - 3] = 5}, grid[3][2] = {[2][1] = 6, [0] = {1, 2}, [2][0] = n}; point ps[3] = {[1].y = 4, [2] = {.x = n}, [1].x = 3}; return sizeof a + a[n] + 10 * a[5] + grid[2][n % 2] + grid[0][1] + grid[1][1] + ps[1].x * ps[1].y + ps[2].x + ps[0].y; }
static const struct rule { double gain; int codes[2]; } rules[] = {[IDLE] = {.gain = 0.5}, [DONE] = {.codes = {3, 4}, .gain = 2}, [2] = {1, {7, 8}}};
FUNCTION(designated_tables) { static const point corners[] = {{.y = 1}, {.x = 2}}; return rules[n].gain + rules[n].codes[1] + corners[n % 2].x + sizeof rules / sizeof *rules; }

static inline int area(const point *p) { return p->x * p->y; }
static inline int total_of(const int *list, int count) { int sum = 0; while (count--) sum += *list++; return sum; }
static inline point mirrored(point p) { return (point){.x = p.y, .y = p.x}; }
FUNCTION(literals) { return area(&(point){n, 3}) + total_of((const int[]){1, 2, n}, 3) + mirrored((point){n, 1}).y + (int[]){5, 6, 7, 8, 9, 10}[n] + (float){n} / 2 + (struct rule){.gain = n}.gain; }
FUNCTION(literal_lifetime) { int *list = (int[3]){n}; point *p = &(point){.y = 2}; for (int k = 0; k < 3; k++) list[k] += total_of((int[]){k, k}, 2); p->x = list[2]; return total_of(list, 3) + area(p); }
FUNCTION(unions) { union { float f; uint32_t bits; unsigned char bytes[4]; } u = {.bits = 0x3f800000u + n}, v = {2.5f}; u.bytes[2] ^= 0x40; return (double)u.f + (v.bits >> 20); }

struct outer { struct inner { int a; union either { int i; float f; } e; } first; struct inner second; };
FUNCTION(nested_tags) { struct inner alone = {n, {4}}; union either e = {.i = 3}; struct outer o = {alone, {2}}; return o.first.a + o.second.a + o.first.e.i + e.i; }
FUNCTION(anonymous) { struct { int tag; union { int i; struct { short low, high; }; }; } v = {0}; v.low = n; v.high = 1; return v.i + v.tag; }
FUNCTION(struct_copies) { box a = {0}, b; a.weights[n % 3] = 4; b = a; a.weights[0] = 9; const point p = n > 2 ? a.low : (point){1, 1}; return b.weights[0] + b.weights[n % 3] + p.x + sizeof b; }
typedef double matrix[2][2];
static inline double determinant(matrix m) { return m[0][0] * m[1][1] - m[0][1] * m[1][0]; }
FUNCTION(matrices) { matrix m = {1, n, 3, 4}; double (*row)[2] = m + 1; (*row)[0] += 1; return determinant(m) + **m; }
FUNCTION(pointers) { int a[6] = {1, 2, 3, 4, 5, 6}, *p = a + n, *q = &a[5], **pp = &p, *none = NULL; **pp += 10; return (q - p) + *p + 2[a] + (p < q) + !none + (none == 0) + q[-1]; }
static inline void *advance(void *start, size_t bytes) { return (char *)start + bytes; }
static inline int first_int(const void *restrict data) { const int *numbers = data; return data != NULL && numbers ? *numbers : -1; }
FUNCTION(void_pointers) { int a[6] = {9, 8, 7, 6, 5, 4}; int *p = advance(a, n * sizeof *a); void *nothing = NULL; return *p + first_int(a) + first_int(nothing) + !nothing + *(int *)(void *)&n; }
static inline int weigh(int count, const int list[count], int scale[static restrict 1]) { return list[count - 1] * scale[0]; }
FUNCTION(array_parameters) { const int list[] = {2, 3, 5, 7, 11, 13}; return weigh(n + 1, list, &n); }
static inline int length_of(const char *text) { int k = 0; while (text[k]) k++; return k; }
FUNCTION(strings) { char word[] = "he" "llo", padded[8] = "ab"; const char *digits = n % 2 ? "0123456" : "abcdefg"; word[n % 5] = 0; return length_of(word) + 10 * length_of("four") + digits[n] + padded[n] + "xyz"[n % 3]; }
FUNCTION(memory) { float f = n; uint32_t bits; point ps[2]; memcpy(&bits, &f, sizeof bits); memset(ps, 0, sizeof ps); memcpy(&ps[1].y, &n, sizeof n); return (bits >> 16) + ps[0].x + ps[1].y; }
FUNCTION(offsets) { return offsetof(box, weights) + offsetof(box, high.y) * n + offsetof(struct rule, codes); }
FUNCTION(control) { int sum = 0; for (int a = 0, b = 9; a < b; a++, b--) { if (a == n) continue; else if (a == 4) break; do sum += b; while (sum % 3); } switch (n) { case 0: sum++; /* fall through */ case 1: sum *= 2; break; default: sum = -sum; } return sum; }
FUNCTION(jumps) { int k = 0; again: if (++k < n) goto again; if (n == 3) goto end; int late = 5; k += late; end: return k; }
FUNCTION(duff) { int count = n + 1, sum = 0, turns = (count + 1) / 2; switch (count % 2) { case 0: do { sum += 2; /* fall through */ case 1: sum += 3; } while (--turns > 0); } return sum; }
FUNCTION(commas) { int a = n, b = (a++, a * 2), c = a > 2 ? b++, 7 : 8; c += a && b++; a = b = c; a <<= 1; a %= 5; return a * 100 + b * 10 + c; }
static const double radius = 1.5;
static const float halves[] = {0.5f, 1.5f, 0x1p-2f};
FUNCTION(constants) { return radius * halves[n % 3] + 017 + 0xfU + 1e2f + .5 + 5. + INT32_C(3) + (UINT64_MAX > 0) + FLT_MANT_DIG + DBL_EPSILON * 0x1p52; }
static inline int step(int this, int class) { return this > class; }
FUNCTION(reserved_names) { int new = n, delete = 2, local = 3, global = 4, kernel = 5, half = 6, private = 7, float3 = 8, uint = 9, constant = 1, dot = 2, min = 3, threadIdx = 4, namespace = 5; return step(new, delete) + local + global + kernel + half + private + float3 + uint + constant + dot + min + threadIdx + namespace; }
FUNCTION(integer_types) { int_fast16_t a = n; uint_least8_t b = 250 + n * 2; int_fast8_t c = -n; ptrdiff_t d = -1; size_t e = d; intmax_t f = INT16_MIN; return sizeof a + a + b + c + (e == SIZE_MAX) + f + sizeof(uintptr_t) + sizeof(int_least32_t); }
struct padded { char c; alignas(16) int i; };
_Static_assert(sizeof(struct padded) == 32, "alignment is kept");
FUNCTION(alignment) { _Static_assert(alignof(double) == 8, "as on the host"); return _Alignof(struct padded) * n + alignof(sley_float4) + sizeof(sley_float3); }
FUNCTION(spelled_operators) { return (n > 1 and not(n == 3)) + 2 * (n == 0 or n not_eq 5) + (n bitand 2) + (n xor 1) + compl n; }
FUNCTION(scopes) { typedef short number; number sum = n; { struct rule { char only; } r = {2}; sum += r.only + sizeof r; } for (int k = 0; k < 2; k++) { static const int step_of[] = {10, 20}; sum += step_of[k]; } return sum; }
FUNCTION(float_rules) { volatile float tenth = 0.1f; float third = 1.0f / 3; return (tenth == 0.1) + (double)(float)(tenth * 10) + sqrt(third) + (n / 2 == n / 2.0) + (-0.0 == 0) + (float)sizeof(tenth * 2.0) + fabs((double)(-n)); }
FUNCTION(bit_tricks) { uint32_t v = 0x9e3779b9u * (n + 1); v -= v >> 1 & 0x55555555; v = (v & 0x33333333) + (v >> 2 & 0x33333333); uint64_t w = (uint64_t)v * v; return (((v + (v >> 4)) & 0x0f0f0f0f) * 0x01010101 >> 24) + (double)((w << 7 | w >> 57) % 1000); }
static inline void swap(int *a, int *b) { const int t = *a; *a = *b; *b = t; }
FUNCTION(sorting) { int a[] = {5, n, 9, -2, 3}; for (size_t i = 1; i < sizeof a / sizeof a[0]; ++i) for (size_t j = i; j > 0 && a[j - 1] > a[j]; --j) swap(a + j, a + j - 1); return a[1] * 100 + a[2] * 10 + a[3]; }
FUNCTION(qualifiers) { register int r = n; auto int a = 2; volatile int v = 3; int const *const restrict p = &a; signed s = -1; long int unsigned u = 4; return r + *p + v + s + u; }
enum { FIRST_SLOT = 1, NEXT_SLOT = FIRST_SLOT + 1 };
FUNCTION(hidden_enumerators) { enum { FIRST_SLOT = 3, LAST_SLOT = FIRST_SLOT + 2 }; int a[6] = {[FIRST_SLOT] = 7, [NEXT_SLOT] = 8, [LAST_SLOT] = 9}; return a[n]; }
FUNCTION(enumerators_again) { static const struct row { int gain; } rows[] = {{1}, {2}}; int a[6] = {[FIRST_SLOT] = 7}; return a[n] + rows[n % 2].gain; }
FUNCTION(local_tags) { struct rule { char low, high; }; static const struct rule spans[] = {{1, 2}, {3, 4}}; static const struct row { char gain; } rows[] = {{5}, {6}}; return spans[n % 2].high + sizeof spans + rows[n % 2].gain; }
FUNCTION(late_literals) { int sum = 0; if (n < 2) { sum = 1; } else if (area(&(point){n, 2}) < 8) sum = length_of((const char[]){"abc"}); do { sum++; } while (sum < area(&(point){n, 1})); return sum; }
/* NOLINTEND */
/* clang-format on */

#pragma GCC diagnostic pop

#define NUMBER_OF(name) name##_number,
enum { CORPUS(NUMBER_OF) FUNCTIONS };

static inline double run_function(int which, int n)
{
#define CASE_OF(name)   \
    case name##_number: \
        return name(n);
    switch (which) {
        CORPUS(CASE_OF)
    default:
        return 0;
    }
}

SLEY_KERNEL(run_corpus, (which, n), out(double, 2, results))
{
    sley_at(results, which, n) = run_function((int)which, (int)n);
}

#endif
