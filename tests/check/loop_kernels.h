/* Loops whose turns are not independent, and ones that only look so. Each case has one line. */
#ifndef TESTS_LOOP_KERNELS_H
#define TESTS_LOOP_KERNELS_H
#include <math.h>
#include <sley/sley.h>
SLEY_SOURCE(loop_kernels)

/* clang-format off */
/* NOLINTBEGIN: the mistakes are the point. */
#pragma GCC system_header
static inline int plus(int a, int b) { return a + b; }
static inline int larger(int a, int b) { if (a > b) return a; return b; }
static inline void add_to(int *total, int term) { *total += term; }
static inline int total_of(const int *row, sley_index n) { int s = 0; sley_for(k, 0, n, sum(s)) s += row[k]; return s; }
enum { LINE_OF_SHIFT = __LINE__ + 1 };
static inline void shift(int *row, sley_index n) { sley_for(k, 1, n) row[k - 1] = row[k] + 10; }

enum {
    /* Independent. */
    OWN_ELEMENT, SUM, SUM_IN_STEPS, SUM_BY_HELPER, SUM_BY_ADDRESS, SUM_AND_MAXIMUM, MAXIMUM_BY_IF, MAXIMUM_BY_HELPER,
    MINIMUM_BY_CHOICE, ANY, SCRATCH, SCRATCH_ARRAY, FILL_ARRAY, ONE_WRITER, CONTINUE, INNER_BREAK, ATOMICS, NESTED_SUM,
    NESTED_ROWS, HELPERS_LOOP, TWO_PASSES, BREAK_NOT_TAKEN, CONTRIBUTE,

    /* Not. */
    PREFIX, ANTIDEPENDENCE, SAME_ELEMENT, UNNAMED_SUM, CARRIED, READ_THEN_OVERWRITTEN, LAST_VALUE, LOCAL_ARRAY,
    THROUGH_ADDRESS, RUNNING_SUM, SCALED_SUM, TESTED_SUM, REPLACED_SUM, SUM_AS_INDEX, RUNNING_MAXIMUM, PLACE_OF_MAXIMUM,
    COUNT_OF_MAXIMA, MARK_MAXIMA, WRONG_DIRECTION, ADDED_MAXIMUM, BREAK, RETURN, GOTO, CHANGED_COUNTER, INNER_UNNAMED,
    OUTER_UNNAMED, OUTER_ELEMENT, IN_HELPER
};

