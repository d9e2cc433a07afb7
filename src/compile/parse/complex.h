/* Complex numbers. To the later stages one is a struct of two reals, and an operation on them is a call of a function
 * in device/prelude/c_complex.h. A constant is a call that makes one from two constants. */
#ifndef SLY_COMPILE_COMPLEX_H
#define SLY_COMPILE_COMPLEX_H

#include "compile/parse/parser.h"

const sly_ctype *sly_complex_type(sly_parser *in, const sly_token *where, const sly_ctype *part);

/* The parts have one type. */
sly_expr *sly_complex_of(sly_parser *in, const sly_token *where, sly_expr *real, sly_expr *imaginary);

/* Whether the value was made from two reals, or is a const variable made from two constants. If so, gives them. */
bool sly_find_complex_parts(sly_parser *in, const sly_expr *value, sly_expr *parts[2]);

/* __real__ and __imag__. The operand may be real. */
sly_expr *sly_complex_part(sly_parser *in, const sly_token *where, sly_expr *operand, bool is_imaginary);

/* These take values, of which at least one is complex. The others are refused unless they are arithmetic. */
sly_expr *sly_convert_complex(sly_parser *in, sly_expr *value, const sly_ctype *type);
sly_expr *sly_complex_unary(sly_parser *in, const sly_token *token, sly_expr *operand);
sly_expr *sly_complex_binary(sly_parser *in, const sly_token *where, sly_operation operation, sly_expr *left,
                             sly_expr *right);
sly_expr *sly_complex_update(sly_parser *in, const sly_token *where, sly_operation operation, sly_expr *place,
                             sly_expr *value, bool is_postfix);
const sly_ctype *sly_common_complex_type(sly_parser *in, const sly_token *where, const sly_expr *left,
                                         const sly_expr *right);

sly_form_parser sly_parse_complex; /* __builtin_complex */

#endif
