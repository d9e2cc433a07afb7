/* The operators of reductions and scans. */
#ifndef SLY_ALGORITHM_OPERATOR_H
#define SLY_ALGORITHM_OPERATOR_H

#include "algorithm/call.h"

#include <sley/reduce.h>

enum { SLY_OWN_OP = SLEY_ARGMAX + 1 }; /* a job's mode for any operator of the program's */

/* One value of an operator's type. */
typedef struct sly_value {
    _Alignas(128) char bytes[128];
} sly_value;

static inline bool sly_is_arg(int op)
{
    return op == SLEY_ARGMIN || op == SLEY_ARGMAX;
}

/* A sum, product, minimum or maximum in this type; NULL if there is none. */
const sley_operator_ *sly_built_in_operator(sley_op op, sley_scalar scalar);

/* Checks the operator against the types of two of a call's arguments, which need not be the operands' own. It sets the
 * job's `mode` and, except for a position, its `op`. */
void sly_choose_operator(sly_call *call, sly_computation *job, sley_op op, int to, sley_type to_type, int from,
                         sley_type from_type);

/* The result for no elements. It is the identity, except that a sum's is +0 and not -0. */
void sly_empty_result(void *result, const sly_computation *job, sley_type type);

#endif
