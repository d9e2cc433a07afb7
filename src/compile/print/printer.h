/* What the files of print/print.h share. */
#ifndef SLY_COMPILE_PRINTER_H
#define SLY_COMPILE_PRINTER_H

#include "compile/print/print.h"

typedef struct sly_printer {
    sly_arena *arena;
    const sly_module *module;
    sly_translation *translation;
    sly_sections *sections;
    sly_text *out;
    const sly_token *where; /* of what is being printed */
    const sly_function *function;
    const sly_parallel_loop *loop; /* the last shared one to begin */

    sly_list *names; /* how often each has been used, in buckets */
    int site_count, indent;
    const char *file; /* where the device compiler thinks it is */
    int line;
} sly_printer;

#define SLY_PUT(printer, ...) sly_text_format((printer)->out, __VA_ARGS__)

static inline void sly_put(sly_printer *out, const char *text)
{
    sly_text_add(out->out, text);
}

/* names.c. A name of the program's gets an underscore after it, so that none can be a keyword or a built-in of the
 * device's language, such as `new`, `local` or `float3`; and a number after that, if it is taken. */
const char *sly_global_name(sly_printer *out, const char *name);
const char *sly_local_name(sly_printer *out, const char *name);
const char *sly_member_name(sly_printer *out, const sly_member *member);

/* True the first time that it is given this text. */
bool sly_is_first_mention(sly_printer *out, const char *text);

/* types.c. These define any struct that they name. In memory a pointer is a sley_pointer, whatever its space. */
const char *sly_value_type(sly_printer *out, const sly_ctype *type, unsigned spaces);
const char *sly_stored_type(sly_printer *out, const sly_ctype *type);
const char *sly_stored_declaration(sly_printer *out, const sly_ctype *type, const char *name);

/* With a space after it, unless it is empty. */
const char *sly_space_name(unsigned space);

/* constants.c */
void sly_print_constant(sly_printer *out, const sly_expr *constant, bool is_in_table);
void sly_print_string(sly_printer *out, const unsigned char *bytes, size_t length);
void sly_print_table(sly_printer *out, sly_object *table);

/* The lvalue of a static object. */
void sly_print_static(sly_printer *out, const sly_object *object);

/* misaligned.c. The first gives the address of a misaligned place, as a pointer to bytes. */
void sly_print_misaligned_address(sly_printer *out, sly_expr *place);
void sly_print_misaligned_load(sly_printer *out, sly_expr *place);
void sly_print_misaligned_store(sly_printer *out, sly_expr *place, sly_operation operation, sly_expr *value);

/* expressions.c: in brackets, unless it binds tighter than this precedence. */
void sly_print_value(sly_printer *out, sly_expr *expr, int precedence);
void sly_print_assignment(sly_printer *out, sly_expr *place, sly_operation operation, sly_expr *value);
bool sly_is_stored_pointer(const sly_object *object);

/* It binds as a postfix expression does. Of misaligned places it takes only the outermost, which is its bytes. */
void sly_print_place(sly_printer *out, sly_expr *place);

#endif
