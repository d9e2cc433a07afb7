/* Structs, unions, bit-fields and their layout. */
#ifndef TESTS_CORPUS_STRUCTS_H
#define TESTS_CORPUS_STRUCTS_H
#pragma GCC system_header
#include "corpus.h"
SLEY_SOURCE(corpus_structs)

/* clang-format off */
FUNCTION(unions) { union { float f; uint32_t bits; unsigned char bytes[4]; } u = {.bits = 0x3f800000u + n}, v = {2.5f}; u.bytes[2] ^= 0x40; return (double)u.f + (v.bits >> 20); }
struct outer { struct inner { int a; union either { int i; float f; } e; } first; struct inner second; };
FUNCTION(nested_tags) { struct inner alone = {n, {4}}; union either e = {.i = 3}; struct outer o = {alone, {2}}; return o.first.a + o.second.a + o.first.e.i + e.i; }
FUNCTION(anonymous) { struct { int tag; union { int i; struct { short low, high; }; }; } v = {0}; v.low = n; v.high = 1; return v.i + v.tag; }
FUNCTION(struct_copies) { box a = {0}, b; a.weights[n % 3] = 4; b = a; a.weights[0] = 9; const point p = n > 2 ? a.low : (point){1, 1}; return b.weights[0] + b.weights[n % 3] + p.x + sizeof b; }
FUNCTION(offsets) { return offsetof(box, weights) + offsetof(box, high.y) * n + offsetof(struct rule, codes); }
struct padded { char c; alignas(16) int i; };
_Static_assert(sizeof(struct padded) == 32, "alignment is kept");
FUNCTION(alignment) { _Static_assert(alignof(double) == 8, "as on the host"); return _Alignof(struct padded) * n + alignof(sley_float4) + sizeof(sley_float3); }
FUNCTION(local_tags) { struct rule { char low, high; }; static const struct rule spans[] = {{1, 2}, {3, 4}}; static const struct row { char gain; } rows[] = {{5}, {6}}; return spans[n % 2].high + sizeof spans + rows[n % 2].gain; }

