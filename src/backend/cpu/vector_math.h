/* The math functions that generated code calls. */
#ifndef SLY_BACKEND_CPU_VECTOR_MATH_H
#define SLY_BACKEND_CPU_VECTOR_MATH_H

typedef void sly_any_function(void);

/* "tanf" is for a scalar, and "tanf/32" for a vector of 32 bytes. Each takes two operands, of which it may ignore the
 * second. NULL if there is none. */
sly_any_function *sly_find_lane_function(const char *name);

#endif
