/* Arrays that a program on the checking device never destroyed. */
#ifndef SLY_RUNTIME_LEAKS_H
#define SLY_RUNTIME_LEAKS_H

/* Prints them on stderr. It is for the program's exit, when a handler's context may be gone. */
void sly_report_leaks(void);

#endif
