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
    if (index_error->kind == SLY_INDEX_ERROR_SEGMENT)
        return sly_fail(SLEY_ERROR_CHECK, "segment %ld, which ends at %ld, runs backwards or leaves a source of %ld",
                        index_error->at, index_error->value, index_error->limit);
    return sly_fail(SLEY_ERROR_CHECK, "position %ld of a %s is %ld, outside an array of %ld", index_error->at,
                    index_error->kind == SLY_INDEX_ERROR_GATHER ? "gather" : "scatter", index_error->value,
                    index_error->limit);
}