struct flags { unsigned a : 3; int b : 5; unsigned : 2; bool c : 1; int : 0; signed char d : 4; uint64_t e : 40; int64_t f : 24; job_state g : 3; };
FUNCTION(bit_fields) { struct flags v = {n + 5, n - 18, n, -n, 0xfffffffff0UL + n, -n, DONE}; v.a++; v.b *= 3; v.d ^= 9; v.e += 12; return v.a + 10 * v.b + 1000 * v.c + v.d + (double)v.e + v.f + v.g + sizeof v; }
FUNCTION(bit_field_values) { struct flags v = {0}, *p = &v; const int cut = (p->a = 13 + n), before = p->b--, after = --p->a; return cut + 10 * before + 100 * after + (v.a - 9 < 0) + (v.c = 0.5) + (n ? v.a : -1) / 2 + sizeof(v.a + 0); }
FUNCTION(bit_field_bytes) { union { struct { unsigned fraction : 23, exponent : 8, sign : 1; } parts; float real; } u = {.real = -1.5f * n}; u.parts.exponent += 2; u.parts.sign = n & 1; return (double)u.real + u.parts.fraction; }
static const struct flags presets[] = {{1, -2, 1, -3, 1ULL << 39, -5, BUSY}, {.b = 15, .f = 1 << 22}};
FUNCTION(bit_field_tables) { const struct flags *p = &presets[n % 2], copy = *p; return p->a + p->b + copy.d + (double)p->e + copy.f + p->g; }
struct __attribute__((packed)) header { char kind; int length; short parts[3]; double weight; point where; };
FUNCTION(packed) { struct header h[2] = {{1, n, {2, 3, 4}, 0.5, {5, 6}}}, *p = &h[n % 2]; h[1] = h[0]; p->length += 7; p->parts[n % 3]++; p->where = (point){p->where.y, n}; const point w = p->where; return sizeof h + p->length + p->parts[1] + p->weight + w.x * w.y + ((char *)h)[1] + offsetof(struct header, weight); }
static const struct header headers[] = {{1, 2, {3, 4, 5}, 6.5, {7, 8}}, {9, 10, {11}, 12.5, {13, 14}}};
FUNCTION(packed_tables) { const struct header *p = headers + n % 2; return p->length + p->parts[n % 3] + p->weight + p->where.y; }
struct __attribute__((packed)) linked { char tag; const int *list; struct header inner[2]; struct flags bits; union { float real; char low; } either; volatile long count; };
FUNCTION(packed_nests) { const int own[] = {3, 4, 5}; struct { char c; struct linked l; int after; } s = {1, {2, own, {[1] = headers[n % 2]}, presets[0], {1.5f}}, 9}; struct linked *p = &s.l; int length; p->list += n % 3; p->inner[n % 2].where.y -= n - 1; p->bits.b += n; p->count = 3; p->count <<= n; p->inner[0].where = p->inner[1].where; memcpy(&length, &p->inner[1].length, sizeof length); const char *kind = &p->inner[1].kind; return sizeof s + *p->list + p->inner[0].where.y + p->bits.b + p->either.real + p->either.low + p->count + length + *kind + s.after; }
#pragma pack(push, 2)
struct by_two { char c; long long l; unsigned bits : 20, more : 20; float f; };
#pragma pack(pop)
struct one_member { char c; int i __attribute__((packed)); double d; };
FUNCTION(pragma_pack) { struct by_two t[2] = {[1] = {1, n, 3, 4, 5}}; struct one_member m = {1, n, 2}; t[0] = t[1]; t[n % 2].l <<= 33; return sizeof t + _Alignof(struct by_two) + (double)t[1].l + t[n % 2].more + t[0].f + sizeof m + m.i; }
typedef struct __attribute__((aligned(32))) { float x; } lonely;
typedef int aligned_int __attribute__((aligned(16)));
FUNCTION(aligned) { lonely pair[2] = {{1}, {n}}; _Alignas(64) char line[3] = {n}; struct { char c; aligned_int i; } s = {1, 2}; return sizeof pair + (uintptr_t)&pair[n % 2] % 32 + (uintptr_t)line % 64 + line[0] + pair[1].x + sizeof s + s.i + __alignof__(line) + __alignof__(s.i); }
typedef union { double real; uint32_t halves[2]; struct { char tag; short small; } parts; } cell;
static inline cell negated(cell c) { c.halves[1] ^= 1u << 31; return c; }
static const cell cells[] = {{1.5}, {.halves = {0, 0x40000000}}, {.parts = {3, 4}}};
FUNCTION(union_values) { const cell c = negated(cells[n % 2]); return c.real + negated((cell){n}).real + cells[2].parts.small + sizeof(cell); }
static inline box box_of(int n) { return (box){.weights = {1, 2, n}, .name = "abc"}; }
FUNCTION(returned_arrays) { box a, b; return box_of(n).weights[n % 3] + *box_of(1).name + (a = b = box_of(n)).weights[2] + (n ? box_of(5) : box_of(6)).weights[2]; }
struct empty {};
FUNCTION(empty_structs) { struct { char a; struct empty e; char b; int none[0]; } s = {1, {}, n}; struct empty x = s.e; s.e = x; return sizeof s + sizeof x + s.b; }
struct message { int count; short items[]; };
static inline int last_item(const struct message *m) { return m->items[m->count - 1] + *m->items; }
FUNCTION(flexible_members) { union { struct message m; char room[32]; } u = {.room = {0}}; u.m.count = n + 1; for (int k = 0; k <= n; k++) u.m.items[k] = k * k + 1; const short *p = u.m.items; return last_item(&u.m) + p[n / 2] + sizeof u.m + offsetof(struct message, items[2]) + (*&u.m.items)[0]; }
struct __attribute__((packed)) packet { char count; int items[]; };
FUNCTION(packed_flexible_members) { union { struct packet p; char room[32]; long aligned; } u = {.room = {0}}; struct packet *p = &u.p; int last; for (int k = 0; k <= n; k++) p->items[k] = k * k + 300; p->items[n / 2] += 2; memcpy(&last, &p->items[n], sizeof last); return last + u.p.items[n / 2] + *p->items + u.room[2] + sizeof *p + sizeof p->items[0]; }

#define STRUCTS(X) \
    X(unions) X(nested_tags) X(anonymous) X(struct_copies) X(offsets) X(alignment) X(local_tags) X(bit_fields) \
    X(bit_field_values) X(bit_field_bytes) X(bit_field_tables) X(packed) X(packed_tables) X(pragma_pack) X(aligned) \
    X(union_values) X(returned_arrays) X(empty_structs) X(flexible_members) X(packed_nests) X(packed_flexible_members)
/* clang-format on */

TOPIC(run_structs, STRUCTS)

#endif
