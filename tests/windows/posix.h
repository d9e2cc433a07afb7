/* What the suites use of POSIX, and Windows lacks. */
#ifndef TESTS_WINDOWS_POSIX_H
#define TESTS_WINDOWS_POSIX_H

int setenv(const char *name, const char *value, int overwrites);
int unsetenv(const char *name);

#endif
