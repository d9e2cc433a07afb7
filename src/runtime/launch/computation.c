#include "runtime/launch/computation.h"

void sly_note_index_error(sly_index_error *first, int kind, sley_index at, sley_index value, sley_index limit)
{
    if (__atomic_exchange_n(&first->is_claimed, 1, __ATOMIC_RELAXED))
        return;
    first->kind = kind;
    first->at = at;
    first->value = value;
    first->limit = limit;
}

sley_status sly_explain_index_error(const sly_index_error *index_error)
{
    if (!index_error->is_claimed)
        return SLEY_OK;
    if (index_error->kind == SLY_INDEX_ERROR_ORDER && index_error->at < 0)
        return sly_fail(SLEY_ERROR_CHECK, "an input of a merge or a set operation is not ascending");
    if (index_error->kind == SLY_INDEX_ERROR_ORDER)
        return sly_fail(SLEY_ERROR_CHECK,
                        "an input of a merge or a set operation is not ascending: key %jd of %c is below key %jd",
                        index_error->at, index_error->value ? 'b' : 'a', index_error->at - 1);
    if (index_error->kind == SLY_INDEX_ERROR_COMPARISON)
        return sly_fail(SLEY_ERROR_CHECK, "the comparison is no strict weak order on these keys, as <= never is, and < "
                                          "is not if there is a NaN");
    if (index_error->kind == SLY_INDEX_ERROR_SEGMENT)
        return sly_fail(SLEY_ERROR_CHECK, "segment %jd, which ends at %jd, runs backwards or leaves a source of %jd",
                        index_error->at, index_error->value, index_error->limit);
    return sly_fail(SLEY_ERROR_CHECK, "position %jd of a %s is %jd, outside an array of %jd", index_error->at,
                    index_error->kind == SLY_INDEX_ERROR_GATHER ? "gather" : "scatter", index_error->value,
                    index_error->limit);
}