enum { COLUMNS = 6, LINE_OF_CASES = __LINE__ + 6 };
SLEY_KERNEL(use_loops, (r), inout(int, 2, y), in(int, 2, x), inout(int, 1, results), value(int, how), sum(int, all))
{
    int s = 0, t = 0, top = -1, local[COLUMNS] = {0}, kept = 0;
    const sley_index n = sley_size(x, 1);
    switch (how) {
    case OWN_ELEMENT: sley_for(k, 0, n) sley_at(y, r, k) += sley_at(x, r, k); s = sley_at(y, r, 2); break;
    case SUM: s = 100; sley_for(k, 0, n, sum(s)) s += sley_at(x, r, k); break;
    case SUM_IN_STEPS: sley_for(k, 0, n, sum(s)) { t = s + 2; s = k % 2 ? t - 1 : (int)fma(k, 2, t); } break;
    case SUM_BY_HELPER: sley_for(k, 0, n, sum(s)) s = plus(sley_at(x, r, k), s); break;
    case SUM_BY_ADDRESS: sley_for(k, 0, n, sum(kept)) add_to(&kept, sley_at(x, r, k)); s = kept; break;
    case SUM_AND_MAXIMUM: sley_for(k, 0, n, sum(s), maximum(top)) { s++; top = (int)fmax(top, sley_at(x, r, k)); } s *= top; break;
    case MAXIMUM_BY_IF: sley_for(k, 0, n, maximum(top)) if (sley_at(x, r, k) > top) { const sley_index at = k; top = sley_at(x, r, at); } s = top; break;
    case MAXIMUM_BY_HELPER: sley_for(k, 0, n, maximum(top)) top = larger(top, sley_at(x, r, k)); s = top; break;
    case MINIMUM_BY_CHOICE: s = 99; sley_for(k, 0, n, minimum(s)) s = sley_at(x, r, k) < s ? sley_at(x, r, k) : s; break;
    case ANY: sley_for(k, 0, n, maximum(s), maximum(t)) { s |= sley_at(x, r, k) > 4; if (k > 1) t = 1; } s += t; break;
    case SCRATCH: sley_for(k, 0, n) { t = sley_at(x, r, k); t *= 2; sley_at(y, r, k) = t; } t = 1; s = t + sley_at(y, r, 2); break;
    case SCRATCH_ARRAY: sley_for(k, 0, n, sum(s)) { local[0] = (int)k; add_to(local, 1); s += local[0] + local[1]; } break;
    case FILL_ARRAY: sley_for(k, 0, n) local[k] = sley_at(x, r, k); s = local[4]; break;
    case ONE_WRITER: sley_for(k, 0, n) if (sley_at(x, r, k) == 9) s = (int)k; break;
    case CONTINUE: sley_for(k, 0, n, sum(s)) { if (k % 2) continue; s += sley_at(x, r, k); } break;
    case INNER_BREAK: sley_for(k, 0, n, sum(s)) for (int j = 0;; j++) { if (j == k) break; s++; } break;
    case ATOMICS: sley_for(k, 0, n) sley_atomic_add(&sley_at(y, r, 0), 2); s = sley_at(y, r, 0); break;
    case NESTED_SUM: sley_for(k, 0, n, sum(s)) sley_for(j, 0, k, sum(s)) s += sley_at(x, r, j); break;
    case NESTED_ROWS: sley_for(k, 0, n, maximum(top)) { t = 0; sley_for(j, 0, k, sum(t)) t += 2; top = larger(top, t); } s = top; break;
    case HELPERS_LOOP: sley_for(k, 0, 3, sum(s)) s += total_of(&sley_at(x, r, 0), k); break;
    case TWO_PASSES: sley_for(k, 0, n) sley_at(y, r, k) = (int)k; sley_for(k, 1, n, sum(s)) s += sley_at(y, r, k - 1); break;
    case BREAK_NOT_TAKEN: sley_for(k, 0, n, sum(s)) { if (sley_at(x, r, k) < 0) break; s++; } break;
    case CONTRIBUTE: sley_for(k, 0, n) sley_contribute(all, 1); break;
    case PREFIX: sley_for(k, 1, n) sley_at(y, r, k) = sley_at(y, r, k - 1) + 1; break;
    case ANTIDEPENDENCE: sley_for(k, 1, n) sley_at(y, r, k - 1) = sley_at(y, r, k) + 1; break;
    case SAME_ELEMENT: sley_for(k, 0, n) if (k == 1 || k == 4) sley_at(y, r, 3) = (int)k; break;
    case UNNAMED_SUM: sley_for(k, 0, n) s += sley_at(x, r, k); break;
    case CARRIED: sley_for(k, 0, n) { if (k % 3 == 0) t = (int)k; sley_at(y, r, k) = t; } break;
    case READ_THEN_OVERWRITTEN: sley_for(k, 0, n) if (k == 0) sley_at(y, r, k) = t; else t = 1; break;
    case LAST_VALUE: sley_for(k, 2, n) t = sley_at(x, r, k); s = t; break;
    case LOCAL_ARRAY: sley_for(k, 1, n) local[k] = local[k - 1] + 1; break;
    case THROUGH_ADDRESS: sley_for(k, 0, n) add_to(&kept, 1); break;
    case RUNNING_SUM: sley_for(k, 0, n, sum(s)) sley_at(y, r, k) = s += sley_at(x, r, k); break;
    case SCALED_SUM: sley_for(k, 0, n, sum(s)) s = 2 * s + 1; break;
    case TESTED_SUM: sley_for(k, 0, n, sum(s)) if (s < 10) s += 3; break;
    case REPLACED_SUM: sley_for(k, 0, n, sum(s)) s = sley_at(x, r, k); break;
    case SUM_AS_INDEX: sley_for(k, 0, n, sum(s)) sley_at(y, r, s++) = 1; break;
    case RUNNING_MAXIMUM: sley_for(k, 0, n, maximum(top)) { top = larger(top, sley_at(x, r, k)); sley_at(y, r, k) = top; } break;
    case PLACE_OF_MAXIMUM: sley_for(k, 0, n, maximum(top)) if (sley_at(x, r, k) > top) { top = sley_at(x, r, k); t = (int)k; } s = t; break;
    case COUNT_OF_MAXIMA: sley_for(k, 0, n, maximum(top), sum(s)) if (sley_at(x, r, k) > top) { top = sley_at(x, r, k); s++; } break;
    case MARK_MAXIMA: sley_for(k, 0, n, maximum(top)) if (sley_at(x, r, k) > top) { top = sley_at(x, r, k); sley_at(y, r, k) = 1; } break;
    case WRONG_DIRECTION: sley_for(k, 0, n, minimum(top)) top = larger(top, sley_at(x, r, k)); break;
    case ADDED_MAXIMUM: sley_for(k, 0, n, maximum(top)) top += sley_at(x, r, k); break;
    case BREAK: sley_for(k, 0, n) if (k == 3) break; break;
    case RETURN: sley_for(k, 0, n) if (k == 4) return; break;
    case GOTO: sley_for(k, 0, n) sley_for(j, 0, n) if (j == 2) goto done; break;
    case CHANGED_COUNTER: sley_for(k, 0, n) if (k == 1) k++; break;
    case INNER_UNNAMED: sley_for(k, 0, n, sum(s)) sley_for(j, 0, n) s++; break;
    case OUTER_UNNAMED: sley_for(k, 0, n) sley_for(j, 0, k + 2, sum(s)) s++; break;
    case OUTER_ELEMENT: sley_for(k, 0, n) sley_for(j, 0, k) if (k > 3 || j == 9) sley_at(y, r, j) = (int)k; break;
    case IN_HELPER: shift(&sley_at(y, r, 0), n); break;
    }
done:
    sley_at(results, r) = s;
}

SLEY_TILE_KERNEL(loop_in_tile, (t), (4), inout(int, 2, y), value(int, step))
{
    sley_phase(x)
        sley_for(k, 0, COLUMNS - 1)
            sley_at(y, 4 * t + x, k) = sley_at(y, 4 * t + x, k + step) + 1;
}
/* NOLINTEND */
/* clang-format on */

#endif
