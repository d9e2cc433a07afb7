/* What Linux's files and writers share. */
#ifndef SLY_BASE_OS_LINUX_OPEN_H
#define SLY_BASE_OS_LINUX_OPEN_H

#include <sys/types.h>

/* As open, but it tries again after a signal, and the file is closed on exec. */
int sly_open_file(const char *path, int flags, mode_t mode);

#endif
