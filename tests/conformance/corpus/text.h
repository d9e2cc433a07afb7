/* Characters, strings and names. */
#ifndef TESTS_CORPUS_TEXT_H
#define TESTS_CORPUS_TEXT_H
#pragma GCC system_header
#include "corpus.h"
SLEY_SOURCE(corpus_text)

/* clang-format off */
FUNCTION(characters) { char c = 'a' + n, high = (char)200; return c - '0' + '\n' + '\x41' + '\101' + '\'' + high + (CHAR_MIN < 0) + (c >= 'c' ? 'y' : 'n'); }
FUNCTION(strings) { char word[] = "he" "llo", padded[8] = "ab"; const char *digits = n % 2 ? "0123456" : "abcdefg"; word[n % 5] = 0; return length_of(word) + 10 * length_of("four") + digits[n] + padded[n] + "xyz"[n % 3]; }
static inline int step(int this, int class) { return this > class; }
FUNCTION(reserved_names) { int new = n, delete = 2, local = 3, global = 4, kernel = 5, half = 6, private = 7, float3 = 8, uint = 9, constant = 1, dot = 2, min = 3, threadIdx = 4, namespace = 5; return step(new, delete) + local + global + kernel + half + private + float3 + uint + constant + dot + min + threadIdx + namespace; }
FUNCTION(spelled_operators) { return (n > 1 and not(n == 3)) + 2 * (n == 0 or n not_eq 5) + (n bitand 2) + (n xor 1) + compl n; }

FUNCTION(escapes) { const char text[] = "\a\e\0017\x7f\xff" "f\?\"\\ ?" "?/ %d"; return sizeof text + text[n] + 3 * text[n + 6] + 'ab' + '\0' + '\377'; }
FUNCTION(exact_strings) { const char tight[3] = "abc", braced[] = {"de"}, rows[][4] = {"f", "ghi"}; unsigned char high[] = "\x80\xfe"; signed char low[4] = "\x80"; return tight[n % 3] + sizeof braced + rows[n % 2][1] + high[n % 2] + low[n % 4] + sizeof rows + (*&"xy")[1]; }
FUNCTION(wide_text) { const wchar_t *w = L"aé€😀"; const unsigned short u[] = u"é😀" "z"; const unsigned big[] = U"\U0001F600\u20ac"; return w[n % 5] + u[n % 5] + big[n % 3] + sizeof u + L'é' + u'€' + U'😀' + sizeof(u'a') + u8"é€"[n] + sizeof L"ab"; }
typedef struct { double größe, 重さ; } Maß;
static const double π = 3.25;
static inline double fläche(Maß m) { return π * m.größe + m.重さ; }
FUNCTION(names_beyond_ascii) { const Maß $m = {n, 2}; int \u00e9t\u00e9 = 3, _under = 4, __twice = 5, under_ = 6; goto später; später: return fläche($m) + été + _under + __twice + under_; }
FUNCTION(same_names) { struct x { int x; } x = {n}; int x_ = 2, x_2 = 3; { int x = 4; x_ += x; { typedef int x; x x_2 = 5; x_ += x_2; } } x: return x.x + x_ + x_2; }
FUNCTION(function_names) { return sizeof __func__ + __func__[n]; }

#define TEXT(X) \
    X(characters) X(strings) X(reserved_names) X(spelled_operators) X(escapes) X(exact_strings) X(wide_text) \
    X(names_beyond_ascii) X(same_names) X(function_names)
/* clang-format on */

TOPIC(run_text, TEXT)

#endif
