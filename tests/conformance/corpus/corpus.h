/* The corpus: small functions in ordinary C, each of a number from 0 to 5, in a header for each topic. They are written
 * as programs are, not as a linter would have them, so each header turns warnings off by calling itself the system's.
 */
#ifndef TESTS_CORPUS_H
#define TESTS_CORPUS_H
#pragma GCC system_header
#include <sley/sley.h>
SLEY_SOURCE(corpus)

#include <assert.h>
#include <float.h>
#include <iso646.h>
#include <limits.h>
#include <math.h>
#include <stdalign.h>
#include <stddef.h>
#include <stdlib.h>
#include <string.h>

#define FUNCTION(name) static __attribute__((noinline)) double name(int n)

#define RESULT_OF(name)    \
    if (which == number++) \
        sley_at(results, which, n) = name((int)n);

/* A kernel that calls each function of the list with each number. */
#define TOPIC(kernel, LIST)                                    \
    SLEY_KERNEL(kernel, (which, n), inout(double, 2, results)) \
    {                                                          \
        int number = 0;                                        \
        LIST(RESULT_OF)                                        \
    }

/* clang-format off */
typedef enum { IDLE, BUSY = 4, DONE } job_state;
typedef struct { int x, y; } point;
typedef struct { point low, high; float weights[3]; char name[4]; } box;
static const struct rule { double gain; int codes[2]; } rules[] = {[IDLE] = {.gain = 0.5}, [DONE] = {.codes = {3, 4}, .gain = 2}, [2] = {1, {7, 8}}};
static inline int area(const point *p) { return p->x * p->y; }
static inline int total_of(const int *list, int count) { int sum = 0; while (count--) sum += *list++; return sum; }
static inline int length_of(const char *text) { int k = 0; while (text[k]) k++; return k; }
/* clang-format on */

#endif
