/* What plugin.c exports, as `plugin`. */
#ifndef TESTS_PLUGIN_H
#define TESTS_PLUGIN_H

#include <sley/sley.h>

typedef struct plugin_calls {
    sley_status (*add)(sley_array cells, int amount); /* asserts that the amount is positive */
    sley_op (*any_bit)(void);
} plugin_calls;

#endif
