#include "runtime/launch/computation.h"

void sly_note_stray(sly_stray *first, int kind, sley_index at, sley_index value, sley_index limit)
{
    if (__atomic_exchange_n(&first->is_claimed, 1, __ATOMIC_RELAXED))
        return;
    first->kind = kind;
    first->at = at;
    first->value = value;
    first->limit = limit;
}

sley_status sly_explain_stray(const sly_stray *stray)
{
    if (!stray->is_claimed)
        return SLEY_OK;
    if (stray->kind == SLY_STRAY_SEGMENT)
        return sly_fail(SLEY_ERROR_CHECK, "segment %ld, which ends at %ld, runs backwards or leaves a source of %ld",
                        stray->at, stray->value, stray->limit);
    return sly_fail(SLEY_ERROR_CHECK, "position %ld of a %s is %ld, outside an array of %ld", stray->at,
                    stray->kind == SLY_STRAY_GATHER ? "gather" : "scatter", stray->value, stray->limit);
}
