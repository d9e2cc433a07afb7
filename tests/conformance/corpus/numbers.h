/* Integers, reals, conversions and enums. */
#ifndef TESTS_CORPUS_NUMBERS_H
#define TESTS_CORPUS_NUMBERS_H
#pragma GCC system_header
#include "corpus.h"
SLEY_SOURCE(corpus_numbers)

/* clang-format off */
FUNCTION(promotions) { uint8_t a = 200 + n, b = 100; int8_t c = a; short s = -3; return (a + b) * 1000 + (uint8_t)(a + b) + c * s + ~a; }
FUNCTION(unsigned_wrap) { unsigned u = n; return (u - 5) / 2 + (-1 < u) + (double)(-u >> 28) + (n - 3L < u); }
FUNCTION(division) { return (n - 7) / 2 * 100 + (n - 7) % 3 * 10 + abs(n - 9) + labs(-n * 3L) + 7 / 2 * 2.0; }
FUNCTION(shifts) { return (double)(1ULL << (40 + n) >> 39) + (-64 >> n) + (double)((uint32_t)0x80000001 << n) + ((uint8_t)255 << 4); }
FUNCTION(long_longs) { long long a = 1LL << 40; unsigned long long int b = ~0ULL; long unsigned long c = n; return (double)(a * n + (long long)(b >> 60) + (long long)c) + sizeof a + (LLONG_MAX > a); }
FUNCTION(conversions) { float f = 16777217 + n; double d = -2.7 * n; int i = d; unsigned char c = 3.9 * n; return f + (double)i + c + (long long)1e10 / 7; }
FUNCTION(booleans) { bool a = n * 256, b = 0.25 * n; _Bool c = !n; a += b; return a + 2 * b + 4 * c + 8 * (a == true) + (a ? sizeof a : 9); }
FUNCTION(sizes) { char c = n; short list[5]; (void)list; return sizeof('a') + 10 * sizeof(c < 1) + 100 * sizeof(!c) + sizeof c + sizeof(c + c) + sizeof list + sizeof("abc") + sizeof(1 ? 1 : 2.0) + sizeof((c && c)); }
enum direction { BACK = -1, STILL, AHEAD, };
enum { FLAG_A = 1 << 0, FLAG_B = 1 << 3 };
static inline job_state after(job_state s) { return s + 1; }
FUNCTION(enums) { job_state s = n, all[3] = {0}; s++; s |= FLAG_B; all[1] = after(BUSY); for (enum direction d = BACK; d <= AHEAD; d++) s += d + 2; return s + all[1] + sizeof s + sizeof DONE; }
FUNCTION(enum_signs) { job_state s = n; enum direction d = n; return (s - 9 < 0) + 2 * (d - 9 < 0) + 4 * (IDLE - 1 < 0) + (s - 9) / 2; }
FUNCTION(local_enums) { enum side { LEFT, RIGHT } side = n % 2; struct { enum { UP = 5, DOWN } way; } step = {DOWN}; switch (side) { case LEFT: return UP; case RIGHT: break; } return step.way; }
static const double radius = 1.5;
static const float halves[] = {0.5f, 1.5f, 0x1p-2f};
FUNCTION(constants) { return radius * halves[n % 3] + 017 + 0xfU + 1e2f + .5 + 5. + INT32_C(3) + (UINT64_MAX > 0) + FLT_MANT_DIG + DBL_EPSILON * 0x1p52; }
FUNCTION(integer_types) { int_fast16_t a = n; uint_least8_t b = 250 + n * 2; int_fast8_t c = -n; ptrdiff_t d = -1; size_t e = d; intmax_t f = INT16_MIN; return sizeof a + a + b + c + (e == SIZE_MAX) + f + sizeof(uintptr_t) + sizeof(int_least32_t); }
FUNCTION(float_rules) { volatile float tenth = 0.1f; float third = 1.0f / 3; return (tenth == 0.1) + (double)(float)(tenth * 10) + sqrt(third) + (n / 2 == n / 2.0) + (-0.0 == 0) + (float)sizeof(tenth * 2.0) + fabs((double)(-n)); }
FUNCTION(bit_tricks) { uint32_t v = 0x9e3779b9u * (n + 1); v -= v >> 1 & 0x55555555; v = (v & 0x33333333) + (v >> 2 & 0x33333333); uint64_t w = (uint64_t)v * v; return (((v + (v >> 4)) & 0x0f0f0f0f) * 0x01010101 >> 24) + (double)((w << 7 | w >> 57) % 1000); }

enum top_bit { LOW_BIT = 1, TOP_BIT = 0x80000000u };
enum wide { NARROW = -1, WIDE = 1LL << 40 };
enum __attribute__((packed)) tiny { TINY_A, TINY_B = 200 };
FUNCTION(wide_enums) { enum top_bit t = n % 2 ? TOP_BIT : LOW_BIT; enum wide w = n ? WIDE : NARROW; enum tiny s = TINY_B + 20 * n; return (double)t + (t > 0) + w + sizeof w + s + sizeof s + sizeof TINY_A; }
FUNCTION(real_conditions) { float f = 0.25f * n; double d = n % 2 ? -0.0 : NAN; return (f ? 1 : 2) + 4 * !f + 8 * (f && d) + 16 * (d || 0) + 32 * (bool)d + (d ? 64 : 0); }
FUNCTION(narrow_updates) { uint8_t a = 250; int8_t b = -128; short c = 300; bool d = 0; a += n * 3; b -= n; c *= 1.5 * n; d += 0.5; d--; a >>= 1; b /= -1; int e = 7; e *= 0.5 * n; return a + 256 * b + 65536.0 * c + d + e; }
FUNCTION(wide_conversions) { uint64_t big = UINT64_MAX - 1024 * n; long long exact = (1LL << 53) + n; return (double)(float)big / 0x1p60 + (uint64_t)(1e19 + 4096.0 * n) % 1000 + ((double)exact - 0x1p53) + (float)(exact + (1LL << 29)) / 0x1p30 + (unsigned)(4e9f + n); }
FUNCTION(literal_types) { return sizeof 2147483647 + 10 * sizeof 2147483648 + 100 * sizeof 0xffffffff + (-1 < 0xffffffff) + 2 * (-1 < 4294967295) + 0b101 * n + 0x.8p1 + (1.1f == 1.1) + (double)0.1L; }
FUNCTION(builtin_bits) { const unsigned v = 0x00f0f000u << n; const uint64_t w = (uint64_t)v << 20; return __builtin_popcount(v) + 3 * __builtin_clz(v) + 5 * __builtin_ctz(v) + 7 * __builtin_clzll(w) + 11 * __builtin_ctzl(w) + __builtin_ffs(n) + __builtin_parity(n) + (double)__builtin_bswap32(v) + __builtin_bswap64(w) % 1009; }

#define NUMBERS(X) \
    X(promotions) X(unsigned_wrap) X(division) X(shifts) X(long_longs) X(conversions) X(booleans) X(sizes) X(enums) \
    X(enum_signs) X(local_enums) X(constants) X(integer_types) X(float_rules) X(bit_tricks) X(wide_enums) \
    X(real_conditions) X(narrow_updates) X(wide_conversions) X(literal_types) X(builtin_bits)
/* clang-format on */

TOPIC(run_numbers, NUMBERS)

#endif
