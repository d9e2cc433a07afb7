/* The compiler reads and prints numbers as C does, whatever the program's locale. */
#ifndef SLY_BASE_OS_LOCALE_H
#define SLY_BASE_OS_LOCALE_H

#include <sley/status.h>

/* Calls the function with this thread in the C locale, as far as the system allows, and returns its status. */
sley_status sly_call_in_c_locale(sley_status (*function)(void *argument), void *argument);

/* Inside such a call, printf and strtod may still have another decimal point: Windows' older C library has no locales
 * for single threads. The first of these prepares a number for strtod, and the second mends one from printf. */
char *sly_with_locale_point(char *number);
char *sly_with_c_point(char *number);

#endif
