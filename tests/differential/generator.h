/* A seeded generator of well-defined C.
 *
 * - An integer expression has a bound on its magnitude, and an operation that could overflow is done unsigned.
 * - Side effects stand only where C orders them, or in the arguments of a call, where each compiler has an order.
 * - A pointer only ever points to what was declared before it, and never into a union or a packed struct.
 * - Every variable has a value from the start, and every loop has a counter that nothing else changes.
 *
 * No call has two arguments that draw random numbers, so a seed gives one program whatever compiled the generator. */
#ifndef TESTS_GENERATOR_H
#define TESTS_GENERATOR_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { MOST_MEMBERS = 6, MOST_PARAMETERS = 3, MOST_HELPERS = 4, MOST_VARIABLES = 128, STRUCTS = 3, SCALARS = 13 };

/* Where the unsigned integers are among the types. */
enum { BYTE = 3, SHORT_WORD = 5, WORD = 7, LONG_WORD = 9 };

/* The types of promoted values, in the order of the usual arithmetic conversions. */
typedef enum rank { INT, UINT, LONG, ULONG, FLOAT, DOUBLE } rank;

typedef struct type {
    const char *name;
    rank promoted;
    int bits; /* of an integer's magnitude */
    bool is_bit_field;
    const struct type *element; /* of an array */
    int count;                  /* of elements or members; 0 for a scalar */
    const struct type *members[MOST_MEMBERS];
    bool is_union, is_packed;
} type;

typedef struct value {
    const char *text;
    rank rank;
    int bits;
} value;

/* An lvalue. */
typedef struct place {
    const char *text; /* NULL if there is none */
    const type *type;
    bool is_const, has_no_address;
    bool is_counter;     /* no call can change it */
    const char *pointer; /* that it is reached through, if that may be assigned */
} place;

typedef struct function {
    const char *name;
    const type *result;
    int count;
    struct {
        const type *type;
        bool is_pointer, is_const;
    } parameters[MOST_PARAMETERS];
    bool has_effects;
} function;

typedef struct generator {
    long seed;
    bool is_small; /* it has one short helper, so that it can be inlined and vectorised */
    uint64_t random;
    struct text *texts;
    int names; /* used so far */
    type types[SCALARS + 64];
    int type_count;
    const type *structs[STRUCTS];
    function helpers[MOST_HELPERS];
    int helper_count;

    place variables[MOST_VARIABLES];
    int variable_count;
    const type *result;     /* of the function; NULL in a kernel */
    const char *exit_label; /* after a block that this is in */
    int indent, loops, calls_left;
    bool can_break, has_tick; /* the statement may still use `tick++` */
} generator;

/* basics.c */
int below(generator *g, int limit);
bool one_in(generator *g, int times);
uint64_t random_bits(generator *g);
/* The text lasts until free_texts. */
__attribute__((format(printf, 2, 3))) const char *format(generator *g, const char *pattern, ...);
void free_texts(generator *g);
__attribute__((format(printf, 2, 3))) void line(const generator *g, const char *pattern, ...);
const char *new_name(generator *g, const char *prefix);

/* types.c */
void define_types(generator *g);
const type *any_scalar(generator *g);
const type *any_type(generator *g); /* but an array */
const type *new_array(generator *g, const type *element);
const char *initializer(generator *g, const type *whole, bool is_constant);

/* places.c */
typedef struct wish {
    const type *type; /* NULL for any scalar */
    bool to_write, to_address;
    bool is_stable; /* no call can change which place it is */
    int before;     /* if not 0, it lies in one of the first so many variables */
} wish;
place find_place(generator *g, wish wanted);
place part_of(generator *g, place whole, bool is_stable);
/* NULL if there is nothing to point to. */
const char *find_pointer(generator *g, wish wanted);
void add_variable(generator *g, place variable);

/* expressions.c */
value constant(generator *g, bool is_real);
value value_of(generator *g, place scalar);
value pure_value(generator *g, int depth);
value effectful_value(generator *g, int depth);
value stable_value(generator *g);
value as_integer(generator *g, value given);
/* What may be converted to the type. */
const char *fitted(generator *g, value given, const type *target);
const char *pure_value_of_type(generator *g, const type *target);
value assignment(generator *g);
value call(generator *g, bool allows_effects);

/* statements.c */
void write_statements(generator *g, int depth);
void write_note(generator *g, place whole);

#endif
