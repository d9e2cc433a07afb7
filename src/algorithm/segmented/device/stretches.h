// Turns the operator of operators.h, which it follows, into one on stretches of elements. The total of a stretch is its
// number of heads, and its terms from the last head on, combined. That is associative too, so the files that follow
// scan stretches as they would any sley_total.
typedef sley_total sley_term;

sley_inline sley_term sley_no_term(void)
{
    return sley_neutral();
}

sley_inline sley_term sley_join_terms(sley_term a, sley_term b)
{
    return sley_join(a, b);
}

typedef struct sley_stretch {
    sley_count heads;
    sley_term tail;
} sley_stretch;

sley_inline sley_stretch sley_no_stretch(void)
{
    sley_stretch none;
    none.heads = 0;
    none.tail = sley_no_term();
    return none;
}

sley_inline sley_stretch sley_join_stretches(sley_stretch a, sley_stretch b)
{
    if (b.heads == 0)
        b.tail = sley_join_terms(sley_value(a.tail), sley_value(b.tail));
    b.heads += a.heads;
    return b;
}

#define sley_total sley_stretch
#define sley_neutral sley_no_stretch
#define sley_join sley_join_stretches
