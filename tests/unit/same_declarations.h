/* For the lists in which Sley declares another library's functions and constants. */
#ifndef TESTS_SAME_DECLARATIONS_H
#define TESTS_SAME_DECLARATIONS_H

#include "support.h"

#define SAME_FUNCTION(result, name, parameters)                             \
    if (!__builtin_types_compatible_p(__typeof__(name), result parameters)) \
        fail_msg("%s is declared otherwise", #name);
#define SAME_CONSTANT(name, value) assert_int_equal(name, SLY_##name);

#endif
